"""Puts together what the model is told, within a token budget."""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from string import Template

from tallytree.errors import ResourceExhausted
from tallytree_runtime.model.messages import Message, estimate_tokens
from tallytree_sqlgen.planning.by_model.lifting import lift
from tallytree_sqlgen.planning.by_model.outline import outline
from tallytree_sqlgen.planning.outcomes import Component, Request
from tallytree_sqlgen.plans.model import Hop, Plan
from tallytree_sqlgen.plans.paths import walk

_SHARE_OF_FACTS = 0.15
_LEAST_FOR_THE_CATALOG = 200


def write_prompt(
    request: Request, tables: Sequence[str], input_tokens: int, correction: str = ""
) -> list[Message]:
    """One system and one user message: a server short of context drops the turns between."""
    instructions = _instructions().safe_substitute(dialect=request.catalog.dialect)
    sections = [
        f"Today is {request.now.date()}.",
        _facts(request, int(input_tokens * _SHARE_OF_FACTS)),
        _last_page(request),
        f"REQUEST\n{request.text}",
        correction,
    ]
    question = "\n\n".join(filter(None, sections))
    room = input_tokens - estimate_tokens(instructions) - estimate_tokens(question)
    if room < _LEAST_FOR_THE_CATALOG:
        raise ResourceExhausted(
            "PROMPT_TOO_LONG",
            "The request leaves no room in the model's prompt to describe the data. Shorten it, or "
            f"raise TALLYTREE_MODEL_INPUT_TOKENS, which is {input_tokens}.",
        )
    # A follow-up, a fact or a correction can name what the request's own words do not.
    words = " ".join(sections[1:])
    data = outline(request.catalog, words, [*tables, *_previous_tables(request)], room)
    return [Message("system", instructions + data), Message("user", question)]


@cache
def _instructions() -> Template:
    return Template(files(__package__).joinpath("prompt.md").read_text(encoding="utf-8"))


def _facts(request: Request, tokens: int) -> str:
    lines = []
    for number, fact in enumerate(request.facts, 1):
        line = f"{number}. {' '.join(fact.text.split())}"
        if (cost := estimate_tokens(line)) <= tokens:
            lines.append(line)
            tokens -= cost
    return "\n".join(["THE USER'S FACTS", *lines]) if lines else ""


def _last_page(request: Request) -> str:
    lines = [_component(component, request) for component in request.previous]
    return "\n".join(["THE LAST PAGE", *lines]) if lines else ""


def _component(component: Component, request: Request) -> str:
    fields: dict[str, object] = {"title": component.title}
    if isinstance(component.query, str):
        fields["sql"] = component.query
    elif query := lift(component.query, request.catalog):
        fields |= query.model_dump(exclude_defaults=True)
    else:
        return f"{component.title}: {component.reading}"
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))


def _previous_tables(request: Request) -> list[str]:
    tables = []
    for plan in (c.query for c in request.previous if isinstance(c.query, Plan)):
        tables.append(plan.source)
        for hop in (node for node in walk(plan) if isinstance(node, Hop)):
            link = request.catalog.relationship(hop.relationship)
            tables += [link.table, link.target]
    return tables
