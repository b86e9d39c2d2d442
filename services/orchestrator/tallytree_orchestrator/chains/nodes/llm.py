"""The node that asks the language model."""

import asyncio
from contextlib import aclosing
from typing import Any

import pydantic

from tallytree.errors import FailedPrecondition
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.chains.format.nodes import LlmNode
from tallytree_orchestrator.chains.nodes.interface import Call, Done
from tallytree_orchestrator.language.phrasebook import paragraphs
from tallytree_orchestrator.runs.attempt import Attempt
from tallytree_orchestrator.sandbox.outcome import as_json
from tallytree_runtime.model.client import ModelClient
from tallytree_runtime.model.json_output import Unreadable, read_value
from tallytree_runtime.model.messages import Message, Retraction

_RULES = {"text": "", "markdown": "Reply in Markdown.", "json": "Reply with one json object only."}
_BATCH_SECONDS = 0.03
_MOST_CHARACTERS = 1_000_000

_Object = pydantic.RootModel[dict[str, Any]]


async def llm(node: LlmNode, call: Call) -> Done:
    model = call.context.equipment.model
    with _Speech(node.id, call.context.attempt) as speech:
        if model:
            await _ask(model, node, call, speech)
        elif node.without_model is not None:
            speech.add(await call.text(node.without_model))
        else:
            raise FailedPrecondition(
                "MODEL_NOT_SET",
                "It needs a language model. Set TALLYTREE_MODEL_URL and TALLYTREE_MODEL, or give "
                "the node a without_model text.",
            )
    if node.output != "json":
        return Done({"text": speech.text.strip()})
    try:
        written: Any = as_json(read_value(speech.text, _Object).root, _MOST_CHARACTERS)
    except Unreadable:
        raise FailedPrecondition(
            "MODEL_OUTPUT_INVALID",
            "The reply is not a JSON object. Name its keys in the prompt, or allow retries.",
        ) from None
    return Done(written)


async def _ask(model: ModelClient, node: LlmNode, call: Call, speech: "_Speech") -> None:
    system = paragraphs(await call.text(node.system), _RULES[node.output])
    messages = [Message("system", system)] if system else []
    messages.append(Message("user", await call.text(node.prompt)))
    reply = model.stream(
        messages, model=node.model, temperature=node.temperature, output_tokens=node.max_tokens
    )
    async with aclosing(reply) as pieces:
        async for piece in pieces:
            if isinstance(piece, Retraction):
                speech.take_back()
            elif isinstance(piece, str):
                speech.add(piece)


class _Speech:
    """Tokens that arrive close together share an event."""

    def __init__(self, node: str, attempt: Attempt) -> None:
        self.text = ""
        self._node = node
        self._attempt = attempt
        self._sent = 0
        self._timer: asyncio.TimerHandle | None = None

    def add(self, text: str) -> None:
        self.text += text
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(_BATCH_SECONDS, self._send)

    def take_back(self) -> None:
        if self._sent:
            self._attempt.emit(pb.RunEvent(node_delta=pb.NodeDelta(node=self._node, replace=True)))
        self.text, self._sent = "", 0

    def _send(self) -> None:
        if self._timer:
            self._timer.cancel()
        unsent, self._sent, self._timer = self.text[self._sent :], len(self.text), None
        if unsent:
            self._attempt.emit(pb.RunEvent(node_delta=pb.NodeDelta(node=self._node, text=unsent)))

    def __enter__(self) -> "_Speech":
        return self

    def __exit__(self, *exception: object) -> None:
        self._send()
