"""The node that runs a query through sqlgen and its guard, and how rows become an output."""

from typing import Any

from tallytree.common.v1.common_pb2 import QueryResult
from tallytree.errors import InvalidArgument, ResourceExhausted
from tallytree.sqlgen.v1 import sqlgen_pb2
from tallytree.values import from_row, to_json
from tallytree_orchestrator.approvals.policy import SQL
from tallytree_orchestrator.approvals.wording import describe_arguments
from tallytree_orchestrator.chains.format.nodes import QueryNode
from tallytree_orchestrator.chains.nodes.consent import ask_consent
from tallytree_orchestrator.chains.nodes.interface import (
    MOST_OUTPUT_BYTES,
    Asking,
    Call,
    Done,
    output_too_large,
)
from tallytree_orchestrator.chains.sql_values import bind, split_values
from tallytree_orchestrator.language.phrasebook import lines


async def query(node: QueryNode, call: Call) -> Done | Asking:
    if call.response:
        source, sql = call.kept["source"], call.kept["sql"]
    else:
        source = await call.source(node.source)
        sql = await _with_values(node.sql, source, call)
    if call.context.pauses(SQL):
        description = lines(
            call.context.phrase("approve_sql"), describe_arguments({"sql": sql.strip()})
        )
        if asking := ask_consent(description, source, {"source": source, "sql": sql}, call):
            return asking
    component = sqlgen_pb2.Component(component_id="c1", chart="table", sql=sql)
    result = await fetch(component, source, node.max_rows, call)
    # Later nodes would add up a part of the rows as if it were all of them.
    if result.truncated:
        raise ResourceExhausted(
            "TOO_MANY_ROWS",
            f"The query has more than {len(result.rows):,} rows. Aggregate them, add a LIMIT, or "
            "raise the node's max_rows.",
        )
    return Done(table_of(result))


async def _with_values(sql: str, source: str, call: Call) -> str:
    pieces, expressions = split_values(sql)
    if not expressions:
        return sql
    request = sqlgen_pb2.GetCatalogRequest(source=source, page_size=1)
    dialect = (await call.context.peers.sqlgen.GetCatalog(request)).dialect
    return bind(pieces, await call.values([*expressions]), dialect)


async def fetch(
    component: sqlgen_pb2.Component, source: str, max_rows: int, call: Call
) -> QueryResult:
    request = sqlgen_pb2.PreviewRequest(
        source=source, component=component, clock=call.context.turn.clock, max_rows=max_rows
    )
    result = QueryResult()
    async for response in call.context.peers.sqlgen.Preview(request):
        result.MergeFrom(response.result)
        if result.ByteSize() > MOST_OUTPUT_BYTES:
            raise output_too_large()
    return result


def table_of(result: QueryResult) -> dict[str, Any]:
    columns = [column.name for column in result.columns]
    if len(set(columns)) < len(columns):
        raise InvalidArgument("DUPLICATE_COLUMN", "Two columns share a name. Rename one with AS.")
    rows = [dict(zip(columns, map(to_json, from_row(row)), strict=True)) for row in result.rows]
    return {"sql": result.sql, "columns": columns, "rows": rows, "restricted": result.restricted}
