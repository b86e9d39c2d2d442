"""Asks the language model for a message's facts, and keeps only what the message bears out."""

import json
import re
from collections.abc import Sequence
from importlib.resources import files

from pydantic import BaseModel, Field

from tallytree_memory.memories import Draft, Memory
from tallytree_memory.store import unread
from tallytree_runtime.model.client import ModelClient
from tallytree_runtime.model.messages import Message, estimate_tokens
from tallytree_runtime.prompts import load_prompt
from tallytree_runtime.settings import Settings

_NUMBER = re.compile(r"\d+")
_QUESTION = re.compile(r"[^.!。！\n]*[?？]")


class Finding(BaseModel):
    quote: str = Field(max_length=400)
    fact: str = Field(max_length=400)
    corrects: list[int] = Field(max_length=4)


class Findings(BaseModel):
    facts: list[Finding] = Field(max_length=8)


def statements_in(text: str) -> str:
    return _QUESTION.sub(" ", text)


async def draw_facts(
    model: ModelClient, settings: Settings, message: unread.Message, known: Sequence[Memory]
) -> list[Draft]:
    """`known` holds the facts that the message might correct, likeliest first."""
    instructions = load_prompt(settings, files(__package__) / "memory-extraction.md")
    room = settings.model_input_tokens - estimate_tokens(instructions + message.text) - 50
    shown: dict[int, Memory] = {}
    for memory in known:
        if (room := room - estimate_tokens(memory.text) - 5) > 0:
            shown[len(shown) + 1] = memory
    task = {"known_facts": {n: m.text for n, m in shown.items()}, "message": message.text}
    prompt = [
        Message("system", instructions),
        Message("user", json.dumps(task, ensure_ascii=False)),
    ]

    own = [m for m in known if m.source_node_id == message.source_node_id]
    drafts = []
    for finding in (await model.structured(prompt, Findings)).facts:
        corrected = [shown[number] for number in finding.corrects if number in shown]
        if not _is_borne_out(finding, message.text, corrected):
            continue
        # Where the built-in extractor kept the user's own words, those stand.
        quote = _folded(finding.quote)
        kept = (m.text for m in own if quote in _folded(m.text) or _folded(m.text) in quote)
        replaces = tuple(memory.memory_id for memory in corrected)
        drafts.append(message.draft(next(kept, finding.fact.strip()), replaces))
    return drafts


def _is_borne_out(finding: Finding, message: str, corrected: list[Memory]) -> bool:
    quote = _folded(finding.quote)
    said = " ".join([message, *(memory.text for memory in corrected)])
    return (
        len(quote) > 1
        and quote in _folded(statements_in(message))
        and any(map(str.isalnum, finding.fact))
        and "\0" not in finding.fact
        and set(_NUMBER.findall(finding.fact)) <= set(_NUMBER.findall(said))
    )


def _folded(text: str) -> str:
    return " ".join(text.casefold().split()).strip(" .,;:!。，；：！")
