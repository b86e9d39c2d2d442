"""Any user may send any bytes under any name. This decides what of them is kept."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path, PurePosixPath

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.importing.listing import ENDINGS

_SQLITE_ENDINGS = (".sqlite", ".sqlite3", ".db")
_LONGEST_STEM_BYTES = 200
_GENERATED_ON_READING = 2


def plain_file_name(given: str) -> str:
    """One name, with no folder, that any file system can hold."""
    last = "".join(filter(str.isprintable, re.split(r"[/\\]", given)[-1]))
    stem, dot, ending = last.strip().rpartition(".")
    if (dot + ending).lower() not in (*ENDINGS, *_SQLITE_ENDINGS):
        raise InvalidArgument(
            "UNSUPPORTED_UPLOAD",
            f"Can't tell what {last[:80]!r} holds. Upload a CSV, TSV, Excel, Parquet or JSON Lines "
            "file or a SQLite database, under a name with its usual ending, such as sales.csv.",
        )
    stem = stem.lstrip(". ").encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore")
    return f"{stem or 'data'}.{ending}"


def kind_by_name(file_name: str) -> str:
    """Never by content: a DuckDB file can hold views and macros that would run on the server."""
    return "sqlite" if PurePosixPath(file_name).suffix.lower() in _SQLITE_ENDINGS else "files"


def screen(path: Path) -> tuple[str, ...]:
    """Blocks, may change the file, and returns notes for the user."""
    return _keep_only_tables(path) if kind_by_name(path.name) == "sqlite" else ()


def _keep_only_tables(path: Path) -> tuple[str, ...]:
    """Views and the like are SQL that would run without having passed the guard."""
    programs = "lower(type) IN ('view', 'trigger') OR coalesce(rootpage, 0) = 0"
    try:
        with closing(_connect(path)) as database:
            database.execute("PRAGMA journal_mode = DELETE")
            left_out = database.execute(
                f"SELECT name FROM sqlite_master WHERE ({programs}) AND lower(type) != 'trigger'"
            ).fetchall()
            database.execute("PRAGMA writable_schema = ON")
            database.execute(f"DELETE FROM sqlite_master WHERE {programs}")
        with closing(_connect(path)) as database:
            _check(database, path.name)
    except (sqlite3.Error, UnicodeError):
        raise _unusable(path.name, "it is damaged, or no SQLite database") from None
    names = ", ".join(f'"{str(name)[:80]}"' for (name,) in left_out[:10])
    return (f"Skipped views and virtual tables: {names}.",) if names else ()


def _check(database: sqlite3.Connection, name: str) -> None:
    if database.execute("SELECT 1 FROM pragma_table_list WHERE type != 'table'").fetchone():
        raise _unusable(name, "it is damaged")
    if database.execute(
        "SELECT 1 FROM pragma_table_list AS t, pragma_table_xinfo(t.name) AS c WHERE c.hidden = ?",
        (_GENERATED_ON_READING,),
    ).fetchone():
        raise _unusable(name, "it has a generated column that is not stored")
    (verdict,) = database.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise _unusable(name, "it is damaged")


def _connect(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path, isolation_level=None)
    for pragma in ("trusted_schema = OFF", "cell_size_check = ON", "ignore_check_constraints = ON"):
        database.execute(f"PRAGMA {pragma}")
    return database


def _unusable(name: str, why: str) -> InvalidArgument:
    return InvalidArgument(
        "NOT_A_DATABASE", f"Can't use {name}: {why}. Export its tables as CSV files instead."
    )
