"""Real Chromium, offline. It is async because Playwright's sync API cannot share pytest's loop."""

from contextlib import asynccontextmanager

from playwright.async_api import async_playwright

from tests.support import needs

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
