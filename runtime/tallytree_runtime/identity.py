"""Who is calling: read from metadata, kept for the length of a call, and passed on to peers."""

import hmac
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from urllib.parse import parse_qsl, quote, unquote, urlencode

from tallytree.channels import (
    ATTRIBUTES_KEY,
    ROLES_KEY,
    SERVICE_KEY,
    TENANT_KEY,
    USER_KEY,
    Metadata,
)
from tallytree.errors import InvalidArgument

DEFAULT_TENANT = "default"
OPERATOR = "operator"
MAX_NAME_LENGTH = 128


@dataclass(frozen=True, slots=True)
class Principal:
    tenant: str
    subject: str
    roles: frozenset[str] = frozenset()
    # What row rules may ask about, as pairs such as ("region", "north"). A name may repeat.
    attributes: frozenset[tuple[str, str]] = frozenset()

    def __post_init__(self) -> None:
        # An empty name in a key or a vector filter could come to mean everyone.
        for name in (self.tenant, self.subject):
            if not name.strip() or len(name) > MAX_NAME_LENGTH or not name.isprintable():
                raise InvalidArgument(
                    "INVALID_USER", f"A user's name is 1 to {MAX_NAME_LENGTH} printable characters."
                )

    @property
    def key(self) -> dict[str, str]:
        """The columns that begin every stored key."""
        return {"tenant": self.tenant, "subject": self.subject}


_current: ContextVar[Principal] = ContextVar("principal")


def current_principal() -> Principal:
    return _current.get()


@contextmanager
def acting_as(principal: Principal) -> Iterator[None]:
    """Make calls to peers on this principal's behalf."""
    token = _current.set(principal)
    try:
        yield
    finally:
        _current.reset(token)


def bind_principal(principal: Principal) -> None:
    """Like `acting_as`, for the rest of the current task."""
    _current.set(principal)


def identify(metadata: Mapping[str, str], default_user: str, service_key: str) -> Principal:
    """With sign-in off, anyone may name a user. Only a holder of the service key has roles.

    A holder that names no roles acts for itself, and is the operator.
    """
    try:
        subject = unquote(metadata.get(USER_KEY, ""), errors="strict") or default_user
    except UnicodeDecodeError:
        raise InvalidArgument(
            "INVALID_USER", f"{USER_KEY} must be percent-encoded UTF-8."
        ) from None
    offered = metadata.get(SERVICE_KEY, "")
    if not offered or not hmac.compare_digest(offered.encode(), service_key.encode()):
        return Principal(DEFAULT_TENANT, subject)
    roles = frozenset(map(unquote, filter(None, metadata.get(ROLES_KEY, OPERATOR).split(","))))
    attributes = frozenset(parse_qsl(metadata.get(ATTRIBUTES_KEY, "")))
    return Principal(unquote(metadata.get(TENANT_KEY, DEFAULT_TENANT)), subject, roles, attributes)


def on_behalf_of(principal: Principal, service_key: str) -> Metadata:
    """The metadata that `identify` reads as this principal."""
    return (
        (SERVICE_KEY, service_key),
        (TENANT_KEY, quote(principal.tenant)),
        (USER_KEY, quote(principal.subject)),
        (ROLES_KEY, ",".join(map(quote, sorted(principal.roles)))),
        (ATTRIBUTES_KEY, urlencode(sorted(principal.attributes))),
    )
