"""Reads JSON Lines: a column for each key that any line has."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any

from tallytree_sqlgen.importing.cells.numbers import stored_number
from tallytree_sqlgen.importing.formats.grid import Grid, Progress
from tallytree_sqlgen.importing.formats.text import TextFile, open_text
from tallytree_sqlgen.importing.layout.header import MOST_COLUMNS
from tallytree_sqlgen.importing.options import FileOptions
from tallytree_sqlgen.importing.report import Report

Record = dict[tuple[str, ...], str]
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


@contextmanager
def open_json_lines(
    path: Path, options: FileOptions, report: Report, progress: Progress
) -> Iterator[Grid]:
    with open_text(path, options.encoding, report, progress) as file:
        seen: Record = {}
        for line, record in _records(file, report):
            seen.update(record)
            if len(seen) > MOST_COLUMNS:
                raise report.unreadable(f"by line {line} it has over {MOST_COLUMNS:,} keys.")
            if line % 5000 == 0:
                progress(file.fraction() * 0.3)
        keys = list(seen)
        rows = (
            (line, [record.get(key, "") for key in keys]) for line, record in _records(file, report)
        )
        header = ["_".join(key) for key in keys]
        yield Grid(path.stem, rows, report, file.fraction, header, favours_point=True)


def _records(file: TextFile, report: Report) -> Iterator[tuple[int, Record]]:
    decoder = json.JSONDecoder(parse_float=Decimal, parse_constant=str, strict=False)
    for line, text in enumerate(file.lines(), 1):
        if not text.strip():
            continue
        try:
            value = decoder.decode(text)
            record = dict(_flatten(value, ())) if isinstance(value, dict) else None
        except (ValueError, RecursionError, ArithmeticError):
            record = None
        if record is None:
            raise report.unreadable(
                f"line {line} is not a JSON object. JSON Lines has one whole {{...}} on each line."
            )
        yield line, record


def _flatten(
    value: dict[str, Any], prefix: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], str]]:
    for key, item in value.items():
        path = (*prefix, _cell(key))
        if isinstance(item, dict):
            yield from _flatten(item, path)
        else:
            yield path, _cell(item)


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, Decimal):
        return stored_number(value)
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=float)
    return _HALF_CHARACTER.sub("\ufffd", text).strip()
