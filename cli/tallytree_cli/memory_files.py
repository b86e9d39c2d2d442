"""Memories and queries as JSON Lines: what `memory export` writes, and what the others read."""

import json
from collections.abc import Iterator
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from tallytree.errors import InvalidArgument
from tallytree.memory.v1 import memory_pb2 as pb

_KINDS = {
    "fact": pb.MEMORY_KIND_FACT,
    "turn": pb.MEMORY_KIND_TURN,
    "example": pb.MEMORY_KIND_EXAMPLE,
}


class _MemoryLine(BaseModel):
    text: str
    id: str | int | None = None
    time: str | None = None
    kind: Literal["fact", "turn", "example"] | None = None
    metadata: dict[str, Any] | None = None
    conversation_id: str | None = None
    node_id: str | None = None
    superseded_by: str | None = None


class Query(BaseModel):
    query: str
    id: str | int | None = None


Line = TypeVar("Line", _MemoryLine, Query)


def to_json(memory: pb.Memory) -> dict[str, object]:
    kind = next((name for name, number in _KINDS.items() if number == memory.kind), "fact")
    rare = {
        "conversation_id": memory.source_graph_id,
        "node_id": memory.source_node_id,
        "superseded_by": memory.superseded_by,
    }
    return {
        "id": memory.memory_id,
        "text": memory.text,
        "kind": kind,
        "time": memory.time,
        "metadata": json.loads(memory.metadata_json or "{}"),
        **{name: value for name, value in rare.items() if value},
    }


def read_memories(content: bytes) -> list[tuple[int, pb.Memory]]:
    """Each memory with its line's number."""
    return [
        (
            number,
            pb.Memory(
                memory_id="" if line.id is None else str(line.id),
                text=line.text,
                kind=_KINDS[line.kind or "fact"],
                time=line.time or "",
                metadata_json=json.dumps(line.metadata or {}, ensure_ascii=False),
                source_graph_id=line.conversation_id or "",
                source_node_id=line.node_id or "",
                superseded_by=line.superseded_by or "",
            ),
        )
        for number, line in _read_lines(content, _MemoryLine)
    ]


def read_queries(content: bytes) -> list[Query]:
    return [query for _, query in _read_lines(content, Query)]


def _read_lines(content: bytes, shape: type[Line]) -> Iterator[tuple[int, Line]]:
    for number, line in enumerate(content.split(b"\n"), 1):
        try:
            if line.strip():
                yield number, shape.model_validate_json(line)
        except ValidationError as invalid:
            problem = invalid.errors()[0]
            field = f'"{problem["loc"][0]}": ' if problem["loc"] else ""
            raise InvalidArgument(
                "INVALID_LINE", f"Can't read line {number}: {field}{problem['msg']}."
            ) from None
