"""Settings that would leave a server open, or of no use. It refuses to start with them."""

from collections.abc import Collection

from tallytree.addresses import is_local, is_loopback
from tallytree.channels import plaintext_refused
from tallytree.errors import FailedPrecondition, InvalidArgument
from tallytree_runtime.dialing import transport_options
from tallytree_runtime.settings import Settings

_CALLS = {"orchestrator": ("graphstore", "memory", "sqlgen"), "sqlgen": ("memory",)}
_SERVICES = {"orchestrator", "graphstore", "memory", "sqlgen"}
_LEAST_KEY_LENGTH = 32
_LEAST_KEY_VARIETY = 8
_HOW_TO_MAKE_ONE = "Make one with `openssl rand -hex 32`, and give it to every service."


def check_access(settings: Settings, hosted: Collection[str]) -> None:
    check_host(settings)
    called = {peer for name in hosted for peer in _CALLS.get(name, ())} - {*hosted}
    peers = [getattr(settings, f"{name}_address") for name in sorted(called)]
    if settings.sign_in:
        reachable = not is_loopback(settings.host) and {*hosted} != _SERVICES
        _check_service_keys(settings, apart=reachable or not all(map(is_local, peers)))
    if "oidc" in settings.sign_in:
        _check_oidc(settings)
    _check_tls(settings)
    for address in peers:
        if not any(transport_options(settings, address).values()):
            raise plaintext_refused(address)


def check_host(settings: Settings) -> None:
    if not settings.sign_in and not is_loopback(settings.host):
        raise FailedPrecondition(
            "SIGN_IN_REQUIRED",
            f"Won't listen on {settings.host}: without sign-in, anyone who reached it could act as "
            "any user. Set TALLYTREE_SIGN_IN, or set TALLYTREE_HOST to a loopback address, such as "
            "127.0.0.1.",
        )


def check_issuer(settings: Settings) -> None:
    if not settings.may_trust(settings.oidc_issuer or ""):
        raise _invalid("oidc_issuer", "sign-in by OIDC needs the provider's https:// address")


def _check_service_keys(settings: Settings, *, apart: bool) -> None:
    if apart and not settings.service_key:
        raise FailedPrecondition(
            "SERVICE_KEY_REQUIRED",
            f"Services that run apart need TALLYTREE_SERVICE_KEY. {_HOW_TO_MAKE_ONE}",
        )
    for name in ("service_key", "spare_service_key"):
        if secret := getattr(settings, name):
            key = secret.get_secret_value()
            strong = len(key) >= _LEAST_KEY_LENGTH and len(set(key)) >= _LEAST_KEY_VARIETY
            if not (strong and key.isascii() and key.isprintable()):
                why = f"it takes {_LEAST_KEY_LENGTH} or more random ASCII characters, on one line"
                raise _invalid(name, f"{why}. {_HOW_TO_MAKE_ONE.rstrip('.')}")


def _check_oidc(settings: Settings) -> None:
    check_issuer(settings)
    if not settings.oidc_audience:
        raise _invalid("oidc_audience", "without it, a token for any application would do")


def _check_tls(settings: Settings) -> None:
    wanted = ("tls", "tls_key_file", "tls_ca_file", "tls_server_name", "mutual_tls", "client_port")
    for name in wanted:
        if getattr(settings, name) and not settings.tls_cert_file:
            raise _invalid(name, "a server also needs TALLYTREE_TLS_CERT_FILE, to serve TLS")
    if settings.mutual_tls and not settings.tls_ca_file:
        raise _invalid("mutual_tls", "it needs TALLYTREE_TLS_CA_FILE, to check certificates by")
    if settings.client_port and not settings.sign_in:
        raise _invalid("client_port", "it takes tokens only, so it needs TALLYTREE_SIGN_IN")
    if settings.client_port and not settings.mutual_tls:
        raise _invalid("client_port", "without TALLYTREE_MUTUAL_TLS, clients use the main port")


def _invalid(setting: str, why: str) -> InvalidArgument:
    return InvalidArgument("INVALID_SETTING", f"TALLYTREE_{setting.upper()} is not valid: {why}.")
