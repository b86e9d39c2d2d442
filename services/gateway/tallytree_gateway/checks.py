"""Settings that would leave the gateway open, or of no use. It refuses to start with them."""

from tallytree.addresses import is_loopback
from tallytree.channels import plaintext_refused
from tallytree.errors import FailedPrecondition, InvalidArgument
from tallytree_runtime.dialing import tls_of, transport_options
from tallytree_runtime.settings import Settings


def check_exposure(settings: Settings) -> None:
    """Before the port is taken."""
    if tls := tls_of(settings):
        tls.load()
    if "oidc" in settings.sign_in and not settings.may_trust(settings.oidc_issuer or ""):
        raise InvalidArgument(
            "INVALID_SETTING",
            "TALLYTREE_OIDC_ISSUER is not valid: sign-in by OIDC needs the provider's https:// "
            "address.",
        )
    if not settings.sign_in and not is_loopback(settings.host):
        raise FailedPrecondition(
            "SIGN_IN_REQUIRED",
            f"Won't listen on {settings.host}: without sign-in, anyone who reached it could act as "
            "any user. Set TALLYTREE_SIGN_IN, or set TALLYTREE_HOST to a loopback address, such as "
            "127.0.0.1.",
        )


def check_way_to(address: str, settings: Settings) -> None:
    """Tokens must not travel to a service in the clear."""
    if settings.sign_in and not any(transport_options(settings, address).values()):
        raise plaintext_refused(address)
