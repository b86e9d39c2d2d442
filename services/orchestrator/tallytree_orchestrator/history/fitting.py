"""Fits a long branch into a prompt, by a summary that later turns build on."""

from collections.abc import Sequence
from typing import Any

from tallytree_orchestrator.agent.state import Context
from tallytree_orchestrator.history.reading import Entry, History
from tallytree_orchestrator.history.summaries import Summarizer
from tallytree_runtime.model.messages import estimate_tokens

_ENTRY_TOKENS = 6
_LEAST_ROOM = 150
_LONGEST_SUMMARY = 600


def entries_for(history: History, room: int) -> list[Entry]:
    """The whole branch while that fits."""
    whole = history.entries
    return whole if history.is_whole and _size(whole) <= room else history.since_summary


async def summary_to_fit(history: History, room: int, context: Context) -> dict[str, Any]:
    """A summary node's data, or none if no summary is needed or would help.

    It and the latest messages take under two thirds of the room, so several turns pass before the
    next one.
    """
    entries = entries_for(history, room)
    if _size(entries) <= room or room < _LEAST_ROOM or history.is_unsure:
        return {}
    kept = 0
    while _size(entries[-kept - 1 :]) <= room // 3:
        kept += 1
    while kept and entries[-kept].role != "user":
        kept -= 1
    older = entries[: len(entries) - kept]
    last = older[-1].node
    context.attempt.narrate(context.phrase("summarizing"))
    summarizer = Summarizer(context)
    return history.fields_for(history.grounds_of(older)) | {
        "text": await summarizer.of_talk(older, min(room // 4, _LONGEST_SUMMARY)),
        "through_node_id": last.field("through_node_id") or last.node_id,
        "method": summarizer.method,
        "automatic": True,
    }


def _size(entries: Sequence[Entry]) -> int:
    return sum(estimate_tokens(entry.text) + _ENTRY_TOKENS for entry in entries)
