"""A component's query and its rows, as plain Python values."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from tallytree.common.v1.common_pb2 import QueryResult
from tallytree.values import Cell, from_row, to_json


@dataclass(frozen=True)
class Result:
    """What one component of a page shows."""

    component_id: str
    artifact_id: str
    chart: str
    sql: str
    columns: tuple[str, ...]
    rows: Sequence[tuple[Cell, ...]]
    # The query has more rows than these.
    truncated: bool
    # An access rule kept some of the source's rows from this user.
    restricted: bool = False

    def to_json(self) -> dict[str, Any]:
        """An entry of `results` in `tallytree ask --json`."""
        return {
            "component_id": self.component_id,
            "artifact_id": self.artifact_id,
            "chart": self.chart,
            "sql": self.sql,
            "columns": list(self.columns),
            "rows": [[to_json(cell) for cell in row] for row in self.rows],
            "truncated": self.truncated,
            "restricted": self.restricted,
        }


def join_parts(parts: Iterable[QueryResult]) -> Result:
    """One component's rows may come in several parts. Only the first describes them."""
    first, *rest = parts
    return Result(
        component_id=first.component_id,
        artifact_id=first.artifact_id,
        chart=first.chart,
        sql=first.sql,
        columns=tuple(column.name for column in first.columns),
        rows=[from_row(row) for part in (first, *rest) for row in part.rows],
        truncated=first.truncated,
        restricted=first.restricted,
    )
