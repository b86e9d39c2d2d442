"""What the model is told, fitted to the configured number of input tokens."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import cache
from importlib import resources
from string import Template

from tallytree.errors import ResourceExhausted
from tallytree.sqlgen.v1 import sqlgen_pb2
from tallytree_orchestrator.agent.branch import Branch
from tallytree_runtime.model.messages import Message, Tool, estimate_tokens

_MESSAGE_OVERHEAD_TOKENS = 6
_LEAST_RESULT_TOKENS = 20


@cache
def load_prompt(name: str) -> Template:
    path = resources.files(__package__).joinpath("prompts", f"{name}.txt")
    return Template(path.read_text(encoding="utf-8").strip())


class Prompt:
    """The message is never cut. Then come facts, tools' results, and history from the newest."""

    def __init__(
        self,
        text: str,
        branch: Branch,
        facts: Mapping[str, str],
        planned: sqlgen_pb2.PlanResponse,
        tools: Sequence[Tool],
        budget: int,
    ) -> None:
        self._limit = budget
        self._budget = budget - sum(estimate_tokens(json.dumps(asdict(tool))) for tool in tools)
        self._history = _history(branch)
        self._turn = [Message("user", text)]
        source = load_prompt("source" if planned.source_id else "no_source")
        parts = [
            load_prompt("chat").substitute(),
            source.substitute(suggestions=_as_json(list(planned.suggestions))),
        ]
        room = (self._budget - _tokens(Message("system", "\n\n".join(parts)), *self._turn)) // 2
        kept = dict(facts)
        while kept and estimate_tokens(_facts(kept)) > room:
            kept.popitem()
        self.memory_ids = list(kept)
        self._system = Message("system", "\n\n".join([*parts, _facts(kept)] if kept else parts))

    def add_round(self, said: Message, results: Sequence[str]) -> None:
        self._turn.append(said)
        for call, result in zip(said.tool_calls, results, strict=True):
            self._turn.append(Message("tool", result, tool_call_id=call.id))

    def messages(self) -> list[Message]:
        turn = self._fit_turn(self._budget - _tokens(self._system))
        room = self._budget - _tokens(self._system, *turn)
        start = len(self._history)
        while start and (room := room - _tokens(self._history[start - 1])) >= 0:
            start -= 1
        history = self._history[start:]
        if history and history[0].role == "assistant":
            history = history[1:]
        return _alternating([self._system, *history, *turn])

    def _fit_turn(self, room: int) -> list[Message]:
        """Tools' results share the room that is left, and short ones leave theirs to the rest."""
        turn = list(self._turn)
        results = sorted((_tokens(m), i) for i, m in enumerate(turn) if m.role == "tool")
        room -= _tokens(*(message for message in turn if message.role != "tool"))
        if room < _LEAST_RESULT_TOKENS * len(results):
            raise ResourceExhausted(
                "PROMPT_TOO_LONG",
                f"This turn does not fit the model's {self._limit:,} input tokens. "
                "Shorten the message, or raise TALLYTREE_MODEL_INPUT_TOKENS.",
            )
        for done, (_, index) in enumerate(results):
            turn[index] = _clip(turn[index], room // (len(results) - done))
            room -= _tokens(turn[index])
        return turn


def _history(branch: Branch) -> list[Message]:
    messages = []
    for node in branch.nodes:
        if node.type == "user":
            messages.append(Message("user", node.field("text")))
        elif node.type in ("assistant", "question"):
            messages.append(Message("assistant", "\n".join([node.field("text"), *node.options])))
    return _alternating([message for message in messages if message.content])


def _alternating(messages: Sequence[Message]) -> list[Message]:
    """Join neighbours of one role, as a failed turn leaves them: some chat templates insist."""
    joined: list[Message] = []
    for message in messages:
        if joined and joined[-1].role == message.role != "tool":
            message = replace(message, content=f"{joined.pop().content}\n\n{message.content}")
        joined.append(message)
    return joined


def _facts(facts: Mapping[str, str]) -> str:
    return load_prompt("facts").substitute(facts=_as_json(list(facts.values())))


def _as_json(texts: Sequence[str]) -> str:
    return json.dumps(texts, ensure_ascii=False)


def _clip(message: Message, tokens: int) -> Message:
    text, mark = message.content, load_prompt("cut").substitute()
    while text and (size := _tokens(message)) > tokens:
        text = text[: len(text) * tokens // (size + 1)]
        message = replace(message, content=f"{text} {mark}")
    return message


def _tokens(*messages: Message) -> int:
    return sum(
        _MESSAGE_OVERHEAD_TOKENS
        + estimate_tokens(message.content)
        + sum(estimate_tokens(json.dumps(asdict(call))) for call in message.tool_calls)
        for message in messages
    )
