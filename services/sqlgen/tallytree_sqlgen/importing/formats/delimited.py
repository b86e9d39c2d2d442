"""Reads CSV and TSV. DuckDB's own reader guesses, and drops rows without saying so."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from tallytree_sqlgen.importing.cells.numbers import read_number
from tallytree_sqlgen.importing.formats.grid import Grid, Progress, Row
from tallytree_sqlgen.importing.formats.text import LONGEST_LINE, TextFile, open_text
from tallytree_sqlgen.importing.options import FileOptions
from tallytree_sqlgen.importing.report import Example, Report

_DECLARATION = re.compile(r'"?sep=([^"\n])"?[,;\t]*\s*', re.IGNORECASE)
_QUOTED = re.compile(r'"[^"]*"')
# Neither a decimal comma nor one in a sentence.
_PARTING_COMMA = re.compile(r"(?<!\d),(?! )|,(?![\d ])")
_NO_DELIMITER = "\x1f"
_SENTENCE = re.compile(r"(?:[^\s,]+ ){3}.*[.!?]$|(?:[^\s,]+ ){7}|[。！？]$")


@contextmanager
def open_delimited(
    path: Path, options: FileOptions, report: Report, progress: Progress
) -> Iterator[Grid]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    with open_text(path, options.encoding, report, progress) as file:
        sample = [line[:20_000] for line in islice(file.lines(), 200)]
        if sample and sample[0].lstrip().lower().startswith(
            ("<!doctype", "<html", "<?xml", "<table")
        ):
            raise report.unreadable("it holds HTML or XML. Save it as CSV or .xlsx.")
        declared = _DECLARATION.fullmatch(sample[0]) if sample else None
        delimiter = options.delimiter or (declared[1] if declared else _delimiter(sample, report))
        if not (options.delimiter or declared) and _is_prose(sample, delimiter, path):
            raise report.unreadable(
                "it reads as text, not as a table. If it is one, import it with its delimiter "
                "named.",
                "delimiter",
            )
        rows = islice(_rows(file, delimiter, report), 1 if declared else 0, None)
        yield Grid(path.stem, rows, report, file.fraction, favours_point=delimiter == ",")


def _rows(file: TextFile, delimiter: str, report: Report) -> Iterator[Row]:
    reader = csv.reader(file.lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            cells = next(reader, None)
        except csv.Error:
            if reader.line_num > line or file.last_line.count('"') % 2:
                raise report.unreadable(
                    f"a quotation mark on line {line} is not closed where its cell ends. "
                    'Close it, or write a mark inside a quoted cell as "".'
                ) from None
            # Something follows a closing mark, such as padding.
            cells = next(csv.reader([file.last_line], delimiter=delimiter, skipinitialspace=True))
        if cells is None:
            return
        yield line, list(map(str.strip, cells))


def _unquoted(sample: list[str]) -> list[str]:
    return [line for line in _QUOTED.sub("q", "".join(sample)).split("\n") if line.strip()]


def _is_prose(sample: list[str], delimiter: str, path: Path) -> bool:
    """Only its name makes a file of one column a table, so a .txt has to show more."""
    lines = _unquoted(sample)
    if not lines or delimiter != ",":
        return False
    sentences = [
        line for line in lines if _SENTENCE.search(line.strip()) and not _PARTING_COMMA.search(line)
    ]
    if len(sentences) * 2 > len(lines) and lines[0] in sentences:
        return True
    parted = _parted_alike(lines, ",")
    is_table = parted == lines or len([*filter(_PARTING_COMMA.search, parted)]) * 2 >= len(lines)
    return path.suffix.lower() == ".txt" and not is_table


def _delimiter(sample: list[str], report: Report) -> str:
    lines = _unquoted(sample)
    commas = _parted_alike(lines, ",")
    rival = max("\t;|", key=lambda delimiter: len(_parted_alike(lines, delimiter)))
    parted = _parted_alike(lines, rival)
    if parted and len(parted) * 2 >= len(commas):
        if len(parted) > len(commas) or not any(map(_PARTING_COMMA.search, parted)):
            return rival
        if parted == commas:
            shown = "tab" if rival == "\t" else f'"{rival}"'
            example = Example(lines.index(parted[0]) + 1, parted[0])
            why = "can be split in two ways"
            raise report.ambiguous(example, why, "delimiter", '","', shown)
    # One column of numbers with decimal commas.
    if commas and "," not in lines[0] and all(read_number(line.strip()) for line in lines[1:]):
        return _NO_DELIMITER
    return ","


def _parted_alike(lines: list[str], delimiter: str) -> list[str]:
    """The most lines that hold the delimiter equally often, if it is common enough to be one."""
    holding = [line for line in lines if delimiter in line]
    if not holding or len(holding) * 4 < len(lines) or (len(holding) == 1 and holding != lines[:1]):
        return []
    usual = Counter(line.count(delimiter) for line in holding).most_common(1)[0][0]
    return [line for line in holding if line.count(delimiter) == usual]
