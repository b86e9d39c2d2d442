"""Ids: UUIDs as 32 hex digits."""

import json
import re
import uuid

from tallytree.errors import InvalidArgument

_ID = re.compile(r"[0-9a-f]{32}")
_NAMESPACE = uuid.UUID("6b1c0f0e7a5d4c1e9d3a2f8b74e5c960")


def new_id() -> str:
    return uuid.uuid4().hex


def derive_id(*parts: str | int) -> str:
    """The same id for the same parts, so that a repeated step writes nothing new."""
    return uuid.uuid5(_NAMESPACE, json.dumps(parts)).hex


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


def require_id(text: str, field: str) -> str:
    if not is_id(text):
        raise InvalidArgument(
            "INVALID_ID", f"{field} must be 32 lower-case hex digits, not {text[:40]!r}."
        )
    return text
