"""Makes PostgreSQL's text behave as SQLite's: sorted by code point, of any length, NUL included."""

import re
from typing import Any

import psycopg
import sqlalchemy as sa
from psycopg.abc import Buffer
from psycopg.adapt import Dumper, Loader
from sqlalchemy.dialects.postgresql.base import PGTypeCompiler

# PostgreSQL can't hold NUL, so it is stored as two noncharacters. The first is itself doubled.
_MARK, _NUL = "\uffff", "\uffff\ufffe"
_ESCAPED = re.compile(f"{_MARK}[\ufffe\uffff]")


class TextColumns(PGTypeCompiler):
    def process(self, type_: sa.types.TypeEngine[Any], **options: Any) -> str:
        if isinstance(type_, sa.String) and isinstance(options.get("type_expression"), sa.Column):
            return 'TEXT COLLATE "C"'
        return super().process(type_, **options)


class _Escaping(Dumper):
    def dump(self, text: str) -> bytes:
        return text.replace(_MARK, _MARK * 2).replace("\0", _NUL).encode()


class _Unescaping(Loader):
    def load(self, data: Buffer) -> str:
        text = str(data, "utf-8")
        if _MARK not in text:
            return text
        return _ESCAPED.sub(lambda pair: "\0" if pair[0] == _NUL else _MARK, text)


def escape_nul(connection: psycopg.Connection[Any], _record: object) -> None:
    connection.adapters.register_dumper(str, _Escaping)
    for name in ("text", "varchar"):
        connection.adapters.register_loader(name, _Unescaping)
