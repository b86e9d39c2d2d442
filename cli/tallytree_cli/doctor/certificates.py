"""Checks when certificates expire: those in the settings' files, and those that servers show."""

import socket
import ssl
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509

from tallytree.addresses import hosts_of, port_of
from tallytree_cli.doctor.findings import Verdict, failed, ok, skipped, warning
from tallytree_runtime.settings import Settings

_NOTICE = timedelta(days=14)
RENEW = "Renew it. Servers and clients load the new files by themselves."


def check_own_certificate(path: Path) -> Verdict:
    return _judge(min(_read(path), key=_end))


def check_authority(path: Path) -> Verdict:
    """A bundle may well keep an old authority beside its successor."""
    return _judge(max(_read(path), key=_end))


def check_served_certificate(settings: Settings, address: str, seconds: float) -> Verdict:
    """Nothing is sent, and nothing verified: an expired certificate has to be readable."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.set_alpn_protocols(["h2", "http/1.1"])
    if settings.tls_cert_file and settings.tls_key_file:
        files = settings.tls_cert_file.expanduser(), settings.tls_key_file.expanduser()
        context.load_cert_chain(*files, password=lambda: "")
    hostname = hosts_of(address)[0]
    try:
        with (
            socket.create_connection((hostname, port_of(address, address)), seconds / 2) as plain,
            context.wrap_socket(plain, server_hostname=hostname) as secured,
        ):
            shown = secured.getpeercert(binary_form=True)
    except OSError:
        shown = None
    if shown is None:
        return skipped("It shows no certificate: it is down, or does not serve TLS.")
    return _judge(x509.load_der_x509_certificate(shown))


def _read(path: Path) -> list[x509.Certificate]:
    return x509.load_pem_x509_certificates(path.expanduser().read_bytes())


def _end(certificate: x509.Certificate) -> datetime:
    return certificate.not_valid_after_utc


def _judge(certificate: x509.Certificate) -> Verdict:
    start, end, now = certificate.not_valid_before_utc, _end(certificate), datetime.now(UTC)
    when = f"{end:%Y-%m-%d %H:%M} UTC"
    if now > end:
        return failed("CERTIFICATE_EXPIRED", f"It expired at {when}.", RENEW)
    if now < start:
        message = f"It is not valid before {start:%Y-%m-%d %H:%M} UTC."
        return failed("CERTIFICATE_NOT_YET_VALID", message, "Check this machine's clock.")
    # One that lives for a day is not always about to expire.
    if end - now < min(_NOTICE, (end - start) / 4):
        return warning("CERTIFICATE_EXPIRING", f"It expires at {when}.", RENEW)
    return ok(f"It is valid until {when}.")
