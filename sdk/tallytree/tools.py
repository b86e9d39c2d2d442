"""How another package adds a tool, or a type of chain node. docs/tools.md has an example.

The package names a `Tool` in the entry-point group "tallytree.tools", for the model, or in
"tallytree.nodes", for chains.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Generic, TypeVar

import pydantic

ENTRY_POINT_GROUP = "tallytree.tools"
NODE_ENTRY_POINT_GROUP = "tallytree.nodes"

Arguments = TypeVar("Arguments", bound=pydantic.BaseModel)


@dataclass(frozen=True, kw_only=True)
class ToolContext:
    """Who a call is made for. Later releases may add fields."""

    tenant: str
    user: str
    # The message's "now", in the user's time zone.
    now: datetime
    # Empty if no data is connected.
    source_id: str
    # The same each time that this call is tried, so it can serve as an idempotency key.
    call_id: str


@dataclass(frozen=True, kw_only=True)
class Tool(Generic[Arguments]):
    name: str
    # Tells the model what the tool does, and when to use it.
    description: str
    # Checks the model's arguments and the user's edits. Its JSON Schema goes to the model.
    arguments: type[Arguments]
    # An async function, or a plain one, which gets a thread. It returns what JSON can hold. The
    # message of a `tallytree.errors` exception goes to the model; that of any other does not.
    run: Callable[[Arguments, ToolContext], object]
    # Whether a call that a crash cut off may be made again.
    repeatable: bool = False

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,63}", self.name):
            raise ValueError("A tool's name is up to 64 lower-case letters, digits and _.")
        if not self.description.strip() or not callable(self.run):
            raise ValueError("A tool needs a description, and a function to run.")
        if self.arguments.model_json_schema().get("type") != "object":
            raise ValueError("A tool's arguments are a pydantic model with named fields.")
