"""Settings that would leave the gateway open, or of no use. It refuses to start with them."""

from tallytree.channels import plaintext_refused
from tallytree_runtime.access.checks import check_host, check_issuer
from tallytree_runtime.dialing import tls_of, transport_options
from tallytree_runtime.settings import Settings


def check_exposure(settings: Settings) -> None:
    """Before the port is taken."""
    if tls := tls_of(settings):
        tls.load()
    if "oidc" in settings.sign_in:
        check_issuer(settings)
    check_host(settings)


def check_way_to(address: str, settings: Settings) -> None:
    """Tokens must not travel to a service in the clear."""
    if settings.sign_in and not any(transport_options(settings, address).values()):
        raise plaintext_refused(address)
