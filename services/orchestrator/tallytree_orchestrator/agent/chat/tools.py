"""The tools that the model may call. They read only, and return JSON."""

import json
from collections.abc import Awaitable, Callable
from functools import cache
from importlib import resources
from typing import Any

import yaml

from tallytree.common.v1 import common_pb2
from tallytree.errors import InvalidArgument, TallytreeError
from tallytree.sqlgen.v1 import sqlgen_pb2
from tallytree.values import from_row, to_json
from tallytree_orchestrator.agent import replies
from tallytree_orchestrator.agent.state import Context
from tallytree_orchestrator.agent.steps import memory
from tallytree_runtime.clock import resolve_clock
from tallytree_runtime.model.messages import Tool, ToolCall

_TABLES = 20
_ROWS = 50
_CELL_CHARACTERS = 500


class Toolbox:
    def __init__(self, context: Context, source_id: str) -> None:
        self._context = context
        self._source_id = source_id
        self._functions: dict[str, Callable[..., Awaitable[object]]] = {
            "current_time": self._current_time
        }
        if not context.turn.skip_memory:
            self._functions["recall"] = self._recall
        if source_id:
            self._functions |= {"search_catalog": self._search_catalog, "query": self._query}
        self.tools = [_descriptions()[name] for name in self._functions]
        self.memory_ids: list[str] = []

    async def use(self, call: ToolCall) -> str:
        """The result. A failure is a result too, so that the model can mend its call."""
        try:
            arguments = self._check(call)
            self._context.attempt.narrate(replies.USING_TOOL.format(name=call.name))
            result = await self._functions[call.name](**arguments)
        except TallytreeError as failure:
            result = {"error": failure.message}
        return json.dumps(result, ensure_ascii=False, separators=(",", ":"))

    def _check(self, call: ToolCall) -> dict[str, str]:
        if call.name not in self._functions:
            raise InvalidArgument("UNKNOWN_TOOL", f"The tools are: {', '.join(self._functions)}.")
        arguments = {}
        for name in _descriptions()[call.name].parameters["required"]:
            if not isinstance(value := call.arguments.get(name), str):
                raise InvalidArgument("INVALID_ARGUMENTS", f"{call.name} needs {name}, a string.")
            # JSON can spell half of a surrogate pair, which protobuf cannot carry.
            arguments[name] = value.encode(errors="replace").decode()
        return arguments

    async def _current_time(self) -> object:
        now = resolve_clock(self._context.turn.clock, None)
        return {
            "now": now.isoformat(timespec="seconds"),
            "weekday": f"{now:%A}",
            "time_zone": str(now.tzinfo),
        }

    async def _recall(self, query: str) -> object:
        facts = await memory.search(query, self._context)
        self.memory_ids += facts
        return {"facts": list(facts.values())}

    async def _search_catalog(self, query: str) -> object:
        catalog = await self._context.peers.sqlgen.GetCatalog(
            sqlgen_pb2.GetCatalogRequest(source=self._source_id, query=query, page_size=_TABLES)
        )
        return {
            "dialect": catalog.dialect,
            "has_more_tables": bool(catalog.next_page_token),
            "tables": list(map(_describe_table, catalog.tables)),
        }

    async def _query(self, sql: str) -> object:
        request = sqlgen_pb2.PreviewRequest(
            source=self._source_id,
            component=sqlgen_pb2.Component(component_id="c1", chart="table", sql=sql),
            clock=self._context.turn.clock,
            max_rows=_ROWS,
        )
        result = common_pb2.QueryResult()
        async for response in self._context.peers.sqlgen.Preview(request):
            result.MergeFrom(response.result)
        return {
            "has_more_rows": result.truncated,
            "columns": [column.name for column in result.columns],
            "rows": [[_short(to_json(cell)) for cell in from_row(row)] for row in result.rows],
        }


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


@cache
def _descriptions() -> dict[str, Tool]:
    path = resources.files(__package__).joinpath("prompts", "tools.yaml")
    entries: dict[str, dict[str, Any]] = yaml.safe_load(path.read_text(encoding="utf-8"))
    return {
        name: Tool(name, entry["description"], _schema(entry["arguments"]))
        for name, entry in entries.items()
    }


def _schema(arguments: dict[str, str]) -> dict[str, object]:
    properties = {name: {"type": "string", "description": text} for name, text in arguments.items()}
    return {"type": "object", "properties": properties, "required": list(arguments)}
