"""A write that is sent again with its `Idempotency-Key` happens once."""

import pytest

from tests.gateway.front_end import INVOKE, STREAM, ok, refusal
from tests.support.gateway import events_of

START_RUN = "/api/rpc/orchestrator/StartRun"


async def send(user, path, body, key="first"):
    return await user.http.post(path, json=body, headers=user.headers | {"Idempotency-Key": key})


async def count_runs(user):
    return len(ok(await user.post("/api/rpc/orchestrator/ListRuns", {}))["runs"])


@pytest.mark.parametrize("session_id", ["s1", None])
async def test_a_stream_is_replayed(ann, session_id):
    body = ann.body("orders by channel", session_id=session_id)
    first, again = [events_of((await send(ann, STREAM, body)).text) for _ in range(2)]

    assert again == first
    assert again[-1]["data"]["event_content"]["current_stage"] == "PREVIEWING"
    assert await count_runs(ann) == 1


@pytest.mark.parametrize(
    ("path", "body"),
    [
        (INVOKE, {"input_payload": {"text_content": "number of orders"}}),
        ("/api/chat", {"message": "number of orders"}),
        (START_RUN, {"text": "number of orders"}),
    ],
)
async def test_only_a_new_key_is_a_new_message(ann, path, body):
    for key in ("first", "first", "second"):
        ok(await send(ann, path, body, key))

    assert await count_runs(ann) == 2


async def test_an_approval_that_is_sent_twice_does_not_approve_the_next_thing(ann):
    await ann.invoke("number of orders", {"review": True})
    for _ in range(2):
        last = events_of((await send(ann, STREAM, ann.body("approve"))).text)[-1]["data"]
        assert last["event_content"]["current_stage"] == "CONFIRMING"

    assert (await ann.invoke("approve"))["current_stage"] == "PREVIEWING"


async def test_a_key_is_refused_where_it_cannot_hold(ann):
    ok(await send(ann, INVOKE, ann.body("number of orders")))

    for path in (INVOKE, STREAM):
        other = await send(ann, path, ann.body("orders by channel"))
        assert refusal(other) == (409, "REQUEST_ID_REUSED")
    two_ids = await send(ann, START_RUN, {"text": "hi", "request_id": "mine"}, "second")
    assert refusal(two_ids) == (400, "INVALID_REQUEST_ID")
    assert (await send(ann, START_RUN, {"text": "hi"}, "k" * 129)).status_code == 422
    assert await count_runs(ann) == 1


async def test_a_read_ignores_the_key(ann):
    assert ok(await send(ann, "/api/rpc/orchestrator/ListRuns", {}))["runs"] == []


async def test_openapi_names_the_header(site):
    paths = ok(await site.http.get("/openapi.json"))["paths"]
    for path in (INVOKE, STREAM, "/api/chat", "/api/rpc/{service}/{method}"):
        assert "Idempotency-Key" in [each["name"] for each in paths[path]["post"]["parameters"]]
