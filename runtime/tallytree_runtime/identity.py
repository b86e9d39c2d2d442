"""Who is calling: read from metadata, kept for the length of a call, and passed on to peers."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Literal
from urllib.parse import parse_qsl, quote, unquote, urlencode

from tallytree.errors import InvalidArgument
from tallytree.metadata import (
    ATTRIBUTES_KEY,
    ROLES_KEY,
    SERVICE_KEY,
    TENANT_KEY,
    USER_KEY,
    Metadata,
)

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

    @property
    def attributes_by_name(self) -> dict[str, list[str]]:
        grouped: dict[str, list[str]] = {}
        for name, value in sorted(self.attributes):
            grouped.setdefault(name, []).append(value)
        return grouped


@dataclass(frozen=True, slots=True)
class Caller:
    """A principal, and what vouched for it in this call."""

    principal: Principal
    credential: Literal["none", "key", "oidc", "service_key"]
    expires: datetime | None = None


_current: ContextVar[Principal] = ContextVar("principal")
_caller: ContextVar[Caller] = ContextVar("caller")


def current_caller() -> Caller:
    return _caller.get()


def bind_caller(caller: Caller) -> None:
    """For the rest of the current task."""
    _caller.set(caller)
    _current.set(caller.principal)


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


def named_user(metadata: Mapping[str, str], default_user: str) -> str:
    try:
        return unquote(metadata.get(USER_KEY, ""), errors="strict") or default_user
    except UnicodeDecodeError:
        raise InvalidArgument(
            "INVALID_USER", f"{USER_KEY} must be percent-encoded UTF-8."
        ) from None


def vouched_principal(metadata: Mapping[str, str], default_user: str) -> Principal:
    """Whom a holder of the service key names. One that names no roles is the operator."""
    tenant = unquote(metadata.get(TENANT_KEY, DEFAULT_TENANT))
    roles = frozenset(map(unquote, filter(None, metadata.get(ROLES_KEY, OPERATOR).split(","))))
    attributes = frozenset(parse_qsl(metadata.get(ATTRIBUTES_KEY, ""), keep_blank_values=True))
    return Principal(tenant, named_user(metadata, default_user), roles, attributes)


@lru_cache(maxsize=1024)
def on_behalf_of(principal: Principal, service_key: str) -> Metadata:
    """The metadata that `vouched_principal` reads as this principal."""
    return (
        (SERVICE_KEY, service_key),
        (TENANT_KEY, quote(principal.tenant)),
        (USER_KEY, quote(principal.subject)),
        (ROLES_KEY, ",".join(map(quote, sorted(principal.roles)))),
        (ATTRIBUTES_KEY, urlencode(sorted(principal.attributes))),
    )
