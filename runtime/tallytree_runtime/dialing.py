"""Channels to the services, with the TLS that the settings ask for."""

from collections.abc import Callable
from dataclasses import replace

import grpc

from tallytree.addresses import hosts_of, is_loopback
from tallytree.channels import Transport, async_channel
from tallytree.metadata import Metadata
from tallytree.tls import Tls
from tallytree_runtime.settings import Settings

_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")


def tls_of(settings: Settings) -> Tls | None:
    tls = Tls(
        ca_file=settings.tls_ca_file,
        cert_file=settings.tls_cert_file,
        key_file=settings.tls_key_file,
        server_name=settings.tls_server_name,
    )
    return tls if settings.tls or tls != Tls() else None


def transport_options(settings: Settings, address: str = "") -> Transport:
    """A client's keyword arguments. Give `address` if it may be a server with these settings."""
    tls = tls_of(settings)
    own = all(is_loopback(host) or host == settings.host for host in hosts_of(address))
    if own and tls and not tls.server_name and (certificate := tls.load().certificate):
        # A certificate seldom names the address that its own machine reaches it by.
        tls = replace(tls, server_name=_a_name_in(certificate))
    return Transport(tls=tls, allow_plaintext=own or settings.allow_plaintext)


def open_channel(
    settings: Settings,
    address: str,
    *,
    name: str,
    metadata: Callable[[], Metadata],
    timeout: float | None,
) -> grpc.aio.Channel:
    """A channel that balances across replicas, retries what is safe and resumes a run's stream."""
    transport = transport_options(settings, address)
    return async_channel(
        address, name=name, metadata=metadata, timeout=timeout, retry=True, **transport
    )


def _a_name_in(certificate: bytes) -> str | None:
    from cryptography import x509

    extensions = x509.load_pem_x509_certificate(certificate).extensions
    try:
        listed = extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except x509.ExtensionNotFound:
        return None
    names = [name.replace("*", "any") for name in listed.get_values_for_type(x509.DNSName)]
    names += map(str, listed.get_values_for_type(x509.IPAddress))
    return next((name for name in (*_LOOPBACK_NAMES, *names) if name in names), None)
