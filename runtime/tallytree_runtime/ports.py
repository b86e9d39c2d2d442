"""Opens a server's ports, with or without TLS."""

import socket

import grpc
import structlog

from tallytree.addresses import join_address
from tallytree.errors import FailedPrecondition, InvalidArgument
from tallytree.tls import Pems, Tls
from tallytree_runtime.dialing import tls_of
from tallytree_runtime.settings import Settings

log = structlog.get_logger()

_OWN_HOSTS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def require_free_ports(settings: Settings, port: int) -> None:
    """Try the ports first, because gRPC reports a failed bind with a page of its own logs."""
    if not 0 <= port <= 65535:
        raise InvalidArgument("INVALID_PORT", f"{port} is not a port. Give one from 1 to 65535.")
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    ports = [port, settings.client_port, settings.health_port]
    options = ("--port", "TALLYTREE_CLIENT_PORT", "TALLYTREE_HEALTH_PORT")
    for number, option in zip(ports, options, strict=True):
        if number is None:
            continue
        if ports.count(number) > 1:
            raise unusable_port(number, "it is given twice", option)
        try:
            socket.create_server((settings.host, number), family=family).close()
        except OSError as failure:
            raise unusable_port(number, why_not_bound(failure), option) from None


def open_ports(server: grpc.aio.Server, settings: Settings, port: int) -> str:
    """Returns the main port's address, as this machine reaches it."""
    tls = tls_of(settings)
    credentials = _credentials(tls, settings.mutual_tls) if tls else None
    port = listen(server, settings.host, port, credentials)
    if tls and settings.client_port:
        # gRPC's Python servers demand a certificate or never ask for one, so it takes two ports.
        listen(server, settings.host, settings.client_port, _credentials(tls, mutual=False))
    return join_address(_OWN_HOSTS.get(settings.host, settings.host), port)


def listen(
    server: grpc.aio.Server, hostname: str, port: int, credentials: grpc.ServerCredentials | None
) -> int:
    address = join_address(hostname, port)
    try:
        if credentials:
            return server.add_secure_port(address, credentials)
        return server.add_insecure_port(address)
    except RuntimeError:
        raise unusable_port(port, "it is already in use", "--port") from None


def _credentials(tls: Tls, mutual: bool) -> grpc.ServerCredentials:
    pems = tls.load()

    def configuration(of: Pems) -> grpc.ServerCertificateConfiguration:
        pair = (of.key or b"", of.certificate or b"")
        return grpc.ssl_server_certificate_configuration([pair], of.authorities if mutual else None)

    def before_each_handshake() -> grpc.ServerCertificateConfiguration | None:
        nonlocal pems
        if renewed := tls.renewed(pems):
            pems = renewed
            log.info("loaded a renewed certificate")
        return configuration(renewed) if renewed else None

    return grpc.dynamic_ssl_server_credentials(
        configuration(pems),
        before_each_handshake,  # type: ignore[arg-type]  # None means no change.
        require_client_authentication=mutual,
    )


def why_not_bound(failure: OSError) -> str:
    why = (failure.strerror or "").partition(" (")[0].lower()
    return "it is already in use" if "in use" in why else why


def unusable_port(port: int, why: str, option: str) -> FailedPrecondition:
    return FailedPrecondition(
        "PORT_UNAVAILABLE", f"Can't listen on port {port}: {why}. Choose another with {option}."
    )
