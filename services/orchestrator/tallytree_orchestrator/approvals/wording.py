"""How an approval or a question is put to the user."""

import json
from collections.abc import Mapping, Sequence
from textwrap import indent
from typing import Any

from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.language.phrasebook import Phrasebook, lines, paragraphs

SHORT_ID = 8


def approval(action: str, description: str, arguments: Mapping[str, Any]) -> pb.PendingInput:
    spelled = json.dumps(arguments, ensure_ascii=False)
    return pb.PendingInput(
        approval=pb.Approval(action=action, description=description, arguments_json=spelled)
    )


def describe_arguments(arguments: Mapping[str, Any]) -> str:
    """In full, and indented, so that no value can pass for the agent's own words."""
    described = []
    for name, value in arguments.items():
        if isinstance(value, str) and len(value.splitlines()) > 1:
            described.append(f"{name}:\n{indent(value, '  ').rstrip()}")
        else:
            is_plain = isinstance(value, str) and value.isprintable() and value == value.strip()
            shown = value if is_plain and value else json.dumps(value, ensure_ascii=False)
            described.append(f"{name}: {shown}")
    return indent(lines(*described), "  ")


def request_for(pending: Sequence[pb.PendingInput], phrase: Phrasebook) -> str:
    first = pending[0]
    if first.HasField("question"):
        options = (f"{n}. {option}" for n, option in enumerate(first.question.options, 1))
        return lines(first.question.text, *options, phrase("choose"))
    name = next(iter(json.loads(first.approval.arguments_json)), None)
    example = json.dumps({"args": {name: "..."}}, ensure_ascii=False)
    how = phrase("decide_plainly") if name is None else phrase("decide", example=example)
    if len(pending) == 1:
        return paragraphs(first.approval.description, how)
    return paragraphs(
        *(f"[{each.input_id[:SHORT_ID]}] {each.approval.description}" for each in pending),
        lines(how, phrase("decide_several", id=pending[1].input_id[:SHORT_ID])),
    )
