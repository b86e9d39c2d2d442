"""A result as columns that know their role, their label and how their cells read."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from tallytree.render.cell_text import column_texts, percent_text
from tallytree.render.words import Words
from tallytree.results import Result
from tallytree.values import Cell

_ID_NAME = re.compile(r"(\b(id|key|code|zip|zipcode|postcode|phone|no|код|номер)|编号|代码|编码)$")
_YEAR_NAME = re.compile(r"\b(year|yr|год)\b|年份|年度|年$")
_NOT_ADDITIVE_NAME = re.compile(
    r"\b(avg|average|mean|median|min|max|minimum|maximum|lowest|highest|rate|ratio|per|percent"
    r"|price|distinct|unique|средн\w+|мин\w*|макс\w*)\b|平均|最|率"
)


@dataclass(frozen=True)
class Column:
    name: str
    label: str
    cells: Sequence[Cell]
    words: Words
    grain: str | None = None
    # Its cells are the lower ends of bins this wide.
    bin_width: float | None = None
    # Its cells are fractions, which read as percentages.
    is_percent: bool = False
    # None where no plan says, as for SQL. The name then has to.
    additive: bool | None = None
    # The column whose earlier value this one holds, and whether that is from a year before.
    previous_of: str | None = None
    year_earlier: bool = False

    @cached_property
    def is_numeric(self) -> bool:
        present = [cell for cell in self.cells if cell is not None]
        return bool(present) and all(map(_is_number, present))

    @cached_property
    def is_id(self) -> bool:
        return self._is_named(_ID_NAME) and all(n % 1 == 0 for n in self.numbers if n)

    @cached_property
    def is_year(self) -> bool:
        named = self.grain == "year" or self._is_named(_YEAR_NAME)
        return named and all(n % 1 == 0 and 1000 <= n <= 9999 for n in self.numbers if n)

    @property
    def is_amount(self) -> bool:
        """Years and ids are numbers too, but have no thousands and are not added up."""
        return self.is_numeric and (self.is_percent or not (self.is_id or self.is_year))

    @property
    def adds_up(self) -> bool:
        """Whether a stack of these values means anything. A stack of averages does not."""
        additive = self.additive
        if additive is None:
            additive = not self._is_named(_NOT_ADDITIVE_NAME)
        return additive and all(n >= 0 for n in self.numbers if n)

    @cached_property
    def numbers(self) -> list[float | None]:
        """Where to draw each cell. What the reader sees comes from `texts`, which is exact."""
        return [_position(cell) for cell in self.cells]

    @cached_property
    def texts(self) -> list[str]:
        if self.is_percent and self.is_numeric:
            none = self.words.none
            return [none if n is None else percent_text(n, self.words) for n in self.numbers]
        return column_texts(self.cells, self.words, grouped=self.is_amount)

    def write(self, cell: Cell) -> str:
        """Write another value the way that this column's own are written."""
        return column_texts([cell], self.words, grouped=self.is_amount)[0]

    def _is_named(self, pattern: re.Pattern[str]) -> bool:
        spaced = (re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name) for name in (self.name, self.label))
        return any(pattern.search(name.lower()) for name in spaced)


@dataclass(frozen=True)
class Frame:
    columns: Sequence[Column]
    dimensions: Sequence[Column]
    measures: Sequence[Column]
    # The plan said which columns are measures. Otherwise that is inferred.
    has_declared_roles: bool
    row_count: int
    words: Words

    def details(self, row: int) -> list[tuple[str, str]]:
        """One row, as a tooltip lists it."""
        return [(column.label, column.texts[row]) for column in self.columns]


def read_frame(component: Mapping[str, Any], result: Result, words: Words) -> Frame:
    """Take roles from the component where it names any column, and else from the cells."""
    dimensions = {entry["column"]: entry for entry in component.get("dimensions") or ()}
    measures = {entry["column"]: entry for entry in component.get("measures") or ()}
    columns = []
    for index, name in enumerate(result.columns):
        entry = dimensions.get(name) or measures.get(name) or {}
        cells = [_finite(row[index]) for row in result.rows]
        column = Column(
            name,
            entry.get("label") or name,
            cells,
            words,
            grain=entry.get("grain"),
            bin_width=entry.get("binWidth"),
            is_percent=entry.get("format") == "percent",
            additive=entry.get("additive", True) if name in measures else None,
            previous_of=entry.get("previousOf"),
            year_earlier=entry.get("shift") == {"unit": "year", "count": 1},
        )
        columns.append(column)
    declared = any(name in dimensions or name in measures for name in result.columns)
    # Listed rows that are to be drawn along an axis have numbers, though the plan adds none up.
    if not measures and component.get("type") in ("bar", "line", "area", "pie"):
        declared = False
    roles = [name in measures for name in result.columns] if declared else _infer_measures(columns)
    return Frame(
        columns,
        [column for column, is_measure in zip(columns, roles, strict=True) if not is_measure],
        [column for column, is_measure in zip(columns, roles, strict=True) if is_measure],
        declared,
        len(result.rows),
        words,
    )


def _infer_measures(columns: Sequence[Column]) -> list[bool]:
    """Numbers are measures, but for ids, years and those that lead, as GROUP BY columns do."""
    roles = [column.is_amount for column in columns]
    if len(roles) > 1 and all(roles):
        return [False, *roles[1:]]
    if any(roles[-1:]) and not all(roles):
        last_dimension = max(index for index, is_measure in enumerate(roles) if not is_measure)
        return [index > last_dimension for index in range(len(roles))]
    return roles


def _is_number(cell: Cell) -> bool:
    return isinstance(cell, int | float | Decimal) and not isinstance(cell, bool)


def _finite(cell: Cell) -> Cell:
    return None if isinstance(cell, float | Decimal) and not Decimal(cell).is_finite() else cell


def _position(cell: Cell) -> float | None:
    if isinstance(cell, bool) or not isinstance(cell, int | float | Decimal):
        return None
    position = float(Decimal(cell))
    return position if math.isfinite(position) else None
