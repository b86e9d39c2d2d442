"""The node that asks the language model."""

from contextlib import aclosing
from typing import Any

import pydantic

from tallytree.errors import FailedPrecondition
from tallytree_orchestrator.chains.format.nodes import LlmNode
from tallytree_orchestrator.chains.nodes.interface import Call, Done
from tallytree_orchestrator.language.phrasebook import paragraphs
from tallytree_orchestrator.sandbox.outcome import as_json
from tallytree_runtime.model.client import ModelClient
from tallytree_runtime.model.json_output import Unreadable, read_value
from tallytree_runtime.model.messages import Message, Retraction

_RULES = {"text": "", "markdown": "Reply in Markdown.", "json": "Reply with one json object only."}
_MOST_CHARACTERS = 1_000_000

_Object = pydantic.RootModel[dict[str, Any]]


async def llm(node: LlmNode, call: Call) -> Done:
    model = call.context.equipment.model
    if model:
        text = await _ask(model, node, call)
    elif node.without_model is not None:
        text = await call.text(node.without_model)
        call.announcer.say(node.id, text)
    else:
        raise FailedPrecondition(
            "MODEL_NOT_SET",
            "It needs a language model. Set TALLYTREE_MODEL_URL and TALLYTREE_MODEL, or give "
            "the node a without_model text.",
        )
    if node.output != "json":
        return Done({"text": text.strip()})
    try:
        written: Any = as_json(read_value(text, _Object).root, _MOST_CHARACTERS)
    except Unreadable:
        raise FailedPrecondition(
            "MODEL_OUTPUT_INVALID",
            "The reply is not a JSON object. Name its keys in the prompt, or allow retries.",
        ) from None
    return Done(written)


async def _ask(model: ModelClient, node: LlmNode, call: Call) -> str:
    system = paragraphs(await call.text(node.system), _RULES[node.output])
    messages = [Message("system", system)] if system else []
    messages.append(Message("user", await call.text(node.prompt)))
    reply = model.stream(
        messages, model=node.model, temperature=node.temperature, output_tokens=node.max_tokens
    )
    text = ""
    async with aclosing(reply) as pieces:
        async for piece in pieces:
            if isinstance(piece, str):
                takes_back = isinstance(piece, Retraction)
                text = "" if takes_back else text + piece
                call.announcer.say(node.id, piece, replace=takes_back)
    return text
