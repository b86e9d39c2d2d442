"""Uploads in the store. Each function is one step of a transaction."""

import json
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from tallytree.errors import Unavailable
from tallytree_runtime.clock import MICROS_PER_SECOND, now_micros
from tallytree_runtime.identity import Principal
from tallytree_runtime.storage.ownership import owned_by
from tallytree_runtime.storage.portable import upsert
from tallytree_sqlgen.sources.model import Upload
from tallytree_sqlgen.uploads.tables import upload_chunks, uploads

UPLOAD_COLUMNS = tuple(
    uploads.c[name] for name in ("upload_id", "file_name", "size_bytes", "sha256", "notes_json")
)
# An upload that is unfinished after this long has lost its server.
_ABANDONED_MICROS = 60 * 60 * MICROS_PER_SECOND


def upload_of(row: sa.Row[Any]) -> Upload | None:
    if row.upload_id is None:
        return None
    notes = tuple(json.loads(row.notes_json))
    return Upload(row.upload_id, row.file_name, row.size_bytes, row.sha256, notes)


def space_taken(
    connection: sa.Connection, principal: Principal, upload: Upload, source_id: str
) -> tuple[int, int]:
    """The files and bytes that the user has besides this upload and the one it would replace."""
    others = sa.select(sa.func.count(), sa.func.sum(uploads.c.size_bytes)).where(
        owned_by(uploads, principal),
        uploads.c.upload_id != upload.upload_id,
        sa.func.coalesce(uploads.c.source_id, "") != source_id,
    )
    files, size = connection.execute(others).one()
    return files, int(size or 0)


def reserve(connection: sa.Connection, principal: Principal, upload: Upload) -> None:
    row = {
        "upload_id": upload.upload_id,
        "file_name": upload.file_name,
        "size_bytes": upload.size_bytes,
        "sha256": upload.sha256,
        "notes_json": "[]",
        "created_at": now_micros(),
    }
    upsert(connection, uploads, principal.key | row)


def add_chunk(
    connection: sa.Connection, principal: Principal, upload: Upload, position: int, content: bytes
) -> None:
    _require_reserved(connection, principal, upload)
    row = {"upload_id": upload.upload_id, "position": position, "content": content}
    connection.execute(upload_chunks.insert(), principal.key | row)


def read_chunk(
    connection: sa.Connection, principal: Principal, upload: Upload, position: int
) -> bytes | None:
    chunk = sa.select(upload_chunks.c.content).where(
        owned_by(upload_chunks, principal),
        upload_chunks.c.upload_id == upload.upload_id,
        upload_chunks.c.position == position,
    )
    return connection.execute(chunk).scalar_one_or_none()


def attach(connection: sa.Connection, principal: Principal, upload: Upload, source_id: str) -> None:
    """Make it the source's file, in place of any other."""
    _require_reserved(connection, principal, upload)
    delete_of_source(connection, principal, source_id)
    connection.execute(uploads.update().where(_this(principal, upload)).values(source_id=source_id))


def save_notes(
    connection: sa.Connection, principal: Principal, upload: Upload, notes: Sequence[str]
) -> None:
    change = uploads.update().where(_this(principal, upload))
    connection.execute(change.values(notes_json=json.dumps(notes)))


def delete_of_source(connection: sa.Connection, principal: Principal, source_id: str) -> None:
    of_source = owned_by(uploads, principal) & (uploads.c.source_id == source_id)
    connection.execute(uploads.delete().where(of_source))


def release(connection: sa.Connection, principal: Principal, upload: Upload) -> None:
    """Does nothing to one that has become a source's file."""
    unfinished = _this(principal, upload) & uploads.c.source_id.is_(None)
    connection.execute(uploads.delete().where(unfinished))


def count_abandoned(connection: sa.Connection) -> int:
    return connection.execute(sa.select(sa.func.count()).where(_abandoned())).scalar_one()


def delete_abandoned(connection: sa.Connection) -> None:
    connection.execute(uploads.delete().where(_abandoned()))


def all_ids(connection: sa.Connection) -> set[str]:
    return set(connection.execute(sa.select(uploads.c.upload_id)).scalars())


def _abandoned() -> sa.ColumnElement[bool]:
    return uploads.c.source_id.is_(None) & (uploads.c.created_at < now_micros() - _ABANDONED_MICROS)


def _require_reserved(connection: sa.Connection, principal: Principal, upload: Upload) -> None:
    if not connection.execute(
        sa.select(uploads.c.upload_id).where(_this(principal, upload))
    ).first():
        raise Unavailable("UPLOAD_EXPIRED", "The upload took over an hour. Send the file again.")


def _this(principal: Principal, upload: Upload) -> sa.ColumnElement[bool]:
    return owned_by(uploads, principal) & (uploads.c.upload_id == upload.upload_id)
