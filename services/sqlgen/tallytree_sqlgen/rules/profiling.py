"""Counts and indexes again, over a user's own rows, each table that is restricted for them."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from decimal import Decimal

from tallytree.errors import DeadlineExceeded, InvalidArgument, ResourceExhausted
from tallytree.values import Cell
from tallytree_sqlgen.catalog.model import NO_ROWS, Catalog, Column, Table
from tallytree_sqlgen.catalog.profiles import VALUE_CHARACTERS, values_per_column
from tallytree_sqlgen.execution.rows import Row
from tallytree_sqlgen.execution.runner import Runner
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.queries import prepare
from tallytree_sqlgen.sources.model import Source

# For all the queries. What they have not found out by then stays unknown.
_SECONDS = 60
_QUERIES_AT_ONCE = 4
_COLUMNS_AT_ONCE = 10
_ROWS = m.Measure(name="rows", of=m.Aggregate(function="count"))


async def profile_again(catalog: Catalog, source: Source, runner: Runner) -> Catalog:
    profiler = _Profiler(catalog, source, runner)
    return replace(
        catalog, tables=tuple(await asyncio.gather(*map(profiler.table, catalog.tables)))
    )


class _Profiler:
    def __init__(self, catalog: Catalog, source: Source, runner: Runner) -> None:
        self._catalog = catalog
        self._source = source
        self._runner = runner
        self._turns = asyncio.Semaphore(_QUERIES_AT_ONCE)
        self._deadline = time.monotonic() + _SECONDS
        texts = sum(column.type == "text" for table in catalog.tables for column in table.columns)
        self._most_values = values_per_column(texts)

    async def table(self, table: Table) -> Table:
        if not self._catalog.is_restricted(table.name):
            return table
        columns: list[Column] = []
        row_count = 0
        for start in range(0, len(table.columns), _COLUMNS_AT_ONCE):
            some = table.columns[start : start + _COLUMNS_AT_ONCE]
            measures = [measure for n, c in enumerate(some) for measure in _measures(n, c)]
            plan = m.Plan(source=table.name, measures=(_ROWS, *measures))
            names = [measure.name for measure in plan.measures]
            rows = await self._rows(plan, 1)
            found = dict(zip(names, rows[0], strict=True)) if rows else {}
            row_count = max(row_count, _count(found.get(_ROWS.name)))
            indexes = await asyncio.gather(*(self._values(table, column) for column in some))
            columns += [
                replace(
                    column,
                    distinct_count=_count(found.get(f"count_distinct_{number}")),
                    minimum=_end(found.get(f"min_{number}"), column),
                    maximum=_end(found.get(f"max_{number}"), column),
                    values=values,
                )
                for number, (column, values) in enumerate(zip(some, indexes, strict=True))
            ]
        return replace(table, columns=tuple(columns), row_count=row_count)

    async def _values(self, table: Table, column: Column) -> tuple[str, ...]:
        if not column.values:
            return ()
        plan = m.Plan(
            source=table.name,
            dimensions=(m.Dimension(name="value", of=m.Field(column=column.name)),),
            measures=(_ROWS,),
            order=(m.Order(by=_ROWS.name, descending=True),),
            limit=self._most_values,
        )
        cells = (row[0] for row in await self._rows(plan, self._most_values))
        return tuple(
            c for c in cells if isinstance(c, str) and c.strip() and len(c) <= VALUE_CHARACTERS
        )

    async def _rows(self, plan: m.Plan, most: int) -> Sequence[Row]:
        limits = self._catalog.row_limits
        async with self._turns:
            if time.monotonic() > self._deadline or (
                limits and limits.conditions[plan.source] == NO_ROWS
            ):
                return ()
            try:
                query = await asyncio.to_thread(prepare, plan, self._catalog, datetime.now(UTC))
                return (await self._runner.run(self._source, query, most)).rows
            except (DeadlineExceeded, InvalidArgument, ResourceExhausted):
                return ()


def _measures(number: int, column: Column) -> list[m.Measure]:
    functions: list[m.Function] = [] if column.type == "binary" else ["count_distinct"]
    if column.minimum is not None and column.type != "boolean":
        functions += ["min", "max"]
    field = m.Field(column=column.name)
    return [
        m.Measure(name=f"{f}_{number}", of=m.Aggregate(function=f, of=field)) for f in functions
    ]


def _count(cell: Cell) -> int:
    return int(cell) if isinstance(cell, int | Decimal) else 0


def _end(cell: Cell, column: Column) -> float | date | None:
    if column.role != "time":
        return float(cell) if isinstance(cell, int | float | Decimal) else None
    try:
        return date.fromisoformat(str(cell)[:10])
    except ValueError:
        return None
