"""The files that users attach and commands make. Each is its owner's alone, and never changes."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import asdict

import sqlalchemy as sa

from tallytree import attachments as sdk
from tallytree.errors import NotFound, ResourceExhausted
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.attachments.files import File, media_type_of, plain_name
from tallytree_orchestrator.attachments.tables import attachments
from tallytree_runtime.clock import now_micros
from tallytree_runtime.identity import Principal
from tallytree_runtime.ids import derive_id, is_id
from tallytree_runtime.storage.database import Database
from tallytree_runtime.storage.ownership import owned_by

PART_BYTES = 512 * 1024
_MEGABYTE = 2**20


class Attachment(sdk.Attachment):
    """A stored file, without its content."""

    def to_proto(self) -> pb.Attachment:
        return pb.Attachment(**asdict(self))


class Attachments:
    def __init__(self, database: Database, quota_megabytes: int) -> None:
        self._database = database
        self._quota_megabytes = quota_megabytes

    async def add(
        self, principal: Principal, conversation_id: str, step: str, files: Sequence[File]
    ) -> list[Attachment]:
        """All or nothing. Ids derive from `step`, so a repeat returns what the first one stored."""
        if not files:
            return []
        return await self._database.write_for(
            principal, self.insert, principal, conversation_id, step, files
        )

    def insert(
        self,
        connection: sa.Connection,
        principal: Principal,
        conversation_id: str,
        step: str,
        files: Sequence[File],
    ) -> list[Attachment]:
        """`add`, inside the caller's transaction."""
        stored, rows = [], []
        for attachment, file in zip(described(step, files), files, strict=True):
            if not (held := _find(connection, principal, attachment.attachment_id)):
                place = {"conversation_id": conversation_id, "create_time": now_micros()}
                rows.append(
                    {**principal.key, **place, **asdict(attachment), "content": file.content}
                )
            stored.append(held or attachment)
        if rows:
            self._require_room(connection, principal, sum(row["size_bytes"] for row in rows))
            connection.execute(attachments.insert(), rows)
        return stored

    async def require_room(self, principal: Principal, step: str, size: int) -> None:
        """For a step to ask before it makes files. As in `add`, a repeat needs no room."""
        if not await self._database.read(_find, principal, _id_of(step, 0)):
            size = min(size, self._quota_megabytes * _MEGABYTE)
            await self._database.read(self._require_room, principal, size)

    async def describe(self, principal: Principal, attachment_id: str) -> Attachment:
        if found := await self._database.read(_find, principal, attachment_id):
            return found
        raise NotFound("ATTACHMENT_NOT_FOUND", f"You have no attachment {attachment_id[:40]!r}.")

    async def read(self, principal: Principal, attachment_id: str) -> bytes:
        size = (await self.describe(principal, attachment_id)).size_bytes
        return await self._database.read(_slice, principal, attachment_id, 0, size)

    async def parts(
        self, principal: Principal, attachment_id: str
    ) -> AsyncIterator[pb.GetAttachmentResponse]:
        found = await self.describe(principal, attachment_id)
        for start in range(0, found.size_bytes or 1, PART_BYTES):
            part = await self._database.read(_slice, principal, attachment_id, start, PART_BYTES)
            yield pb.GetAttachmentResponse(
                attachment=None if start else found.to_proto(), content=part
            )

    def _require_room(self, connection: sa.Connection, principal: Principal, size: int) -> None:
        total = sa.select(sa.func.sum(attachments.c.size_bytes))
        kept = int(connection.scalar(total.where(owned_by(attachments, principal))) or 0)
        if kept + size > self._quota_megabytes * _MEGABYTE:
            raise ResourceExhausted(
                "ATTACHMENT_QUOTA_EXCEEDED",
                f"There is no room for more files: you may keep {self._quota_megabytes:,} MB of "
                f"attachments, and have {kept / _MEGABYTE:,.1f} MB. "
                "Delete a conversation that has some.",
            )


def described(step: str, files: Sequence[File]) -> list[Attachment]:
    """What these files will be once they are stored."""
    return [
        Attachment(
            _id_of(step, place),
            plain_name(file.name),
            media_type_of(file.content),
            len(file.content),
        )
        for place, file in enumerate(files)
    ]


def _id_of(step: str, place: int) -> str:
    return derive_id(step, "attachment", place)


def _named(principal: Principal, attachment_id: str) -> sa.ColumnElement[bool]:
    return sa.and_(owned_by(attachments, principal), attachments.c.attachment_id == attachment_id)


def _find(connection: sa.Connection, principal: Principal, attachment_id: str) -> Attachment | None:
    if not is_id(attachment_id):
        return None
    columns = attachments.c["attachment_id", "name", "media_type", "size_bytes"]
    row = connection.execute(sa.select(*columns).where(_named(principal, attachment_id))).first()
    return Attachment(*row) if row else None


def _slice(
    connection: sa.Connection, principal: Principal, attachment_id: str, start: int, length: int
) -> bytes:
    part = sa.func.substr(attachments.c.content, start + 1, length, type_=sa.LargeBinary)
    return connection.scalar(sa.select(part).where(_named(principal, attachment_id))) or b""
