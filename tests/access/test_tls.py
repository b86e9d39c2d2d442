"""TLS, mutual TLS, and what a server or a client refuses to do without them."""

import asyncio
from contextlib import suppress

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from tallytree import AsyncClient, errors
from tallytree.access.v1.access_pb2 import WhoAmIRequest
from tallytree.memory.v1 import memory_pb2 as pb
from tallytree.tls import Tls
from tests.access.servers import STRONG_KEY, port_in, serving, who
from tests.support.certificates import write_certificate
from tests.support.errors import fails_with
from tests.support.hosting import free_port, hosted
from tests.support.keys import make_key

NAME = "tallytree.test"


def trusting(files, showing=None, name=NAME):
    own = {f"{kind}_file": showing[f"tls_{kind}_file"] for kind in ("cert", "key") if showing}
    return Tls(ca_file=files["tls_ca_file"], server_name=name, **own)


async def relay(request, peers):
    if request.memory_id:
        return pb.GetMemoryResponse(memory={"text": "relayed"})
    return await peers.memory.GetMemory(pb.GetMemoryRequest(memory_id="again"))


async def test_a_client_checks_the_server(tmp_path, either):
    files = write_certificate(tmp_path / "ours", NAME)
    others = write_certificate(tmp_path / "theirs", NAME)

    async def ask(tls):
        client = either.connect(address, tls=tls)
        return await either.call(client.memory.GetMemory, pb.GetMemoryRequest())

    async with serving(tmp_path, {"GetMemory": relay}, **files) as address:
        assert (await ask(trusting(files))).memory.text == "relayed"
        for tls in (trusting(others), trusting(files, name="other.test"), True):
            with fails_with(errors.Unavailable, "SERVICE_UNAVAILABLE", "TLS handshake failed"):
                await ask(tls)
        with fails_with(errors.Unavailable, "SERVICE_UNAVAILABLE", "whether it wants TLS"):
            await ask(None)


async def test_services_show_a_certificate_and_people_need_only_a_token(tmp_path):
    files = write_certificate(tmp_path / "ours", NAME)
    others = write_certificate(tmp_path / "theirs", NAME)
    ports = {"client_port": free_port(), "health_port": free_port()}
    outside, probe = (f"127.0.0.1:{port}" for port in ports.values())
    settings = {"sign_in": "key", "mutual_tls": True, "service_key": STRONG_KEY} | files | ports
    token, bare, certified = make_key(tmp_path, "ann"), trusting(files), trusting(files, files)

    async with serving(tmp_path, {"GetMemory": relay}, **settings) as main:
        assert (await who(main, service_key=STRONG_KEY, tls=certified)).roles == ["operator"]
        for tls in (bare, trusting(files, others)):
            with fails_with(errors.Unavailable, "SERVICE_UNAVAILABLE", "certificate"):
                await who(main, token, tls=tls)
        with fails_with(errors.Unauthenticated, "SIGN_IN_REQUIRED"):
            await who(main, tls=certified)

        async with AsyncClient(outside, token=token, tls=bare) as client:
            assert (await client.memory.GetMemory(pb.GetMemoryRequest())).memory.text == "relayed"
        with fails_with(errors.Unauthenticated, "SIGN_IN_REQUIRED"):
            await who(outside, service_key=STRONG_KEY, tls=certified)

        async with grpc.aio.insecure_channel(probe) as channel:
            reply = await health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
        assert reply.status == health_pb2.HealthCheckResponse.SERVING
        with pytest.raises(errors.Unimplemented):
            await who(probe, token)


async def test_both_ends_take_up_renewed_certificates(tmp_path):
    files = write_certificate(tmp_path / "live", NAME)
    old = trusting(files, files)
    async with (
        serving(tmp_path, mutual_tls=True, **files) as address,
        AsyncClient(address, tls=old) as unused,
        AsyncClient(address, tls=old) as renewing,
    ):
        files["tls_key_file"].write_text("half written")
        assert (await unused.access.WhoAmI(WhoAmIRequest())).user == "local"

        write_certificate(tmp_path / "live", NAME)
        assert (await who(address, tls=trusting(files, files))).user == "local"
        async with asyncio.timeout(60):
            while True:
                with suppress(errors.Unavailable):
                    assert (await renewing.access.WhoAmI(WhoAmIRequest())).user == "local"
                    break
                await asyncio.sleep(0.1)


async def test_a_token_leaves_the_machine_unencrypted_only_on_request(tmp_path):
    token = make_key(tmp_path, "ann")
    async with serving(tmp_path, sign_in="key") as address:
        # It reaches the same server, but is not a loopback address.
        afar = f"0.0.0.0:{port_in(address)}"
        for secret in ({"token": token}, {"token": lambda: token}, {"service_key": STRONG_KEY}):
            with fails_with(errors.FailedPrecondition, "TLS_REQUIRED"):
                await who(f"{address},{afar}", **secret)
        assert (await who(afar, token, allow_plaintext=True)).user == "ann"


KEYS = {"sign_in": "key"}
OIDC = {"sign_in": "oidc", "oidc_issuer": "http://127.0.0.1:{port}", "oidc_audience": "it"}
TLS = {"tls_cert_file": "{tls}/cert.pem", "tls_key_file": "{tls}/key.pem"}
AFAR = {"memory_address": "0.0.0.0:{port}"}


@pytest.mark.parametrize(
    ("settings", "reason", "saying"),
    [
        (KEYS | {"host": "0.0.0.0"}, "SERVICE_KEY_REQUIRED", "openssl"),
        (KEYS | AFAR, "SERVICE_KEY_REQUIRED", "openssl"),
        (KEYS | {"service_key": "short"}, "INVALID_SETTING", "_SERVICE_KEY"),
        (KEYS | {"spare_service_key": "ab" * 32}, "INVALID_SETTING", "_SPARE_SERVICE_KEY"),
        (KEYS | AFAR | {"service_key": STRONG_KEY}, "TLS_REQUIRED", "ALLOW_PLAINTEXT"),
        (KEYS | {"keys_file": "{tls}/cert.pem"}, "KEYS_FILE_UNUSABLE", "cert.pem"),
        (OIDC | {"oidc_issuer": "http://0.0.0.0:{port}"}, "INVALID_SETTING", "_OIDC_ISSUER"),
        (OIDC | {"oidc_audience": ""}, "INVALID_SETTING", "_OIDC_AUDIENCE"),
        ({"tls": "true"}, "INVALID_SETTING", "_TLS_CERT_FILE"),
        (TLS | {"mutual_tls": "true"}, "INVALID_SETTING", "_TLS_CA_FILE"),
        (TLS | {"client_port": "{port}"}, "INVALID_SETTING", "_SIGN_IN"),
        (TLS | {"tls_key_file": "{tls}/ca.pem"}, "INVALID_TLS_FILE", "a certificate and its key"),
        (TLS | {"tls_ca_file": "{tls}/key.pem"}, "INVALID_TLS_FILE", "holds no certificate"),
        (TLS | {"tls_key_file": "{tls}/none.pem"}, "INVALID_TLS_FILE", "none.pem"),
    ],
)
async def test_a_server_refuses_unsafe_or_useless_settings(tmp_path, settings, reason, saying):
    write_certificate(tmp_path / "tls", NAME)
    filled = {k: v.format(tls=tmp_path / "tls", port=free_port()) for k, v in settings.items()}
    with fails_with(errors.TallytreeError, reason, saying):
        async with hosted(tmp_path / "home", "sqlgen", **filled):
            pass
