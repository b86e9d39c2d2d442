"""HTTPS from the TLS settings. A renewed certificate is used without a restart."""

import ssl
from pathlib import Path

import structlog

from tallytree.tls import Tls

log = structlog.get_logger()


def server_context(tls: Tls) -> ssl.SSLContext:
    """It never asks for a client's certificate: browsers and front ends sign in with tokens."""
    pems, current = tls.load(), _context(tls)

    def before_each_handshake(connection: ssl.SSLSocket | ssl.SSLObject, *_: object) -> None:
        nonlocal pems, current
        if renewed := tls.renewed(pems):
            pems, current = renewed, _context(tls)
            log.info("loaded a renewed certificate")
        connection.context = current

    first = _context(tls)
    first.sni_callback = before_each_handshake
    return first


def _context(tls: Tls) -> ssl.SSLContext:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    certificate, key = (Path(file or "").expanduser() for file in (tls.cert_file, tls.key_file))
    context.load_cert_chain(certificate, key)
    return context
