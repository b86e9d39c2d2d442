"""The tools that read the user's data, through sqlgen and its guard."""

from dataclasses import dataclass

from tallytree.common.v1 import common_pb2
from tallytree.sqlgen.v1 import sqlgen_pb2
from tallytree.values import from_row, to_json
from tallytree_runtime.peers import Peers

_TABLES = 20
_RESTRICTED = "Access rules keep some rows from this user. Say that figures cover only theirs."
_ROWS = 50
_CELL_CHARACTERS = 500


@dataclass(frozen=True)
class DatabaseTools:
    peers: Peers
    source_id: str
    clock: common_pb2.Clock

    async def search_catalog(self, query: str) -> object:
        catalog = await self.peers.sqlgen.GetCatalog(
            sqlgen_pb2.GetCatalogRequest(source=self.source_id, query=query, page_size=_TABLES)
        )
        return {
            "dialect": catalog.dialect,
            "has_more_tables": bool(catalog.next_page_token),
            "tables": list(map(_describe_table, catalog.tables)),
        }

    async def check(self, sql: str) -> None:
        await self._preview(sql, validate_only=True)

    async def query(self, sql: str) -> object:
        result = await self._preview(sql, validate_only=False)
        return {
            **({"note": _RESTRICTED} if result.restricted else {}),
            "has_more_rows": result.truncated,
            "columns": [column.name for column in result.columns],
            "rows": [[_short(to_json(cell)) for cell in from_row(row)] for row in result.rows],
        }

    async def _preview(self, sql: str, *, validate_only: bool) -> common_pb2.QueryResult:
        request = sqlgen_pb2.PreviewRequest(
            source=self.source_id,
            component=sqlgen_pb2.Component(component_id="c1", chart="table", sql=sql),
            clock=self.clock,
            max_rows=_ROWS,
            validate_only=validate_only,
        )
        result = common_pb2.QueryResult()
        async for response in self.peers.sqlgen.Preview(request):
            result.MergeFrom(response.result)
        return result


def _short(cell: object) -> object:
    is_long = isinstance(cell, str) and len(cell) > _CELL_CHARACTERS
    return f"{cell!s:.{_CELL_CHARACTERS}}…" if is_long else cell


def _describe_table(table: sqlgen_pb2.CatalogTable) -> object:
    return {
        "name": table.name,
        "columns": {
            column.name: common_pb2.ValueType.Name(column.type).removeprefix("VALUE_TYPE_").lower()
            for column in table.columns
        },
        "references": {
            ",".join(link.columns): f"{link.target_table}({','.join(link.target_columns)})"
            for link in table.relationships
        },
    }
