"""The fields of each type of node. Descriptions go into the JSON Schema."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from tallytree_orchestrator.chains.format.parts import Id, Input, Language, Node, Source

_Rows = Annotated[int, Field(gt=0, le=100_000)]


class StartNode(Node):
    """Where a run begins. Its output is the inputs."""

    type: Literal["start"]
    inputs: dict[Id, Input] = Field(default_factory=dict)


class EndNode(Node):
    """Gives the run's reply and outputs."""

    type: Literal["end"]
    message: str = ""
    """A template."""
    outputs: dict[str, Any] = Field(default_factory=dict)
    """Strings are templates, and a lone {{ value }} keeps its type."""

    def templates(self) -> dict[str, Any]:
        return {"message": self.message, "outputs": self.outputs}


class CodeNode(Node):
    """Sandboxed code. Its last expression, a mapping, is its output."""

    type: Literal["code"]
    language: Language = "python"
    code: Source


class LlmNode(Node):
    """Asks the language model. Its output is {text}, or the object that the model wrote."""

    type: Literal["llm"]
    prompt: Source
    """A template: the user's message."""
    system: str = ""
    """A template: the system message."""
    output: Literal["text", "markdown", "json"] = "text"
    model: Annotated[str, Field(max_length=200)] = ""
    """Another model of the configured server."""
    temperature: Annotated[float, Field(ge=0, le=2)] = 0
    max_tokens: Annotated[int, Field(gt=0, le=32_000)] | None = None
    without_model: str | None = None
    """A template that stands in for the reply if no model is configured."""

    def templates(self) -> dict[str, Any]:
        return {"prompt": self.prompt, "system": self.system, "without_model": self.without_model}


class PageNode(Node):
    """Builds a page from words, or saves one that an earlier node built."""

    type: Literal["page"]
    request: Source | None = None
    """A template: what the page should show."""
    draft: Id | None = None
    """Instead of `request`: an earlier page node with `save: false`, whose page this one saves."""
    save: bool = True
    title: str = ""
    """A template. By default the planner's title."""
    source: str = ""
    """A template: a data source's name. By default the run's."""
    if_ambiguous: Literal["ask", "fail"] = "ask"
    max_rows: _Rows = 1000

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if (self.request is None) == (self.draft is None):
            raise ValueError("a page node takes either request or draft")
        if self.draft and {"source", "max_rows", "save"} & self.model_fields_set:
            raise ValueError("a draft takes no source, max_rows or save")
        return self

    def templates(self) -> dict[str, Any]:
        return {"request": self.request, "title": self.title, "source": self.source}


class QueryNode(Node):
    """Runs one SELECT through the guard."""

    type: Literal["query"]
    sql: Source
    """Each {{ value }} stays a value. Write it without quotes."""
    source: str = ""
    """A template: a data source's name. By default the run's."""
    max_rows: _Rows = 1000
    """More rows fail the node."""

    def templates(self) -> dict[str, Any]:
        return {"sql": self.sql, "source": self.source}


class RecallNode(Node):
    """Searches the user's memories."""

    type: Literal["recall"]
    query: Source
    """A template."""
    top_k: Annotated[int, Field(gt=0, le=100)] = 5

    def templates(self) -> dict[str, Any]:
        return {"query": self.query}


class RememberNode(Node):
    """Keeps a fact for the user."""

    type: Literal["remember"]
    text: Source
    """A template."""

    def templates(self) -> dict[str, Any]:
        return {"text": self.text}


class ApprovalNode(Node):
    """Waits for the user to approve, reject or edit."""

    type: Literal["approval"]
    message: Source
    """A template."""
    arguments: dict[str, Any] = Field(default_factory=dict)
    """What the user is shown and may edit. Strings are templates."""
    if_rejected: Literal["skip", "continue", "fail"] = "skip"
    """`skip` skips the nodes that this one leads to, whatever else leads there."""

    def templates(self) -> dict[str, Any]:
        return {"message": self.message, "arguments": self.arguments}


class CustomNode(Node):
    """A type that an installed package registers."""

    arguments: dict[str, Any] = Field(default_factory=dict)
    """Strings are templates, and a lone {{ value }} keeps its type."""

    def templates(self) -> dict[str, Any]:
        return {"arguments": self.arguments}


BUILT_IN: dict[str, type[Node]] = {
    "start": StartNode,
    "end": EndNode,
    "llm": LlmNode,
    "code": CodeNode,
    "page": PageNode,
    "query": QueryNode,
    "recall": RecallNode,
    "remember": RememberNode,
    "approval": ApprovalNode,
}
