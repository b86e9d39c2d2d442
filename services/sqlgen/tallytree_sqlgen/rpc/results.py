"""A query's rows as a stream of messages, each under 1 MB."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from datetime import date, datetime
from decimal import Decimal

from tallytree.common.v1 import common_pb2 as pb
from tallytree.values import to_row
from tallytree_sqlgen.execution.rows import MAX_ROW_BYTES, Rows, row_bytes
from tallytree_sqlgen.planning.outcomes import Component
from tallytree_sqlgen.queries import Query

# So few take about a millisecond, which does not pay for a thread.
_FEW_CELLS = 400
# A column's type, by the types of its values. SQLite may store 2.0 as 2, so a mix is real.
_COLUMN_TYPES: dict[frozenset[type], pb.ValueType.ValueType] = {
    frozenset({int}): pb.VALUE_TYPE_INTEGER,
    frozenset({float}): pb.VALUE_TYPE_REAL,
    frozenset({int, float}): pb.VALUE_TYPE_REAL,
    frozenset({Decimal}): pb.VALUE_TYPE_DECIMAL,
    frozenset({int, Decimal}): pb.VALUE_TYPE_DECIMAL,
    frozenset({bool}): pb.VALUE_TYPE_BOOLEAN,
    frozenset({date}): pb.VALUE_TYPE_DATE,
    frozenset({datetime}): pb.VALUE_TYPE_TIMESTAMP,
    frozenset({str}): pb.VALUE_TYPE_TEXT,
    frozenset({bytes}): pb.VALUE_TYPE_BINARY,
}


async def result_parts(
    component: Component, query: Query, rows: Rows, artifact_id: str = ""
) -> AsyncIterator[pb.QueryResult]:
    first = pb.QueryResult(
        component_id=component.component_id,
        artifact_id=artifact_id,
        chart=component.chart,
        sql=query.shown_sql,
        restricted=bool(query.restriction),
        truncated=rows.truncated,
    )
    parts = _fill(first, rows)
    if len(rows.rows) * len(rows.columns) <= _FEW_CELLS:
        for small in parts:
            yield small
        return
    while (part := await asyncio.to_thread(next, parts, None)) is not None:
        yield part


def _fill(part: pb.QueryResult, rows: Rows) -> Iterator[pb.QueryResult]:
    for index, name in enumerate(rows.columns):
        kinds = frozenset(type(row[index]) for row in rows.rows if row[index] is not None)
        part.columns.add(name=name, type=_COLUMN_TYPES.get(kinds, pb.VALUE_TYPE_UNSPECIFIED))
    size = part.ByteSize()
    for row in rows.rows:
        weight = row_bytes(row)
        if size + weight > MAX_ROW_BYTES:
            yield part
            part, size = pb.QueryResult(component_id=part.component_id), 0
        part.rows.append(to_row(row))
        size += weight
    yield part
