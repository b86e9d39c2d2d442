"""The pieces that a chain's nodes and edges are made of. Descriptions go into the JSON Schema."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

# Editors read these too, and to them \w is ASCII only. So they say what a name may not hold.
_NEVER = r"/\\\"'=\x00-\x1f\x7f-\x9f"
NODE_ID = rf"^[^\s{_NEVER}-][^\s{_NEVER}]{{0,63}}$"
CHAIN_NAME = rf"^[^\s{_NEVER}-]([^{_NEVER}]{{0,62}}[^\s{_NEVER}])?$"
LONGEST_SOURCE = 50_000
_DAY_MS = 24 * 60 * 60 * 1000

Language = Literal["python", "javascript"]
Id = Annotated[str, Field(pattern=NODE_ID)]
Source = Annotated[str, Field(min_length=1, max_length=LONGEST_SOURCE)]
Description = Annotated[str, Field(max_length=1000)]
Milliseconds = Annotated[int, Field(ge=0, le=_DAY_MS)]


class Part(BaseModel):
    model_config = ConfigDict(
        extra="forbid", strict=True, frozen=True, use_attribute_docstrings=True, defer_build=True
    )


class Script(Part):
    """A condition in JavaScript."""

    javascript: Source


class Condition(Part):
    language: Language
    code: Source


def _read_condition(written: Any) -> Any:
    if isinstance(written, str | bool):
        return {"language": "python", "code": str(written).strip()}
    if isinstance(written, dict) and list(written) == ["javascript"]:
        return {"language": "javascript", "code": written["javascript"]}
    raise ValueError('it should be a Python expression, or {javascript: "..."}')


When = Annotated[
    Condition, BeforeValidator(_read_condition, json_schema_input_type=str | bool | Script)
]


class Loop(Part):
    """Repeats a node. Its successors run once, after the last iteration."""

    interval_ms: Milliseconds = 1000
    """The wait between iterations."""
    until: When | None = None
    """Ends the loop. It also sees `output`."""
    max: Annotated[int, Field(ge=0)] = 0
    """The most iterations. 0 leaves only the server's limit, at which the run fails."""


class Input(Part):
    """A value that a run is given."""

    type: Literal["string", "integer", "number", "boolean", "date", "json"] = "string"
    description: Description = ""
    default: Any = None
    """Without one, the input is required."""
    options: list[Any] = Field(default_factory=list)
    """The only values allowed."""

    @property
    def is_required(self) -> bool:
        return "default" not in self.model_fields_set


class Edge(Part):
    """Leads from one node to another."""

    source: Id = Field(alias="from")
    target: Id = Field(alias="to")
    when: When | None = None
    """If it is false, the edge is skipped."""


class Node(Part):
    id: Id
    type: str
    description: Description = ""
    when: When | None = None
    """If it is false once every incoming edge has settled, the node is skipped."""
    is_async: bool = Field(False, alias="async")
    """Runs beside other nodes, and holds up only its own successors."""
    join: Literal["all", "any"] = "all"
    """Waits for all incoming edges to settle, or runs on the first that fires."""
    loop: Loop | None = None
    retries: Annotated[int, Field(ge=0, le=100)] = 0
    """How often a failed iteration is tried again."""
    retry_interval_ms: Milliseconds = 1000
    timeout_ms: Annotated[int, Field(gt=0, le=_DAY_MS)] | None = None
    """For one try. Waiting for a person does not count."""

    def templates(self) -> dict[str, Any]:
        """The fields whose strings are templates, by their names in the file."""
        return {}
