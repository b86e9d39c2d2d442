import asyncio

import pytest

from tallytree import errors
from tallytree_gateway.console.document import PATHS
from tallytree_gateway.errors import status_of
from tests.gateway.front_end import INVOKE, SERVICES, ok, refusal
from tests.support.gateway import gateway_before, hosted_gateway
from tests.support.scripted_model import Reply, Stall

PAGES = "/api/rpc/sqlgen/ListPages"
JSON = {"Content-Type": "application/json"}


async def test_health_is_the_gateways_own_and_readiness_names_each_service(site):
    assert ok(await site.http.get("/health")) == {"status": "ok", "service": "tallytree"}
    up = dict.fromkeys(SERVICES, True) | {"memory": False}
    assert ok(await site.http.get("/ready")) == {"status": "degraded", "services": up}
    async with gateway_before(site.services, ()) as cut_off:
        assert (await cut_off.http.get("/health")).status_code == 200
        assert (await cut_off.http.get("/ready")).status_code == 503


@pytest.mark.parametrize("path", [*PATHS, "/docs", "/static/index.html", "/api/session", "/lost"])
async def test_every_response_has_the_security_headers(site, path):
    response = await site.http.get(path)
    assert response.status_code == (404 if path == "/lost" else 200)
    policy = response.headers["content-security-policy"]
    assert "default-src 'none'; script-src 'self';" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
    assert response.headers["x-content-type-options"] == "nosniff"


async def test_only_the_consoles_own_files_are_served(site):
    module = await site.http.get("/static/core/api.js")
    assert module.headers["content-type"].startswith("text/javascript")
    same = {"If-None-Match": module.headers["etag"]}
    assert (await site.http.get("/static/core/api.js", headers=same)).status_code == 304
    for path in ("/static/%2e%2e/routes.py", "/static/%00", "/static/" + "x" * 5000):
        assert refusal(await site.http.get(path)) == (404, "ROUTE_NOT_FOUND")


@pytest.mark.parametrize(
    ("headers", "reason"),
    [
        ({"Host": "rebound.example"}, "HOST_NOT_ALLOWED"),
        ({"Host": "localhost.example:5072"}, "HOST_NOT_ALLOWED"),
        ({"Origin": "https://other.example"}, "ORIGIN_NOT_ALLOWED"),
        ({"Origin": "http://127.0.0.1:1"}, "ORIGIN_NOT_ALLOWED"),
        ({"Origin": "null"}, "ORIGIN_NOT_ALLOWED"),
        ({"Sec-Fetch-Site": "cross-site"}, "ORIGIN_NOT_ALLOWED"),
    ],
)
async def test_another_sites_page_is_refused(site, headers, reason):
    assert refusal(await site.http.post(PAGES, headers=headers)) == (403, reason)


async def test_the_own_page_a_link_and_a_listed_site_are_let_in(site):
    ok(await site.http.post(PAGES, headers={"Origin": site.url}))
    ok(await site.http.post(PAGES, headers={"Host": "[::1]:80", "Origin": "http://[::1]:80"}))
    assert (await site.http.get("/", headers={"Sec-Fetch-Site": "cross-site"})).status_code == 200

    listed = {"Origin": "https://app.example"}
    asking = listed | {"Access-Control-Request-Method": "POST"}
    for response in (
        await site.http.options(INVOKE, headers=asking),
        await site.http.post(PAGES, headers=listed),
    ):
        assert response.status_code == 200
        assert response.headers["access-control-allow-origin"] == "https://app.example"
        assert "access-control-allow-credentials" not in response.headers


@pytest.mark.parametrize("path", [INVOKE, PAGES, "/api/uploads?file_name=big.csv"])
async def test_a_large_body_is_refused_before_it_is_sent(site, path):
    reader, writer = await asyncio.open_connection("127.0.0.1", site.http.base_url.port)
    writer.write(f"POST {path} HTTP/1.1\r\nHost: localhost\r\n".encode())
    writer.write(b"Content-Type: application/json\r\nContent-Length: 1000000000\r\n\r\n")
    assert b" 413 " in await reader.readline()
    writer.close()


async def test_a_large_body_of_no_stated_length_is_refused_too(site):
    async def spaces():
        for _ in range(17):
            yield b" " * 65536

    response = await site.http.post(INVOKE, content=spaces(), headers=JSON)
    assert refusal(response) == (413, "BODY_TOO_LARGE")


@pytest.mark.parametrize("path", [INVOKE, PAGES])
@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"\xff",
        b"[" * 5000,
        b'{"page_token": "\\ud800"}',
        b'{"a": NaN}',
        b'{"a": 1e999999999}',
    ],
    ids=["cut", "binary", "deep", "surrogate", "nan", "huge"],
)
async def test_a_body_that_is_not_json_is_422(site, path, body):
    response = await site.http.post(path, content=body, headers=JSON)
    assert refusal(response) == (422, "MALFORMED_REQUEST")


async def test_a_client_that_hangs_up_stops_its_call(tmp_path, databases, model):
    model.add(Reply(stall := Stall()))
    settings = {"data": databases[:1], "planner": "model"} | model.settings
    async with hosted_gateway(tmp_path, "sqlgen", **settings) as site:
        request = site.http.post("/api/rpc/sqlgen/Plan", json={"text": "orders by channel"})
        waiting = asyncio.create_task(request)
        await stall.reached()
        waiting.cancel()
        await model.disconnected()


async def test_a_user_over_the_limit_is_told_when_to_come_back(tmp_path):
    async with hosted_gateway(tmp_path, "graphstore", user_calls_per_minute=1) as site:
        ok(await site.http.post("/api/rpc/graphstore/ListGraphs"))
        response = await site.http.post("/api/rpc/graphstore/ListGraphs")
    assert refusal(response) == (429, "RATE_LIMITED")
    assert 1 < int(response.headers["retry-after"]) <= 61


def test_every_kind_of_error_has_its_own_status():
    kinds = [
        kind
        for kind in errors.TallytreeError.__subclasses__()
        if kind.__module__ == errors.__name__
    ]
    kinds.remove(errors.Internal)
    assert 500 not in {status_of(kind("REASON", "Why.")) for kind in kinds}
