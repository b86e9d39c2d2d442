import asyncio
import subprocess
import sys
from contextlib import aclosing

import pydantic
import pytest

from tallytree.errors import (
    DeadlineExceeded,
    FailedPrecondition,
    InvalidArgument,
    ResourceExhausted,
    Unavailable,
)
from tallytree_runtime.model.messages import Message, Retraction, Tool, ToolCall
from tests.support.errors import fails_with
from tests.support.scripted_model import Reply, Stall

HELLO = [Message("user", "Hello")]
SEARCH = Tool("search", "Finds things.", {"type": "object", "properties": {}})
KEY = "sk-made-up-for-this-test"


class Query(pydantic.BaseModel):
    sql: str


async def pieces(client, messages=HELLO, tools=()):
    return [piece async for piece in client.stream(messages, tools)]


def test_no_model_is_configured_by_openai_variables(connect, model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    assert connect() is None


@pytest.mark.parametrize(
    ("settings", "saying"),
    [
        ({"model": "m"}, "TALLYTREE_MODEL_URL is not"),
        ({"model_url": "http://localhost/v1"}, "TALLYTREE_MODEL is not"),
        ({"model": "m", "model_url": "localhost:11434"}, "TALLYTREE_MODEL_URL is not valid"),
        ({"model": "m", "model_url": "http://localhost:x"}, "TALLYTREE_MODEL_URL is not valid"),
        ({"model": "m", "model_url": f"http://a:{KEY}@localhost"}, "no password"),
        ({"model": "m", "model_url": "http://localhost", "model_api_key": "ключ"}, "API_KEY"),
    ],
)
def test_a_wrong_setting_is_named(connect, settings, saying):
    with fails_with(InvalidArgument, "INVALID_SETTING", saying) as caught:
        connect(**settings)
    assert KEY not in str(caught.value)


def test_connecting_loads_no_model_library():
    code = (
        "import sys; from tallytree_runtime.model.client import connect_model, Settings;"
        "assert connect_model(Settings(_env_file=None, model='m', model_url='http://localhost'));"
        "assert not {'openai', 'langchain_core'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


async def test_openai_variables_change_nothing_that_is_sent(model, connect, monkeypatch):
    for name in ("API_KEY", "ORG_ID", "PROJECT_ID", "ADMIN_KEY"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    for name in ("OPENAI_BASE_URL", "OPENAI_API_BASE", "OPENAI_PROXY", "HTTP_PROXY"):
        monkeypatch.setenv(name, f"{model.url}/elsewhere")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: ambient\nAuthorization: ambient")
    monkeypatch.setenv("LC_OUTPUT_VERSION", "responses/v1")
    model.add("One", "Two")
    assert await pieces(connect(model_url=model.url, model="a-codex")) == ["One"]
    assert await pieces(connect(**model.settings, model_api_key=KEY)) == ["Two"]
    keyless, keyed = (request.headers for request in model.requests)
    assert "ambient" not in f"{keyless} {keyed}"
    assert "authorization" not in keyless
    assert keyed["authorization"] == f"Bearer {KEY}"


async def test_text_arrives_before_the_reply_has_ended(model, client):
    stall = Stall()
    model.add(Reply("你好", stall, ", мир"))
    stream = client.stream(HELLO)
    assert await anext(stream) == "你好"
    stall.release()
    assert [piece async for piece in stream] == [", мир"]
    assert model.requests[0].body["max_tokens"] == 1024


async def test_tool_calls_and_their_results_make_the_round_trip(model, client):
    model.add(Reply("Looking.", tool_calls=[("search", {"text": "北京"}), ("search", "")]), "Done")
    text, first, second = await pieces(client, tools=[SEARCH])
    assert (text, first.name, first.arguments) == ("Looking.", "search", {"text": "北京"})
    assert second.arguments == {}
    history = [Message("assistant", text, (first,)), Message("tool", "3", tool_call_id=first.id)]
    await pieces(client, HELLO + history, [SEARCH])
    _, asked, answered = model.requests[1].messages
    assert asked["tool_calls"][0]["id"] == answered["tool_call_id"] == first.id
    assert model.requests[1].tools == ["search"]


@pytest.mark.parametrize(
    "reply",
    [
        Reply(tool_calls=[("search", '{"text": "a')]),
        Reply(tool_calls=[("search", "[1]")]),
        Reply(tool_calls=[("search", {})], finish="length"),
        Reply("<think>never ends"),
        Reply(finish="content_filter"),
        Reply(),
    ],
)
async def test_a_broken_reply_gives_nothing(model, client, reply):
    model.add(reply, reply)
    with fails_with(FailedPrecondition, "MODEL_OUTPUT_INVALID"):
        await anext(client.stream(HELLO, [SEARCH]))
    model.add(reply, reply)
    with fails_with(FailedPrecondition, "MODEL_OUTPUT_INVALID", '"another"'):
        await anext(client.stream(HELLO, [SEARCH], model="another"))


@pytest.mark.parametrize("reply", [Reply("It is 4", finish="length"), Reply("on and " * 10_000)])
async def test_prose_over_the_limit_is_not_passed_off_as_whole(model, client, reply):
    model.add(reply)
    with fails_with(FailedPrecondition, "MODEL_OUTPUT_INVALID", "TALLYTREE_MODEL_OUTPUT_TOKENS"):
        await pieces(client)


async def test_reasoning_is_not_streamed(model, client):
    model.add(Reply("<th", "ink>maybe 1</thi", "nk>\n\n", "It is", " 2"))
    assert await pieces(client) == ["It is", " 2"]


async def test_unopened_reasoning_is_retracted_once_and_then_held_back(model, client):
    model.add(*[Reply("maybe 1", "</think>", "2")] * 2)
    leaked, retraction, answer = await pieces(client)
    assert (leaked, type(retraction), answer) == ("maybe 1", Retraction, "2")
    assert await pieces(client) == ["2"]


@pytest.mark.parametrize(
    "reply",
    [
        Reply('<think>try {"sql":"SELECT 1"}</think>{"sql":"SELECT 2"}'),
        Reply('try {"sql":"SELECT 1"}</think>{"sql":"SELECT 2"}'),
        Reply("<thi", 'nk>try {"sql":"SELECT 1"}</th', 'ink>{"sql":"SELECT 2"}'),
        Reply('```json\n{"sql": "SELECT 2"}\n```'),
        Reply('Here is the {query}: {"sql": "SELECT 2"} Anything else?'),
    ],
)
async def test_a_value_is_found_behind_reasoning_fences_and_prose(model, client, reply):
    model.add(reply)
    assert await client.structured(HELLO, Query) == Query(sql="SELECT 2")


async def test_sql_in_a_value_is_kept_whole(model, client):
    sql = "WITH a AS (SELECT '}</think>'), b AS (SELECT '```') SELECT * FROM a, b"
    model.add({"sql": sql})
    assert (await client.structured(HELLO, Query)).sql == sql


@pytest.mark.parametrize(
    "reply",
    [
        Reply('{"sql":"SELECT * FROM t WHERE a=1', finish="length"),
        Reply('maybe {"sql":"SELECT 1"} or', finish="length"),
        Reply('<think>maybe {"sql":"SELECT 1"}'),
        Reply('{"first": {"sql":"SELECT 1"}, "sql": "SEL'),
        Reply(json={"query": "SELECT 1"}),
    ],
)
async def test_an_unusable_value_is_asked_for_once_more(model, client, reply):
    model.add(reply, {"sql": "SELECT 2"}, reply, reply)
    assert await client.structured(HELLO, Query) == Query(sql="SELECT 2")
    with fails_with(FailedPrecondition, "MODEL_OUTPUT_INVALID", "TALLYTREE_MODEL"):
        await client.structured(HELLO, Query)
    assert len(model.requests) == 4


async def test_a_stream_that_breaks_off_is_not_used(model, client):
    model.add(Reply('{"sql": "SELECT 1"}', finish=None))
    with fails_with(Unavailable, "MODEL_UNAVAILABLE", "broke off"):
        await client.structured(HELLO, Query)


async def test_without_response_format_the_schema_goes_in_the_prompt(model, client):
    refusal = Reply(status=400, error="response_format is not supported")
    model.add(refusal, refusal, {"sql": "a"}, {"sql": "b"})
    assert [(await client.structured(HELLO, Query)).sql for _ in "ab"] == ["a", "b"]
    formats = [request.body.get("response_format", {}).get("type") for request in model.requests]
    assert formats == ["json_schema", "json_object", None, None]
    assert all('"sql"' in r.text and "json" in r.text for r in model.requests[1:])


async def test_without_tools_the_reply_is_plain_text(model, client):
    model.add(Reply(status=400, error="this model does not support tools"), "Plain")
    call = ToolCall("1", "search", {})
    history = [Message("assistant", "", (call,)), Message("tool", "found 3", tool_call_id="1")]
    assert await pieces(client, HELLO + history, [SEARCH]) == ["Plain"]
    assert model.requests[1].tools == []
    assert [m["role"] for m in model.requests[1].messages] == ["user", "assistant", "user"]


async def test_a_tool_call_that_is_cut_short_is_asked_for_once_more(model, client):
    tools = [Tool("query", "Runs SQL.", {"type": "object"})]
    model.add(Reply(tool_calls=[("query", '{"sql":"SELECT * FROM t WHERE a=1')], finish="length"))
    model.add(Reply(tool_calls=[("query", {"sql": "SELECT 2"})]))

    (call,) = [piece async for piece in client.stream([Message("user", "Go.")], tools)]

    assert call.arguments == {"sql": "SELECT 2"}


async def test_one_tool_call_that_the_server_cannot_read_does_not_switch_tools_off(model, client):
    tools = [Tool("query", "Runs SQL.", {"type": "object"})]
    model.add(Reply(status=500, error="error parsing tool call"), "Plain.", "Again.")

    for _ in range(2):
        assert [piece async for piece in client.stream([Message("user", "Go.")], tools)]

    assert [request.tools for request in model.requests] == [["query"], [], ["query"]]


async def test_an_unexplained_400_does_not_switch_tools_off_for_good(model, client):
    model.add(Reply(status=400), "One", "Two")
    for _ in range(2):
        await pieces(client, tools=[SEARCH])
    assert [request.tools for request in model.requests] == [["search"], [], ["search"]]


async def test_options_that_reasoning_models_refuse_are_replaced(model, client):
    model.add(
        Reply(status=400, error="No 'max_tokens' here. Use 'max_completion_tokens'."),
        Reply(status=400, error="'temperature' can't be 0"),
        {"sql": "a"},
    )
    await client.structured(HELLO, Query)
    last = model.requests[-1]
    assert last.schema
    assert last.body["max_completion_tokens"] == 1024
    assert not {"max_tokens", "temperature"} & set(last.body)


async def test_a_busy_server_is_retried_a_few_times(model, client):
    model.add(Reply(status=429), Reply(status=503, headers={"Retry-After": "0"}), "Now")
    assert await pieces(client) == ["Now"]
    model.otherwise = Reply(status=429, headers={"Retry-After": "0"})
    with fails_with(Unavailable, "MODEL_UNAVAILABLE", "429"):
        await pieces(client)
    assert len(model.requests) == 3 + 4


@pytest.mark.parametrize(
    ("status", "setting"),
    [(401, "TALLYTREE_MODEL_API_KEY"), (404, r"\(TALLYTREE_MODEL\)"), (400, "TALLYTREE_MODEL")],
)
async def test_a_refusal_names_the_setting_and_not_the_key(model, connect, status, setting):
    model.otherwise = Reply(status=status, error=f"Bad request from {KEY}")
    with fails_with(FailedPrecondition, "MODEL_REFUSED", setting) as caught:
        await connect(**model.settings, model_api_key=KEY).structured(HELLO, Query)
    assert KEY not in repr(caught.value)


async def test_a_redirect_is_not_followed(model, client):
    model.add(Reply(status=307, headers={"Location": f"{model.url}/chat/completions"}), "Moved")
    with fails_with(FailedPrecondition, "MODEL_REFUSED", "TALLYTREE_MODEL_URL"):
        await pieces(client)


async def test_a_server_that_is_down_is_named(model, client):
    model.stop()
    with fails_with(Unavailable, "MODEL_UNAVAILABLE", "127.0.0.1.*TALLYTREE_MODEL_URL"):
        await pieces(client)


async def test_a_silent_server_times_out(model, connect):
    model.add(Reply("So far", Stall()))
    with fails_with(DeadlineExceeded, "MODEL_TIMED_OUT", "TALLYTREE_MODEL_TIMEOUT_SECONDS"):
        await pieces(connect(**model.settings, model_timeout_seconds=0.5))


async def test_a_prompt_that_the_server_refuses_as_too_long_is_not_retried(model, client):
    model.add(Reply(status=400, error="request exceeds the available context size"))
    with fails_with(ResourceExhausted, "PROMPT_TOO_LONG", "TALLYTREE_MODEL_INPUT_TOKENS"):
        await client.structured(HELLO, Query)
    assert len(model.requests) == 1


async def test_a_prompt_that_was_silently_cut_is_told_from_one_of_just_that_length(model, client):
    model.add(*(Reply(json={"sql": "a"}, input_tokens=n) for n in (4096, 4101, 4096, 4096)))
    assert await client.structured(HELLO, Query) == Query(sql="a")
    with fails_with(ResourceExhausted, "PROMPT_TOO_LONG"):
        await client.structured(HELLO, Query)


@pytest.mark.parametrize("ask", [pieces, lambda client: client.structured(HELLO, Query)])
async def test_cancelling_the_caller_closes_the_request(model, client, ask):
    stall = Stall()
    model.add(Reply("So far", stall))
    caller = asyncio.create_task(ask(client))
    await stall.reached()
    caller.cancel()
    await model.disconnected()
    with pytest.raises(asyncio.CancelledError):
        await caller


async def test_closing_a_stream_early_closes_the_request(model, client):
    model.add(Reply("So far", Stall()))
    async with aclosing(client.stream(HELLO)) as stream:
        assert await anext(stream) == "So far"
    await model.disconnected()
