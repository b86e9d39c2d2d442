"""Against a real llama.cpp server."""

from typing import Literal

import pydantic

from tallytree.errors import ResourceExhausted
from tallytree.orchestrator.v1 import orchestrator_pb2
from tallytree_runtime.model.messages import Message
from tallytree_sqlgen.planning.by_model.form import Answer
from tests.support.errors import fails_with
from tests.support.hosting import hosted
from tests.support.llama import CONTEXT_TOKENS

QUESTION = "What is the capital of France?"


class Verdict(pydantic.BaseModel):
    mood: Literal["zog", "blip"]
    stars: int = pydantic.Field(ge=1, le=5)
    code: str = pydantic.Field(pattern=r"^Q\d{2}$")


async def test_a_reply_streams_in_several_pieces(llama, connect):
    pieces = [piece async for piece in connect(**llama).stream([Message("user", QUESTION)])]
    assert len(pieces) > 2
    assert "Paris" in "".join(pieces)


async def test_a_schema_is_enforced_that_the_prompt_never_mentions(llama, connect):
    verdict = await connect(**llama).structured([Message("user", "Rate my soup.")], Verdict)
    assert verdict.mood in ("zog", "blip")
    assert verdict.code.startswith("Q")


async def test_the_planners_form_is_enforced(llama, connect):
    # Left alone the model fills every list, which takes minutes. These examples keep it short,
    # and only the server's grammar can keep it from copying their unknown kind.
    example = '{"kind":"greeting","missing":[],"components":[],"title":"","facts_used":[]}'
    hello = Message("user", "Hello")
    messages = [hello, Message("assistant", example)] * 3 + [hello]
    answer = await connect(**llama, model_output_tokens=100).structured(messages, Answer)
    assert answer.model_fields_set == set(Answer.model_fields)


async def test_a_prompt_longer_than_the_context_is_refused(llama, connect):
    with fails_with(ResourceExhausted, "PROMPT_TOO_LONG"):
        await anext(connect(**llama).stream([Message("user", "word " * CONTEXT_TOKENS * 2)]))


async def test_a_chat_turn_streams_through_ask(llama, tmp_path):
    async with hosted(tmp_path, "orchestrator", "graphstore", "sqlgen", **llama) as server:
        request = orchestrator_pb2.AskRequest(text=QUESTION)
        events = [event async for event in server.caller().orchestrator.Ask(request)]
    said = [event.content_delta.text for event in events if event.HasField("content_delta")]
    assert events[-1].complete.status == orchestrator_pb2.ANSWER_STATUS_ANSWERED, events[-1]
    assert "".join(said) == events[-1].complete.reply
    assert "Paris" in events[-1].complete.reply
