import asyncio
from contextlib import AsyncExitStack

import httpx

from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_gateway.shapes.frames import Framer
from tests.gateway.front_end import (
    BY_CHANNEL,
    CANCEL,
    SERVICES,
    STREAM,
    FrontEnd,
    blocks_of,
    ok,
    read_until,
    refusal,
)
from tests.support.gateway import events_of, gateway_before
from tests.support.scripted_model import Reply, Stall


def frames_of(events):
    """Checks what holds for every whole stream."""
    frames = [event["data"] for event in events]
    assert [frame["event_seq"] for frame in frames] == list(range(1, len(frames) + 1))
    assert [frame["is_final"] for frame in frames] == [False] * (len(frames) - 1) + [True]
    assert len({frame["stream_id"] for frame in frames}) == 1
    return frames


def contents(frames, kind):
    return [frame["event_content"] for frame in frames if frame["event_type"] == kind]


def reply_of(frames):
    return "".join(delta["text"] for delta in contents(frames, "content_delta"))


async def test_a_page_streams_in_the_agreed_frames(ann):
    frames = frames_of(await ann.stream("orders by channel", request_id="r1"))

    assert {(frame["request_id"], frame["session_id"]) for frame in frames} == {("r1", "s1")}
    assert all(frame["event_time"] > 10**12 for frame in frames)
    assert contents(frames, "context_snapshot")[0]["thread_id"] == "s1"
    assert all(
        c["text"] for kind in ("progress", "reasoning_delta") for c in contents(frames, kind)
    )
    data = {content["data_type"]: content for content in contents(frames, "data_content")}
    assert list(data) == ["sql_result", "preview_result", "page_schema", "save_result"]
    assert all(
        each.keys() == {"data_type", "data", "data_desc", "replace"} for each in data.values()
    )
    assert data["preview_result"]["data"]["rows"] == BY_CHANNEL
    assert data["save_result"]["data"]["page_id"] == data["page_schema"]["data"]["pageId"]
    [ending] = contents(frames, "complete")
    assert (ending["current_stage"], ending["reply_text"]) == ("PREVIEWING", reply_of(frames))


async def test_a_dropped_client_resumes_through_another_gateway(site, ann, model):
    model.add(Reply("So far", stall := Stall(), " and the rest."))
    async with gateway_before(site.services, SERVICES, http_keep_alive_seconds=0.05) as other:
        await other.http.get("/ready")
        async with other.http.stream("POST", STREAM, json=ann.body("tell me a joke")) as response:
            assert response.headers["content-type"].startswith("text/event-stream")
            # The model is held, so these left as they happened.
            seen = await read_until(blocks := blocks_of(response), "So far")
            seen += await read_until(blocks, ": keep-alive")
    stall.release()

    rest = await ann.stream("tell me a joke", after=seen[-1]["id"])
    assert reply_of(frames_of(seen + rest)).startswith("So far and the rest.")
    assert await ann.stream("tell me a joke", after=rest[-1]["id"]) == []
    assert len(ok(await ann.post("/api/rpc/orchestrator/ListRuns"))["runs"]) == 1


async def test_each_answer_to_a_pause_is_a_stream_of_its_own(ann):
    plan = await ann.stream("number of orders", {"review": True}, session_id=None)
    thread = plan[-1]["data"]["event_content"]["session_context"]
    sql = await ann.stream("approve", request_type="interaction", session_context=thread)
    page = await ann.stream("approve", request_type="interaction", session_context=thread)

    endings = [frames_of(events)[-1] for events in (plan, sql, page)]
    assert [e["event_type"] for e in endings] == ["input_required", "input_required", "complete"]
    assert endings[0]["event_content"]["approvals"][0]["action"] == "plan"
    assert len({ending["stream_id"] for ending in endings}) == 3
    # A late resume ends where its stream did, and finds the thread that the gateway chose.
    assert await ann.stream("", after=plan[1]["id"], session_id=None) == plan[2:]
    assert await ann.stream("", after=sql[0]["data"]["stream_id"], session_context=thread) == sql


async def test_cancelling_stops_the_model_and_ends_the_stream(ann, model):
    model.add(Reply("So far", Stall()))
    async with ann.http.stream("POST", STREAM, json=ann.body("tell me a joke")) as response:
        seen = await read_until(blocks := blocks_of(response), "So far")
        stream = {"stream_id": seen[0]["data"]["stream_id"]}
        assert refusal(await ann.http.post(CANCEL, json=stream)) == (404, "RUN_NOT_FOUND")
        assert ok(await ann.post(CANCEL, stream))["state"] == "CANCELLED"
        seen += await read_until(blocks, '"is_final":true')

    [error] = contents(frames_of(seen), "error")
    assert (error["reason"], bool(error["message"])) == ("RUN_CANCELLED", True)
    await model.disconnected()


async def test_a_stopping_gateway_ends_its_streams_with_a_frame_to_resume_from(site, ann, model):
    model.add(Reply("So far", stall := Stall(), " and the rest."))
    async with httpx.AsyncClient(timeout=120, trust_env=False) as http, AsyncExitStack() as running:
        stopping = gateway_before(site.services, SERVICES, shutdown_grace_seconds=0.05)
        url = (await running.enter_async_context(stopping)).url
        async with http.stream("POST", url + STREAM, json=ann.body("tell me a joke")) as response:
            seen = await read_until(blocks := blocks_of(response), "So far")
            (*more, last), _ = await asyncio.gather(
                read_until(blocks, '"is_final":true'), running.aclose()
            )
    stall.release()

    assert "id" not in last
    assert (
        last["data"]["event_content"].items() >= {"code": "UNAVAILABLE", "resumable": True}.items()
    )
    seen += more
    frames = frames_of(seen + await ann.stream("", after=seen[-1]["id"]))
    assert frames[-1]["event_type"] == "complete"


async def test_a_mirrored_stream_that_fails_on_the_way_ends_with_an_error_event(site, model):
    model.add(Reply("So far", stall := Stall()))
    async with httpx.AsyncClient(timeout=120, trust_env=False) as http, AsyncExitStack() as running:
        stopping = gateway_before(site.services, SERVICES, shutdown_grace_seconds=0.05)
        url = f"{(await running.enter_async_context(stopping)).url}/api/rpc/orchestrator/Ask"
        async with http.stream("POST", url, json={"text": "tell me a joke"}) as response:
            await read_until(blocks := blocks_of(response), "So far")
            events, _ = await asyncio.gather(read_until(blocks, "event: error"), running.aclose())
    stall.release()
    assert events[-1]["data"]["error"]["code"] == "UNAVAILABLE"


async def test_a_refused_stream_gets_a_status(ann):
    assert refusal(await ann.post(STREAM, ann.body(" "))) == (400, "EMPTY_MESSAGE")
    [first, *_] = await ann.stream("number of orders")
    stranger = FrontEnd(ann.http, f"{ann.user}2").body("")
    for after, expected in (
        ("7", (400, "INVALID_STREAM_ID")),
        (first["id"], (404, "RUN_NOT_FOUND")),
    ):
        response = await ann.http.post(STREAM, json=stranger, headers={"Last-Event-ID": after})
        assert refusal(response) == expected


async def test_a_chain_streams_and_its_two_approvals_are_answered_apart(ann):
    chain = """
    name: both
    nodes:
      - {id: start, type: start}
      - {id: a, type: approval, async: true, message: "A?"}
      - {id: b, type: approval, async: true, message: "B?"}
      - {id: done, type: end, message: agreed}
    edges: [{from: start, to: a}, {from: start, to: b}, {from: a, to: done}, {from: b, to: done}]
    """
    ok(await ann.post("/api/rpc/orchestrator/PutChain", {"text": chain}))
    frames = frames_of(await ann.stream("/run both"))
    assert "node_started" in {each["stage"] for each in contents(frames, "progress")}
    a, b = frames[-1]["event_content"]["approvals"]

    rest = frames_of(await ann.stream(f"approve {b['input_id']}", request_type="interaction"))
    assert rest[-1]["event_content"]["approvals"] == [a]
    assert (await ann.invoke("approve", request_type="interaction"))["reply_text"] == "agreed"


def test_a_chains_events_and_unknown_ones_are_progress_and_leave_no_gap():
    framer, run = Framer(None, "s1", "s1"), {"run_id": "a" * 32}
    events = [
        pb.RunEvent(**run, sequence=1, node_started=pb.ChainStep(node="poll")),
        pb.RunEvent(**run, sequence=2, node_delta=pb.NodeDelta(node="poll", text="a draft")),
        pb.RunEvent(**run, sequence=3),
        pb.RunEvent(**run, sequence=4, complete=pb.Answer(status=pb.ANSWER_STATUS_ANSWERED)),
    ]
    frames = frames_of(events_of(b"".join(map(framer.frame, events)).decode()))
    assert [(each["stage"], each["text"]) for each in contents(frames, "progress")] == [
        ("node_started", "poll"),
        ("node_delta", ""),
        ("unknown", ""),
    ]
