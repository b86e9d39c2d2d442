"""What every format is read into: numbered rows of trimmed text."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tallytree_sqlgen.importing.report import Report

Row = tuple[int, list[str]]
# Takes the fraction done, and may raise to cancel.
Progress = Callable[[float], None]


@dataclass(frozen=True)
class Grid:
    name: str
    rows: Iterator[Row]
    report: Report
    # How much of it has been read.
    fraction: Callable[[], float]
    # Set where the format names the columns, and every row is data.
    header: list[str] | None = None
    # See `Conventions`.
    favours_point: bool = False
