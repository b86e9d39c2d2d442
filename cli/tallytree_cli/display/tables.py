"""Tables that fit the terminal without ever cutting a number."""

from dataclasses import dataclass

from rich import box
from rich.cells import cell_len
from rich.table import Table
from rich.text import Text

from tallytree import Result
from tallytree_cli.display.cells import format_column, is_numeric
from tallytree_cli.display.terminal import console, counted, one_line, say

_PREVIEW_ROWS = 20
_GAP = 3
_NARROWEST_TEXT = 14
_WIDEST_TEXT = 80


@dataclass
class _Column:
    name: str
    cells: list[Text]
    numeric: bool

    @property
    def wanted_width(self) -> int:
        widest = max(cell_len(self.name), *(cell.cell_len for cell in self.cells), 1)
        return widest if self.numeric else min(widest, _WIDEST_TEXT)

    @property
    def least_width(self) -> int:
        return self.wanted_width if self.numeric else min(self.wanted_width, _NARROWEST_TEXT)


def show_preview(result: Result) -> None:
    if not result.rows:
        say("No rows.")
        return
    columns = [_read_column(result, index) for index in range(len(result.columns))]
    widths = _share_width(columns, console().width)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, border_style="dim")
    for column, width in zip(columns, widths, strict=False):
        table.add_column(
            Text(column.name),
            justify="right" if column.numeric else "left",
            width=width,
            no_wrap=True,
        )
    for row in zip(*(column.cells for column in columns[: len(widths)]), strict=True):
        table.add_row(*row)
    console().print(table)
    if left_out := _left_out(result, len(columns) - len(widths)):
        say(left_out, "dim")


def _read_column(result: Result, index: int) -> _Column:
    cells = [row[index] for row in result.rows[:_PREVIEW_ROWS]]
    texts = [
        Text(text, "dim" if cell is None else "")
        for cell, text in zip(cells, format_column(cells), strict=True)
    ]
    return _Column(one_line(result.columns[index]), texts, is_numeric(cells))


def _share_width(columns: list[_Column], available: int) -> list[int]:
    """A width for each of the first columns that fit."""
    widths: list[int] = []
    spare = available + _GAP
    for column in columns:
        if widths and column.least_width + _GAP > spare:
            break
        widths.append(column.least_width)
        spare -= column.least_width + _GAP
    for index in sorted(range(len(widths)), key=lambda index: columns[index].wanted_width):
        extra = max(0, min(spare, columns[index].wanted_width - widths[index]))
        widths[index] += extra
        spare -= extra
    return widths


def _left_out(result: Result, hidden_columns: int) -> str:
    hidden_rows = max(0, len(result.rows) - _PREVIEW_ROWS)
    parts = [counted(hidden_rows, "more row")] if hidden_rows else []
    if hidden_columns:
        parts.append(counted(hidden_columns, "more column"))
    sentences = [f"… and {' and '.join(parts)}; --json has them."] if parts else []
    if result.truncated:
        fetched = counted(len(result.rows), "row")
        sentences.append(f"The query has more than the {fetched} fetched; raise --max-rows.")
    return " ".join(sentences)
