"""The gateway's port. It is taken before anything slow, so that a clash is reported at once."""

import socket

from tallytree.addresses import join_address
from tallytree.errors import InvalidArgument
from tallytree_gateway.checks import check_exposure
from tallytree_runtime.ports import unusable_port, why_not_bound
from tallytree_runtime.settings import Settings


def listen(settings: Settings) -> socket.socket:
    hostname, port = settings.host.strip("[]"), settings.http_port
    check_exposure(settings)
    if not 0 <= port <= 65535:
        raise InvalidArgument("INVALID_PORT", f"{port} is not a port. Give one from 1 to 65535.")
    family = socket.AF_INET6 if ":" in hostname else socket.AF_INET
    try:
        listener = socket.create_server((hostname, port), family=family)
    except OSError as failure:
        raise unusable_port(port, why_not_bound(failure), "--http-port") from None
    # Connections inherit this. Without it, a small frame waits for the one before to be confirmed.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def local_url(settings: Settings, listener: socket.socket) -> str:
    hostname = settings.host.strip("[]")
    hostname = {"0.0.0.0": "localhost", "::": "localhost"}.get(hostname, hostname)
    scheme = "https" if settings.tls_cert_file else "http"
    return f"{scheme}://{join_address(hostname, listener.getsockname()[1])}"
