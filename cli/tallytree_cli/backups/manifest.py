"""What a backup says that it holds. docs/backup.md describes the format, which is frozen."""

import os
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime, BaseModel

FORMAT = "tallytree-backup"
VERSION = 1
MANIFEST = "manifest.json"

# On Windows, these would begin another folder or another drive.
_FORBIDDEN = "\0\\:" if os.name == "nt" else "\0"


def _stays_inside(path: str) -> str:
    if {"", ".", ".."} & set(path.split("/")) or any(mark in path for mark in _FORBIDDEN):
        raise ValueError("it is not a plain relative path")
    return path


class Heading(BaseModel):
    """The part that every version of the format keeps."""

    format: str
    version: int
    # The release that wrote it.
    tallytree: str


class Member(BaseModel):
    size: int
    sha256: str


class SavedTable(BaseModel):
    columns: list[str]
    rows: int


class SavedStore(BaseModel):
    revision: str
    tables: dict[str, SavedTable]

    @property
    def rows(self) -> int:
        return sum(table.rows for table in self.tables.values())


class Manifest(Heading):
    created: AwareDatetime
    stores: dict[str, SavedStore]
    members: dict[Annotated[str, AfterValidator(_stays_inside)], Member]

    @property
    def files(self) -> list[str]:
        """The members that are not tables."""
        tables = {
            table_member(service, table)
            for service, store in self.stores.items()
            for table in store.tables
        }
        return [name for name in self.members if name not in tables]


def table_member(service: str, table: str) -> str:
    return f"stores/{service}/{table}.jsonl"
