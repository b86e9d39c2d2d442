"""Says which files an import reads, and in what format."""

from pathlib import Path
from typing import Literal

from tallytree_sqlgen.importing.report import quoted

Format = Literal["delimited", "workbook", "parquet", "json_lines"]

_FORMATS: dict[str, Format] = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".txt"), "delimited"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), "workbook"),
    **dict.fromkeys((".jsonl", ".ndjson"), "json_lines"),
    ".parquet": "parquet",
}
ENDINGS = tuple(_FORMATS)
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def files_in(location: Path) -> list[Path]:
    """The data files that an import would read. Empty if it is no such file or folder."""
    try:
        if location.is_dir():
            return [path for path in sorted(location.iterdir()) if not _why_skipped(path)]
        return [location] if location.suffix.lower() in _FORMATS and location.is_file() else []
    except OSError:
        return []


def skipped_in(location: Path) -> list[str]:
    """Notes on what a folder holds besides."""
    skipped: dict[str, list[str]] = {}
    for path in sorted(location.iterdir()) if location.is_dir() else ():
        if why := _why_skipped(path):
            skipped.setdefault(why, []).append(quoted(path.name))
    return [
        f"Skipped {why}: {', '.join(names[:10])}"
        + (f" and {len(names) - 10:,} more." if len(names) > 10 else ".")
        for why, names in skipped.items()
    ]


def _why_skipped(path: Path) -> str | None:
    if path.name.startswith((".", "~$")):
        return "hidden and lock files"
    # Leave to read a folder is not leave to read whatever it points at.
    if path.is_symlink() and (
        not path.exists() or not path.resolve().is_relative_to(path.parent.resolve())
    ):
        return "links that lead out of the folder"
    if path.is_dir():
        return "folders"
    # Among other files, a .txt is more likely a read-me than a table.
    if path.suffix.lower() not in _FORMATS.keys() - {".txt"} or not path.is_file():
        return "files of other kinds"
    return None


def format_of(path: Path) -> Format:
    """Programs often export text as .xls, and people rename workbooks to .csv."""
    named = _FORMATS[path.suffix.lower()]
    with path.open("rb") as file:
        is_workbook = file.read(4) in _WORKBOOK_STARTS
    if is_workbook and named == "delimited":
        return "workbook"
    return "delimited" if path.suffix.lower() == ".xls" and not is_workbook else named
