"""Puts together what the model is told, within a token budget."""

import json
from collections.abc import Sequence
from contextlib import suppress
from importlib.resources import files
from importlib.resources.abc import Traversable
from string import Template

from tallytree.errors import InvalidArgument, ResourceExhausted
from tallytree_runtime.model.messages import Message, estimate_tokens
from tallytree_runtime.prompts import load_prompt
from tallytree_runtime.settings import Settings
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.by_model.lifting import lift
from tallytree_sqlgen.planning.by_model.outline import outline
from tallytree_sqlgen.planning.component_types import component_types
from tallytree_sqlgen.planning.outcomes import Component, Request
from tallytree_sqlgen.plans.model import Hop, Plan
from tallytree_sqlgen.plans.paths import walk

_SHARE_OF_FACTS = 0.15
_SHARE_OF_THE_LAST_PAGE = 0.35
_LEAST_FOR_THE_CATALOG = 200
_DIALECTS = {
    "sqlite": "SQLite",
    "duckdb": "DuckDB",
    "postgres": "PostgreSQL",
    "mysql": "MySQL",
    "trino": "Trino",
}


def write_prompt(
    request: Request, tables: Sequence[str], settings: Settings, correction: str = ""
) -> list[Message]:
    instructions = read_instructions(settings, files(__package__) / "prompt.md", request.catalog)
    budget = settings.model_input_tokens
    sections = [
        f"Today is {request.now.date()}.",
        _facts(request, int(budget * _SHARE_OF_FACTS)),
        _examples(request, int(budget * _SHARE_OF_FACTS)),
        _last_page(request, int(budget * _SHARE_OF_THE_LAST_PAGE)),
        f"REQUEST\n{request.text}",
        correction,
    ]
    question = "\n\n".join(filter(None, sections))
    linked = [*tables, *_previous_tables(request)]
    return with_data(instructions, question, request.catalog, linked, budget)


def read_instructions(settings: Settings, default: Traversable, catalog: Catalog) -> str:
    charts = "; ".join(f"{kind.name} for {kind.use}" for kind in component_types())
    dialect = _DIALECTS.get(catalog.dialect, catalog.dialect)
    text = Template(load_prompt(settings, default)).safe_substitute(dialect=dialect, charts=charts)
    return f"{text.rstrip()}\n"


def with_data(
    instructions: str, question: str, catalog: Catalog, tables: Sequence[str], input_tokens: int
) -> list[Message]:
    """One system and one user message: a server short of context drops the turns between."""
    room = input_tokens - estimate_tokens(instructions) - estimate_tokens(question)
    if room < _LEAST_FOR_THE_CATALOG:
        raise ResourceExhausted(
            "PROMPT_TOO_LONG",
            "The request leaves no room in the model's prompt to describe the data. Shorten it, or "
            f"raise TALLYTREE_MODEL_INPUT_TOKENS, which is {input_tokens}.",
        )
    # A follow-up, a fact or a correction can name what the request's own words do not.
    data = outline(catalog, question.partition("\n")[2], tables, room)
    return [Message("system", instructions + data), Message("user", question)]


def _facts(request: Request, tokens: int) -> str:
    lines = []
    for number, fact in enumerate(request.facts, 1):
        line = f"{number}. {' '.join(fact.text.split())}"
        if (cost := estimate_tokens(line)) <= tokens:
            lines.append(line)
            tokens -= cost
    return "\n".join(["THE USER'S FACTS", *lines]) if lines else ""


def _examples(request: Request, tokens: int) -> str:
    lines = []
    for example in request.examples:
        with suppress(InvalidArgument):  # The schema has changed under it.
            shown = [_component(component, request) for component in example.proposal.components]
            line = "\n".join([f"For {_json({'request': example.text})}:", *shown])
            if (cost := estimate_tokens(line)) <= tokens:
                lines.append(line)
                tokens -= cost
    return "\n".join(["PAGES THAT THE USER CONFIRMED BEFORE", *lines]) if lines else ""


def _last_page(request: Request, tokens: int) -> str:
    """Where the forms would take too much room, the titles are enough to keep a component by."""
    lines = [_component(component, request) for component in request.previous]
    if len(lines) > 1 and estimate_tokens("\n".join(lines)) > tokens:
        lines = [_json({"id": c.component_id, "title": c.title}) for c in request.previous]
    return "\n".join(["THE LAST PAGE", *lines]) if lines else ""


def _component(component: Component, request: Request) -> str:
    fields: dict[str, object] = {"id": component.component_id, "title": component.title}
    if isinstance(component.query, str):
        fields["sql"] = component.query
    elif query := lift(component.query, request.catalog):
        fields |= query.model_dump(exclude_defaults=True)
    else:
        fields["shows"] = component.reading
    return _json(fields)


def _json(fields: dict[str, object]) -> str:
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))


def _previous_tables(request: Request) -> list[str]:
    tables = []
    for plan in (c.query for c in request.previous if isinstance(c.query, Plan)):
        tables.append(plan.source)
        for hop in (node for node in walk(plan) if isinstance(node, Hop)):
            link = request.catalog.relationship(hop.relationship)
            tables += [link.table, link.target]
    return tables
