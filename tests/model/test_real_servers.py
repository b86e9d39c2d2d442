"""The same promises on llama.cpp and on Ollama."""

from typing import Literal

import pydantic

from tallytree.errors import FailedPrecondition, ResourceExhausted
from tallytree.orchestrator.v1 import orchestrator_pb2
from tallytree_runtime.model.messages import Message, Tool, ToolCall
from tallytree_sqlgen.planning.by_model.form import Answer
from tests.support.errors import fails_with
from tests.support.hosting import hosted
from tests.support.llama import CONTEXT_TOKENS

QUESTION = "What is the capital of France?"


class Verdict(pydantic.BaseModel):
    mood: Literal["zog", "blip"]
    stars: int = pydantic.Field(ge=1, le=5)
    code: str = pydantic.Field(pattern=r"^Q\d{2}$")


async def test_a_reply_streams_in_several_pieces(real, connect):
    pieces = [piece async for piece in connect(**real).stream([Message("user", QUESTION)])]
    assert len(pieces) > 2
    assert "Paris" in "".join(pieces)


async def test_a_schema_is_enforced_that_the_prompt_never_mentions(real, connect):
    verdict = await connect(**real).structured([Message("user", "Rate my soup.")], Verdict)
    assert verdict.mood in ("zog", "blip")
    assert verdict.code.startswith("Q")


async def test_the_planners_form_is_enforced(real, connect):
    # Left alone the model fills every list, which takes minutes. These examples keep it short,
    # and only the server's grammar can keep it from copying their unknown kind.
    example = '{"kind":"greeting","missing":[],"components":[],"title":"","facts_used":[]}'
    hello = Message("user", "Hello")
    messages = [hello, Message("assistant", example)] * 3 + [hello]
    answer = await connect(**real, model_output_tokens=100).structured(messages, Answer)
    assert answer.model_fields_set == set(Answer.model_fields)


async def test_a_prompt_longer_than_the_context_is_refused(real, connect):
    with fails_with(ResourceExhausted, "PROMPT_TOO_LONG"):
        await anext(connect(**real).stream([Message("user", "word " * CONTEXT_TOKENS * 2)]))


async def test_a_reply_that_is_cut_short_is_never_completed(real, connect):
    client = connect(**real, model_output_tokens=4)
    with fails_with(FailedPrecondition, "MODEL_OUTPUT_INVALID"):
        await client.structured([Message("user", "Rate my soup.")], Verdict)
    with fails_with(FailedPrecondition, "MODEL_OUTPUT_INVALID"):
        _ = [piece async for piece in client.stream([Message("user", "Tell a long story.")])]


async def test_a_reasoning_tag_inside_a_value_is_only_text(real, connect):
    class Query(pydantic.BaseModel):
        sql: Literal["SELECT '</think>'"]

    query = await connect(**real).structured([Message("user", "Write SQL.")], Query)
    assert query.sql == "SELECT '</think>'"


async def test_a_model_without_tools_still_replies_in_plain_text(real, connect):
    tools = [Tool("atlas", "Looks a country up.", {"type": "object", "properties": {}})]
    messages = [
        Message("user", "Open the atlas."),
        Message("assistant", "", (ToolCall("call_1", "atlas", {}),)),
        Message("tool", '{"is_open":true}', tool_call_id="call_1"),
        Message("assistant", "It is open."),
        Message("user", QUESTION),
    ]
    pieces = [piece async for piece in connect(**real).stream(messages, tools)]
    assert "Paris" in "".join(pieces)


async def test_a_chat_turn_streams_through_ask(real, tmp_path):
    async with hosted(tmp_path, "orchestrator", "graphstore", "sqlgen", **real) as server:
        request = orchestrator_pb2.AskRequest(text=QUESTION)
        events = [event async for event in server.caller().orchestrator.Ask(request)]
    said = [event.content_delta.text for event in events if event.HasField("content_delta")]
    assert events[-1].complete.status == orchestrator_pb2.ANSWER_STATUS_ANSWERED, events[-1]
    assert "".join(said) == events[-1].complete.reply
    assert "Paris" in events[-1].complete.reply
