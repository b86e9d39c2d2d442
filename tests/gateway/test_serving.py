import asyncio
import re
import socket

import httpx
import pytest
import trustme

from tallytree.errors import TallytreeError
from tallytree_gateway.checks import check_exposure, check_way_to
from tallytree_runtime.settings import Settings, load_settings
from tests.cli.checks import assert_fails
from tests.gateway.front_end import ok, refusal
from tests.support.certificates import trusting, write_certificate
from tests.support.gateway import gateway_before
from tests.support.hosting import hosted
from tests.support.keys import make_key
from tests.support.processes import Command, Server

GRAPHS = "/api/rpc/graphstore/ListGraphs"


async def test_https_before_mutual_tls_with_a_certificate_that_is_renewed(tmp_path):
    authority, home = trustme.CA(), tmp_path / "home"
    tls = write_certificate(tmp_path, authority=authority)
    async with hosted(home, "graphstore", sign_in="key", mutual_tls=True, **tls) as services:
        key = {"key": make_key(home, "ann")}
        without = {"tls_cert_file": None, "tls_key_file": None}
        async with gateway_before(services, ["graphstore"], **without) as site:
            response = await site.http.post("/api/session", json=key)
            assert refusal(response) == (503, "SERVICE_UNAVAILABLE")

        async with gateway_before(services, ["graphstore"], verify=trusting(authority)) as site:
            assert site.url.startswith("https://")
            response = await site.http.post("/api/session", json=key)
            assert "Secure" in response.headers["set-cookie"]
            ok(await site.http.post(GRAPHS, headers={"Origin": site.url}))

            write_certificate(tmp_path, authority=(successor := trustme.CA()))
            # The services still trust the first authority.
            authority.cert_pem.write_to_path(tls["tls_ca_file"])
            async with httpx.AsyncClient(verify=trusting(successor), trust_env=False) as later:
                ok(await later.get(f"{site.url}/health"))


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"host": "0.0.0.0"}, "SIGN_IN_REQUIRED"),
        ({"sign_in": "oidc"}, "INVALID_SETTING"),
        ({"tls_cert_file": "gone.pem", "tls_key_file": "gone.key"}, "INVALID_TLS_FILE"),
        ({"sign_in": "key", "sqlgen_address": "sqlgen.invalid:1"}, "TLS_REQUIRED"),
    ],
)
def test_settings_that_would_leave_it_open_are_refused(settings, reason):
    def check(chosen):
        check_exposure(chosen)
        check_way_to(chosen.sqlgen_address, chosen)

    with pytest.raises(TallytreeError) as refused:
        check(Settings(_env_file=None, **settings))
    assert refused.value.reason == reason


def test_a_public_url_is_an_origin():
    assert (
        load_settings(public_url="HTTPS://Stats.Example:443/").public_url == "https://stats.example"
    )
    with pytest.raises(TallytreeError, match=r"TALLYTREE_PUBLIC_URL .* no path"):
        load_settings(public_url="https://stats.example/tallytree")


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = Command(tmp_path).run("up", "--port", 0, "--http-port", port)
    assert_fails(done, 1, f"port {port}: it is already in use. Choose another with --http-port")


async def test_a_gateway_runs_alone_as_its_user_with_no_home(tmp_path, site):
    command = Command(tmp_path, graphstore_address=site.services.address, user="alone")
    # The address is only for the wait, which asks for gRPC health.
    with Server(command, ["serve", "gateway", "--port", 0], site.services.address, {}) as server:
        await asyncio.to_thread(server.wait_until_serving)
        url = re.search(r"listening on (\S+)", server.output)[1]
        assert ok(await site.http.get(f"{url}/api/session"))["user"] == "alone"
        ok(await site.http.post(url + GRAPHS))
        assert server.stop() == 0
    assert "Traceback" not in server.output
    assert not command.home.exists()
