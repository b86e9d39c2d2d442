"""What the model is told, fitted to the configured number of input tokens."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import lru_cache
from typing import Any, TypeVar

from tallytree import tools as public
from tallytree.errors import ResourceExhausted
from tallytree_orchestrator.agent.chat.rounds import Round
from tallytree_orchestrator.agent.chat.wording import describe_tools, template
from tallytree_orchestrator.agent.state import TurnState
from tallytree_orchestrator.history.reading import Entry
from tallytree_orchestrator.tools.skills import find_skills
from tallytree_runtime.model.messages import Message, Tool, ToolCall, estimate_tokens
from tallytree_runtime.settings import Settings

_MESSAGE_OVERHEAD_TOKENS = 6
_LEAST_RESULT_TOKENS = 20
_SHORTENED_CHARACTERS = 120
# For text that every turn repeats. Users' own words are not kept here.
_tokens_of_fixed = lru_cache(maxsize=256)(estimate_tokens)

Item = TypeVar("Item")


class Prompt:
    """The message is never cut. Then come tools, skills, memories, results and history.

    Making one reads files, so do it in a thread.
    """

    def __init__(
        self,
        settings: Settings,
        text: str,
        state: TurnState,
        tool_names: Sequence[str],
        custom_tools: Mapping[str, public.Tool[Any]],
    ) -> None:
        def fill(name: str, **fields: str) -> str:
            return template(settings, name).safe_substitute(fields)

        self._limit = settings.model_input_tokens
        self._summary_form = template(settings, "chat_summary")
        self._message = Message("user", text)
        self._cut_mark = fill("chat_cut")
        source = "chat_source" if state["source_id"] else "chat_no_source"
        parts = [fill("chat"), fill(source, suggestions=_as_json(state["suggestions"]))]
        self.tools: list[Tool] = []

        def room() -> int:
            fixed = _tokens(Message("system", "\n\n".join(parts)), self._message)
            return self._limit - fixed - sum(map(_tool_tokens, self.tools))

        described = describe_tools(settings, tool_names, custom_tools)
        self.tools = _fitting(described, room() // 2, _tool_tokens)
        if any(tool.name == "load_skill" for tool in self.tools):
            skills = [f"- {s.name}: {s.description}\n" for s in find_skills(settings).values()]
            spare = room() // 4 - estimate_tokens(fill("chat_skills"))
            if listed := _fitting(skills, spare, estimate_tokens):
                parts.append(fill("chat_skills", skills="".join(listed).strip()))
        facts, spare = state["recalled"], room() // 2 - estimate_tokens(fill("chat_facts"))
        self.memory_ids = _fitting(
            list(facts), spare, lambda id_: estimate_tokens(_as_json([facts[id_]]))
        )
        if self.memory_ids:
            parts.append(fill("chat_facts", facts=_as_json([facts[i] for i in self.memory_ids])))
        heard, spare = state["heard"], room() // 3 - estimate_tokens(fill("chat_heard"))
        if ids := _fitting(list(heard), spare, lambda i: estimate_tokens(_as_json([heard[i][1]]))):
            parts.append(fill("chat_heard", lines=_as_json([heard[i][1] for i in ids])))
            self.memory_ids += ids
        self._system = Message("system", "\n\n".join(parts))
        self.room = room()

    def messages(self, earlier: Sequence[Entry], rounds: Sequence[Round]) -> list[Message]:
        """Where tools' results crowd the history, its oldest messages go, and its summary last."""
        turn = self._fit_rounds(rounds)
        room, summary = self.room - _tokens(*turn), []
        if earlier and earlier[0].node.type == "summary":
            text = self._summary_form.safe_substitute(summary=earlier[0].text)
            summary, earlier = _fitting([Message("user", text)], room, _tokens), earlier[1:]
        said = _alternating([Message(entry.role, entry.text) for entry in earlier])
        history = summary + _fitting(said[::-1], room - _tokens(*summary), _tokens)[::-1]
        if history and history[0].role == "assistant":
            history = history[1:]
        return _alternating([self._system, *history, self._message, *turn])

    def _fit_rounds(self, rounds: Sequence[Round]) -> list[Message]:
        """Tools' results share the room that is left, and short ones leave theirs to the rest."""
        turn = [message for each in rounds for message in _as_messages(each)]
        if _tokens(*(message for message in turn if message.role != "tool")) > self.room // 2:
            turn = [m if m.role == "tool" else self._shortened(m) for m in turn]
        results = sorted((_tokens(m), i) for i, m in enumerate(turn) if m.role == "tool")
        room = self.room - _tokens(*(message for message in turn if message.role != "tool"))
        least = _LEAST_RESULT_TOKENS + estimate_tokens(self._cut_mark)
        if room < least * len(results):
            if len(rounds) > 1:
                return self._fit_rounds(rounds[1:])
            raise ResourceExhausted(
                "PROMPT_TOO_LONG",
                f"This turn does not fit the model's {self._limit:,} input tokens. "
                "Shorten the message, or raise TALLYTREE_MODEL_INPUT_TOKENS.",
            )
        for done, (_, index) in enumerate(results):
            turn[index] = self._clipped(turn[index], room // (len(results) - done))
            room -= _tokens(turn[index])
        return turn

    def _shortened(self, said: Message) -> Message:
        """The model's own long words and arguments, such as a file's content, go first."""

        def short(value: Any) -> Any:
            text = value if isinstance(value, str) else _as_json(value)
            is_long = len(text) > _SHORTENED_CHARACTERS
            return f"{text[:_SHORTENED_CHARACTERS]} {self._cut_mark}" if is_long else value

        calls = tuple(
            replace(call, arguments={name: short(v) for name, v in call.arguments.items()})
            for call in said.tool_calls
        )
        return replace(said, content=short(said.content), tool_calls=calls)

    def _clipped(self, message: Message, tokens: int) -> Message:
        text = message.content
        while text and (size := _tokens(message)) > tokens:
            text = text[: len(text) * tokens // (size + 1)]
            message = replace(message, content=f"{text} {self._cut_mark}")
        return message


def _as_messages(each: Round) -> list[Message]:
    calls = tuple(ToolCall(call.id, call.name, call.arguments) for call in each.calls)
    results = (Message("tool", call.result or "", tool_call_id=call.id) for call in each.calls)
    return [Message("assistant", each.text, calls), *results]


def _alternating(messages: Sequence[Message]) -> list[Message]:
    """Join neighbours of one role, as a failed turn leaves them: some chat templates insist."""
    joined: list[Message] = []
    for message in messages:
        if joined and joined[-1].role == message.role != "tool":
            message = replace(message, content=f"{joined.pop().content}\n\n{message.content}")
        joined.append(message)
    return joined


def _fitting(items: Sequence[Item], room: int, size: Callable[[Item], int]) -> list[Item]:
    """As many as fit, from the first."""
    return [item for item in items if (room := room - size(item)) >= 0]


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _tool_tokens(tool: Tool) -> int:
    return _tokens_of_fixed(_as_json({"type": "function", "function": vars(tool)}))


def _tokens(*messages: Message) -> int:
    return sum(
        _MESSAGE_OVERHEAD_TOKENS
        + estimate_tokens(message.content)
        + sum(estimate_tokens(_as_json(asdict(call))) for call in message.tool_calls)
        for message in messages
    )
