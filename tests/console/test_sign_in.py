import pytest
from playwright.async_api import expect

from tests.console.driving import Console
from tests.support.browser import visiting
from tests.support.gateway import hosted_gateway
from tests.support.keys import make_key
from tests.support.oidc import OidcProvider


@pytest.fixture(scope="module")
def provider():
    with OidcProvider() as running:
        yield running


@pytest.fixture(scope="module")
async def guarded(tmp_path_factory, provider):
    settings = provider.settings | {"sign_in": "key,oidc"}
    home = tmp_path_factory.mktemp("home")
    async with hosted_gateway(home, "orchestrator", "graphstore", "sqlgen", **settings) as site:
        yield site


async def test_a_key_signs_in_and_a_lapsed_session_loses_no_draft(browser, guarded):
    key = make_key(guarded.services.settings.home, "bea")
    async with visiting(browser, guarded.url, expected=["status of 401"]) as page:
        console = Console(page)

        async def sign_in(typed):
            await page.get_by_label("API key").fill(typed)
            await console.button("Sign in").click()

        await sign_in("not-a-key")
        await expect(page.get_by_role("alert")).to_contain_text("That key was not accepted")
        await sign_in(key)
        await expect(page.locator(".who")).to_have_text("bea")
        await console.message.fill("half a thought")

        await page.context.clear_cookies()
        await console.message.press("Enter")
        await expect(page.get_by_role("main")).to_contain_text("Your session has ended")
        await sign_in(key)
        await expect(console.message).to_have_value("half a thought")

        await console.button("Sign out").click()
        await expect(page.get_by_label("API key")).to_be_visible()
        stored = await page.evaluate("JSON.stringify(localStorage) + document.cookie")
        assert "half a thought" not in stored
        assert key not in stored


async def test_single_sign_on_says_when_it_failed_and_returns_to_the_address(
    browser, guarded, provider
):
    async with visiting(browser, guarded.url, elsewhere=[provider.issuer]) as page:
        begin = page.get_by_role("link", name="Continue with single sign-on")
        provider.user = None
        await begin.click()
        await expect(page.get_by_role("alert")).to_contain_text("Single sign-on did not finish")

        provider.user = "ann"
        await page.goto(f"{guarded.url}/pages")
        await begin.click()
        await expect(page.locator(".who")).to_have_text("ann")
        await expect(page.get_by_role("heading", level=1)).to_have_text("Saved pages")
