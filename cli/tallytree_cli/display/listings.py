"""Lists of stored things. Ids are never cut, because people copy them."""

from collections.abc import Sequence
from datetime import UTC

from google.protobuf.timestamp_pb2 import Timestamp
from rich.cells import cell_len
from rich.text import Text

from tallytree_cli.display.terminal import console, one_line, say

_GAP = "  "
_LEAST_TEXT = 20


def show_listing(
    headings: Sequence[str], rows: Sequence[Sequence[str]], *, cut_last: bool = True
) -> None:
    """Line up every column but the last, which takes what is left of the line."""
    lines = [list(headings), *([one_line(cell) for cell in row] for row in rows)]
    widths = [max(cell_len(line[index]) for line in lines) for index in range(len(headings) - 1)]
    for number, (*cells, last) in enumerate(lines):
        padded = zip(cells, widths, strict=True)
        head = "".join(f"{cell}{' ' * (width - cell_len(cell))}{_GAP}" for cell, width in padded)
        tail = Text(last)
        if cut_last:
            tail.truncate(max(_LEAST_TEXT, console().width - cell_len(head)), overflow="ellipsis")
        say(Text.assemble((head, "dim"), tail) if number else Text(head + last, "bold"))


def local_time(moment: Timestamp) -> str:
    return moment.ToDatetime(UTC).astimezone().strftime("%Y-%m-%d %H:%M")
