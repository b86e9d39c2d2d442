import asyncio
from urllib.parse import parse_qsl, urlsplit

import httpx
import pytest

from tests.gateway.front_end import INVOKE, SERVICES, ok, refusal
from tests.support.gateway import gateway_before, hosted_gateway
from tests.support.keys import keys_of, make_key
from tests.support.oidc import OidcProvider

GRAPHS = "/api/rpc/graphstore/ListGraphs"


@pytest.fixture(scope="module")
def running_provider():
    with OidcProvider(client_secret="the-consoles-secret") as provider:
        yield provider


@pytest.fixture
def provider(running_provider):
    running_provider.user, running_provider.claims = "ann", {}
    running_provider.lifetime, running_provider.down = 3600, False
    return running_provider


@pytest.fixture(scope="module")
async def guarded(tmp_path_factory, databases, running_provider):
    settings = running_provider.settings | {"sign_in": "key,oidc", "data": databases[:1]}
    async with hosted_gateway(tmp_path_factory.mktemp("home"), *SERVICES, **settings) as site:
        yield site


@pytest.fixture(scope="module")
async def replica(guarded):
    async with gateway_before(guarded.services, SERVICES) as site:
        yield site


@pytest.fixture
def browser(guarded):
    """It keeps cookies, which don't tell ports apart."""
    guarded.http.cookies.clear()
    return guarded.http


@pytest.fixture
def home(guarded):
    return guarded.services.settings.home


async def to_provider_and_back(browser, destination="/pages"):
    """The URL that the provider sends the browser back to."""
    started = await browser.get("/auth/login", params={"next": destination})
    return httpx.URL((await browser.get(started.headers["location"])).headers["location"])


async def sign_in(browser, destination="/pages"):
    finished = await browser.get(await to_provider_and_back(browser, destination))
    return finished.headers["location"]


async def user_of(browser, url=""):
    return ok(await browser.get(f"{url}/api/session"))["user"]


async def test_the_token_decides_whatever_the_body_says(browser, home, provider):
    body = {"input_payload": {"text_content": "orders"}, "extra_params": {"user_id": "bob"}}
    ann = {"Authorization": f"Bearer {make_key(home, 'ann')}", "X-Tallytree-User": "bob"}
    ok(await browser.post(INVOKE, json=body, headers=ann))

    for user, count in (("ann", 1), ("bob", 0)):
        headers = {"Authorization": f"bearer {provider.token(user)}"}
        assert len(ok(await browser.post(GRAPHS, headers=headers))["graphs"]) == count


async def test_a_key_signs_a_browser_in_to_every_replica_and_out(browser, home, replica):
    stranger = {"sign_in": ["key", "oidc"], "signed_in": False, "user": None}
    assert ok(await browser.get("/api/session")) == stranger
    for wrong in ("guess", "ключ"):
        response = await browser.post("/api/session", json={"key": wrong})
        assert refusal(response) == (401, "INVALID_TOKEN")

    key = make_key(home, "анна")
    response = await browser.post("/api/session", json={"key": f" {key}\n"})
    assert ok(response) == stranger | {"signed_in": True, "user": "анна"}
    assert all("HttpOnly" in c and "=strict" in c for c in response.headers.get_list("set-cookie"))
    assert await user_of(browser, replica.url) == "анна"
    ok(await browser.post(replica.url + GRAPHS))

    assert (await browser.delete("/api/session")).status_code == 204
    assert refusal(await browser.post(GRAPHS)) == (401, "SIGN_IN_REQUIRED")


async def test_revoking_a_key_ends_its_session_at_once(browser, home):
    key = make_key(home, "cleo")
    await browser.post("/api/session", json={"key": key})
    ok(await browser.post(GRAPHS))
    keys_of(home).revoke(keys_of(home).find(key).key_id)
    assert refusal(await browser.post(GRAPHS)) == (401, "INVALID_TOKEN")
    assert await user_of(browser) is None


async def test_another_site_can_neither_use_nor_set_the_cookie(guarded, browser, home):
    key, other = {"key": make_key(home, "ann")}, {"Origin": "https://app.example"}
    assert (await browser.post("/api/session", json=key, headers=other)).status_code == 403
    await browser.post("/api/session", json=key)
    assert refusal(await browser.post(GRAPHS, headers=other)) == (403, "ORIGIN_NOT_ALLOWED")

    listing = gateway_before(guarded.services, SERVICES, http_origins=("https://app.example",))
    async with listing as site:
        assert (await browser.post(site.url + GRAPHS, headers=other)).status_code == 401
        bearer = other | {"Authorization": f"Bearer {key['key']}"}
        ok(await browser.post(site.url + GRAPHS, headers=bearer))


async def test_oidc_starts_at_one_replica_and_ends_at_another(browser, provider, replica):
    back = await to_provider_and_back(browser, "/c/1?node=2")
    finished = await browser.get(
        back.copy_with(port=replica.http.base_url.port), headers={"Host": back.netloc.decode()}
    )
    assert finished.headers["location"] == "/c/1?node=2"
    assert await user_of(browser) == "ann"
    ok(await browser.post(GRAPHS))
    assert (await browser.get(back)).headers["location"] == "/?sign_in_error=STATE_MISMATCH"


@pytest.mark.parametrize(
    "destination", ["//other.example", "/\\other.example", "https://a", "/\t/a"]
)
async def test_signing_in_never_leads_to_another_site(browser, provider, destination):
    assert await sign_in(browser, destination) == "/"


async def test_a_code_from_another_sign_in_is_refused(browser, provider):
    earlier, own = await to_provider_and_back(browser), await to_provider_and_back(browser)
    assert (await browser.get(earlier)).headers["location"].endswith("STATE_MISMATCH")
    swapped = own.copy_set_param("code", earlier.params["code"])
    assert (await browser.get(swapped)).headers["location"].endswith("SIGN_IN_REFUSED")
    assert await user_of(browser) is None


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"user": None}, "SIGN_IN_REFUSED"),
        ({"claims": {"nonce": "another"}}, "NONCE_MISMATCH"),
        ({"claims": {"aud": "tallytree"}}, "INVALID_TOKEN"),
        ({"lifetime": -600}, "TOKEN_EXPIRED"),
    ],
)
async def test_a_failed_sign_in_leads_to_the_console_with_a_reason(
    browser, provider, change, reason
):
    vars(provider).update(change)
    assert await sign_in(browser) == f"/?sign_in_error={reason}"
    assert await user_of(browser) is None


async def test_a_provider_that_goes_down_is_named(browser, provider):
    back = await to_provider_and_back(browser)
    provider.down = True
    assert (await browser.get(back)).headers["location"].endswith("SIGN_IN_UNAVAILABLE")


async def test_a_long_token_is_spread_over_cookies(browser, provider):
    provider.claims = {"groups": [f"group-number-{n}" for n in range(300)]}
    await sign_in(browser)
    assert await user_of(browser) == "ann"
    assert len(browser.cookies) > 1
    assert all(len(value) < 4000 for value in browser.cookies.values())


async def test_an_expiring_token_is_renewed_once_for_many_requests(browser, provider, replica):
    provider.lifetime = 20
    await sign_in(browser)
    provider.lifetime, old, asked = 3600, dict(browser.cookies), provider.requests["/token"]

    requests = [browser.build_request("POST", GRAPHS) for _ in range(4)]
    for response in await asyncio.gather(*map(browser.send, requests)):
        ok(response)
    assert dict(browser.cookies) != old
    ok(await browser.post(replica.url + GRAPHS))
    assert provider.requests["/token"] == asked + 1


async def test_an_expired_token_that_cannot_be_renewed_signs_out(browser, provider):
    expired = provider.token(exp=1)
    browser.cookies.set("tallytree_session_0", f"{expired}:spent")
    response = await browser.post(GRAPHS)
    assert refusal(response) == (401, "TOKEN_EXPIRED")
    assert response.headers["www-authenticate"] == "Bearer"
    assert await user_of(browser) is None


async def test_the_id_token_serves_where_the_access_token_is_for_another_audience(tmp_path):
    with OidcProvider() as public:
        settings = public.settings | {"oidc_audience": public.settings["oidc_client_id"]}
        async with hosted_gateway(tmp_path, "graphstore", **settings) as site:
            assert await sign_in(site.http) == "/pages"
            ok(await site.http.post(GRAPHS))


async def test_behind_a_proxy_the_public_url_is_the_origin(guarded, provider):
    public = "https://tallytree.example"
    async with gateway_before(guarded.services, SERVICES, public_url=public) as site:
        site.http.headers["Host"] = "tallytree.example"
        started = await site.http.get("/auth/login")
        statuses = [
            (await site.http.post(GRAPHS, headers={"Origin": origin})).status_code
            for origin in (public, "http://tallytree.example")
        ]
    asked = dict(parse_qsl(urlsplit(started.headers["location"]).query))
    assert asked["redirect_uri"] == f"{public}/auth/callback"
    assert started.headers["set-cookie"].startswith("__Host-")
    assert "Secure" in started.headers["set-cookie"]
    assert "strict-transport-security" in started.headers
    assert statuses == [401, 403]


async def test_services_without_sign_in_are_not_exposed_by_a_gateway_with_it(site):
    async with gateway_before(site.services, SERVICES, sign_in=("key",)) as mismatched:
        response = await mismatched.http.post(GRAPHS, headers={"Authorization": "Bearer any"})
    assert refusal(response) == (503, "SIGN_IN_MISMATCH")
