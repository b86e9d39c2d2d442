"""The metadata that says who is calling."""

from collections.abc import Sequence
from urllib.parse import quote

from tallytree.errors import InvalidArgument

TOKEN_KEY = "authorization"
USER_KEY = "x-tallytree-user"
TENANT_KEY = "x-tallytree-tenant"
ROLES_KEY = "x-tallytree-roles"
ATTRIBUTES_KEY = "x-tallytree-attributes"
SERVICE_KEY = "x-tallytree-service-key"
TRACE_KEY = "x-request-id"

MAX_TOKEN_LENGTH = 16 * 1024

Metadata = Sequence[tuple[str, str]]


def identity_metadata(
    user: str | None = None, token: str | None = None, service_key: str | None = None
) -> Metadata:
    # An empty name or token is a caller's bug, and must not quietly become the default user.
    if user is not None and not (user.strip() and user.isprintable()):
        raise InvalidArgument("INVALID_USER", "A user's name is printable text, and not empty.")
    if token is not None:
        token = token.strip()
        if not (0 < len(token) <= MAX_TOKEN_LENGTH and token.isascii() and token.isprintable()):
            raise InvalidArgument(
                "INVALID_TOKEN", f"A token is 1 to {MAX_TOKEN_LENGTH} printable ASCII characters."
            )
    if service_key and not (service_key.isascii() and service_key.isprintable()):
        raise InvalidArgument("INVALID_SERVICE_KEY", "A service key is printable ASCII.")
    given = {
        USER_KEY: user and quote(user),
        TOKEN_KEY: token and f"Bearer {token}",
        SERVICE_KEY: service_key,
    }
    return [(key, value) for key, value in given.items() if value]
