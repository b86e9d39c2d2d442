"""Makes a write with a `request_id` happen once."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import sqlalchemy as sa
from google.protobuf.message import Message

from tallytree.errors import AlreadyExists, InvalidArgument
from tallytree_runtime.clock import MICROS_PER_SECOND, now_micros
from tallytree_runtime.identity import Principal
from tallytree_runtime.storage.ownership import of_user, owner_columns, user_values
from tallytree_runtime.storage.prepared import Prepared

T = TypeVar("T")

MAX_REQUEST_ID_LENGTH = 128
_KEPT_MICROS = 7 * 24 * 60 * 60 * MICROS_PER_SECOND


@dataclass(frozen=True)
class RequestKey:
    request_id: str
    fingerprint: str

    @classmethod
    def of(cls, request_id: str, *payload: Message) -> Self | None:
        """None for a request without an id, which is simply carried out."""
        if not request_id:
            return None
        if len(request_id) > MAX_REQUEST_ID_LENGTH:
            raise InvalidArgument(
                "INVALID_REQUEST_ID", f"request_id is over {MAX_REQUEST_ID_LENGTH} characters long."
            )
        digest = hashlib.sha256()
        for message in payload:
            digest.update(message.DESCRIPTOR.full_name.encode())
            digest.update(message.SerializeToString(deterministic=True))
        return cls(request_id, digest.hexdigest())

    def require_same(self, fingerprint: str) -> None:
        if fingerprint != self.fingerprint:
            raise AlreadyExists(
                "REQUEST_ID_REUSED",
                f"request_id {self.request_id!r} was used for a different request. Use a new one.",
            )


class Receipts:
    """The results of a service's recent writes. Its first migration creates the table."""

    def __init__(self, name: str, metadata: sa.MetaData) -> None:
        table = sa.Table(
            name,
            metadata,
            *owner_columns(),
            sa.Column("request_id", sa.String(MAX_REQUEST_ID_LENGTH), primary_key=True),
            sa.Column("fingerprint", sa.String(64), nullable=False),
            sa.Column("result", sa.Text, nullable=False),
            sa.Column("created_at", sa.BigInteger, nullable=False, index=True),
        )
        self._find = Prepared(
            sa.select(table.c.fingerprint, table.c.result).where(
                of_user(table), table.c.request_id == sa.bindparam("request_id")
            )
        )
        self._expire = Prepared(table.delete().where(table.c.created_at < sa.bindparam("before")))
        self._insert = Prepared(table.insert())

    def find(self, connection: sa.Connection, principal: Principal, key: RequestKey) -> Any:
        """The first result of this request, or None if it is new."""
        values = user_values(principal, request_id=key.request_id)
        first = self._find.first(connection, values)
        if first is None:
            return None
        key.require_same(first.fingerprint)
        return json.loads(first.result)

    def once(
        self,
        connection: sa.Connection,
        principal: Principal,
        key: RequestKey | None,
        work: Callable[[], T],
    ) -> T:
        """Do `work` in the caller's write transaction, or return what it gave the first time.

        The result must come back equal from JSON, and not be None. It outlives a deletion by
        days, so it should hold ids and counts, not a user's text.
        """
        if key is None:
            return work()
        result: T = self.find(connection, principal, key)
        if result is None:
            result, now = work(), now_micros()
            self._expire.run(connection, {"before": now - _KEPT_MICROS})
            row = {"request_id": key.request_id, "fingerprint": key.fingerprint, "created_at": now}
            self._insert.run(connection, principal.key | row | {"result": json.dumps(result)})
        return result
