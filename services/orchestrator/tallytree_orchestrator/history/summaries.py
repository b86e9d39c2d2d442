"""Summarises talk of any length: by the model if there is one that answers, else by extracts."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import aclosing

import structlog

from tallytree.errors import TallytreeError
from tallytree_orchestrator.agent.chat.wording import template
from tallytree_orchestrator.agent.state import Context
from tallytree_orchestrator.history.extracts import clipped, extract
from tallytree_orchestrator.history.reading import Entry
from tallytree_runtime.model.client import ModelClient
from tallytree_runtime.model.messages import Message, Retraction, estimate_tokens

# Text that would take more calls than about this is first cut down by extracts.
_MODEL_CALLS = 8
_SPARE_TOKENS = 30

log = structlog.get_logger()


class Summarizer:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.method = "model" if context.equipment.model else "extract"

    async def of_talk(self, entries: Sequence[Entry], tokens: int) -> str:
        lines = []
        for entry in entries:
            if entry.node.type == "summary":
                lines += [line.removeprefix("- ") for line in entry.text.splitlines() if line]
            else:
                text = " ".join(entry.text.replace("\n", " · ").split())
                lines.append(self._context.phrase(f"said_by.{entry.role}", text=text))
        return await self._summarize("summary_of_talk", lines, tokens)

    async def of_meeting(self, lines: Sequence[str], tokens: int) -> str:
        return await self._summarize("summary_of_meeting", lines, tokens)

    async def _summarize(self, prompt: str, lines: Sequence[str], tokens: int) -> str:
        if (model := self._context.equipment.model) and self.method == "model":
            try:
                if summary := await self._by_model(model, prompt, lines, tokens):
                    return summary
            except TallytreeError as failure:
                log.warning("the model could not summarise", reason=failure.reason)
            self.method = "extract"
        return "\n".join(f"- {line}" for line in await asyncio.to_thread(extract, lines, tokens))

    async def _by_model(
        self, model: ModelClient, prompt: str, lines: Sequence[str], tokens: int
    ) -> str:
        """Each part is read with the summary of those before it."""
        settings = self._context.settings
        carried = min(tokens, settings.model_input_tokens // 4)
        wording = await asyncio.to_thread(template, settings, prompt)
        language = self._context.phrase("language_name")
        task = wording.safe_substitute(words=carried // 2, language=language)
        room = settings.model_input_tokens - estimate_tokens(task) - carried - _SPARE_TOKENS
        if room < carried:
            return ""
        summary = ""
        for part in await asyncio.to_thread(lambda: list(_parts(lines, room))):
            text = f"{clipped(summary, carried)}\n\n{part}".strip()
            summary = await _reply(model, [Message("system", task), Message("user", text)])
            if not summary:
                break
        return clipped(summary, tokens)


def _parts(lines: Sequence[str], tokens: int) -> Iterator[str]:
    if sum(map(estimate_tokens, lines)) > tokens * _MODEL_CALLS:
        lines = extract(lines, tokens * _MODEL_CALLS)
    part: list[str] = []
    room = tokens
    for whole in lines:
        line = clipped(whole, tokens - 1)
        size = estimate_tokens(line) + 1
        if part and size > room:
            yield "\n".join(part)
            part, room = [], tokens
        part.append(line)
        room -= size
    yield "\n".join(part)


async def _reply(model: ModelClient, messages: Sequence[Message]) -> str:
    text = ""
    async with aclosing(model.stream(messages)) as pieces:
        async for piece in pieces:
            if isinstance(piece, Retraction):
                text = ""
            elif isinstance(piece, str):
                text += piece
    return text.strip()
