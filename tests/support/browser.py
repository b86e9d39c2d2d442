"""Real Chromium. It is async because Playwright's sync API cannot share pytest's loop."""

from contextlib import asynccontextmanager
from urllib.parse import urljoin

from playwright.async_api import async_playwright, expect

from tests.support import needs

PATIENCE_MS = 120_000
expect.set_options(timeout=PATIENCE_MS)

_QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]


@asynccontextmanager
async def chromium():
    path = needs.program("chromium", "chromium-browser", "google-chrome")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=path, args=_QUIET)
        try:
            yield browser
        finally:
            await browser.close()


@asynccontextmanager
async def opened(browser, path, **context_options):
    """An exported page, fully drawn. Leaving fails if it logged a problem or asked for anything."""
    problems = []

    def check_message(message):
        if message.type in ("error", "warning"):
            problems.append(message.text)

    def check_request(request):
        if request.url != path.as_uri():
            problems.append(f"requested {request.url}")

    async with await browser.new_context(offline=True, **context_options) as context:
        page = await context.new_page()
        page.set_default_timeout(60_000)
        page.on("console", check_message)
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("request", check_request)
        await page.goto(path.as_uri())
        assert not problems, problems
        await page.wait_for_selector("main:has(h1):not(:has([aria-busy=true]))")
        yield page
    assert not problems, problems


@asynccontextmanager
async def visiting(browser, url, *, expected=(), elsewhere=(), **context_options):
    """The console at `url`. Leaving fails if it logged a problem or asked anything of another site.

    `expected` holds parts of the problems that a test brings about, such as "status of 404".
    `elsewhere` holds the addresses of other sites that it may visit, such as a sign-in provider.
    """
    problems = []
    site = urljoin(url, "/")
    allowed = (site, f"blob:{site}", "data:", *elsewhere)

    def check_message(message):
        if message.type in ("error", "warning") and not any(x in message.text for x in expected):
            problems.append(f"{message.text} ({message.location['url']})")

    def check_request(request):
        if not request.url.startswith(allowed):
            problems.append(f"requested {request.url}")

    options = {"viewport": {"width": 1440, "height": 900}, "locale": "en-US"} | context_options
    async with await browser.new_context(reduced_motion="reduce", **options) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", check_message)
        context.on("weberror", lambda failure: problems.append(failure.error.stack))
        context.on("request", check_request)
        page = await context.new_page()
        await page.goto(url)
        try:
            yield page
        except Exception as failure:
            failure.add_note(f"The browser's problems: {problems}")
            raise
    assert not problems, problems
