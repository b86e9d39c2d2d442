import asyncio

import pytest

from tallytree.common.v1.common_pb2 import Clock
from tallytree.errors import AlreadyExists, InvalidArgument, NotFound, OutOfRange, Unavailable
from tallytree.graphstore.v1.graphstore_pb2 import DeleteGraphRequest
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tests.orchestrator.people import AMBIGUOUS, Person, kinds
from tests.support.errors import fails_with
from tests.support.hosting import free_port
from tests.support.waiting import eventually

UNKNOWN = "0" * 32


@pytest.mark.parametrize(
    ("fields", "kind", "reason"),
    [
        ({"text": ""}, InvalidArgument, "EMPTY_MESSAGE"),
        ({"text": " \n\u200b\0"}, InvalidArgument, "EMPTY_MESSAGE"),
        ({"text": "x" * 8001}, InvalidArgument, "MESSAGE_TOO_LONG"),
        ({"clock": Clock(now="soon")}, InvalidArgument, "INVALID_CLOCK"),
        ({"clock": Clock(time_zone="Mars/Base")}, InvalidArgument, "INVALID_CLOCK"),
        ({"max_rows": -1}, InvalidArgument, "INVALID_MAX_ROWS"),
        ({"request_id": "x" * 129}, InvalidArgument, "INVALID_REQUEST_ID"),
        ({"conversation_id": UNKNOWN}, NotFound, "GRAPH_NOT_FOUND"),
        ({"parent_node_id": UNKNOWN}, NotFound, "NODE_NOT_FOUND"),
        ({"conversation_alias": "new", "parent_node_id": UNKNOWN}, NotFound, "NODE_NOT_FOUND"),
        ({"conversation_alias": "new", "source": "nowhere"}, NotFound, "SOURCE_NOT_FOUND"),
        (
            {"conversation_alias": "new", "conversation_id": UNKNOWN},
            InvalidArgument,
            "CONFLICTING_FIELDS",
        ),
        ({"parent_node_id": UNKNOWN, "from_start": True}, InvalidArgument, "CONFLICTING_FIELDS"),
    ],
)
async def test_a_bad_request_fails_the_call_and_stores_nothing(ann, fields, kind, reason):
    for call in (ann.ask, ann.invoke, ann.start):
        with fails_with(kind, reason):
            await call(**{"text": "orders by channel"} | fields)

    assert await ann.runs() == await ann.graphs() == []


async def test_with_graphstore_down_no_run_starts(another):
    async with another(graphstore_address=f"127.0.0.1:{free_port()}") as ann:
        with fails_with(Unavailable, "SERVICE_UNAVAILABLE", "graphstore"):
            await ann.ask("orders by channel")
        assert await ann.runs() == []


async def test_another_user_can_reach_nothing_of_a_run(ann, server, user):
    run = await ann.invoke(**AMBIGUOUS, request_id="same", conversation_alias="mine")
    other = Person(server, f"{user}2")

    for call in (other.get, other.watch, other.cancel, lambda id_: other.respond(id_, "1")):
        for run_id in (run.run_id, UNKNOWN, ""):
            with fails_with(NotFound, "RUN_NOT_FOUND"):
                await call(run_id)
    with fails_with(NotFound, "GRAPH_NOT_FOUND"):
        await other.ask("1", conversation_id=run.conversation_id)
    assert await other.runs() == []
    own = await other.invoke("hello", request_id="same", conversation_alias="mine")
    assert own.conversation_id != run.conversation_id
    assert await ann.get(run.run_id) == run


async def test_a_repeated_request_replays_the_first_run(ann):
    events = await ann.ask("orders by channel", request_id="once")

    assert await ann.ask("orders by channel", request_id="once") == events
    assert (await ann.invoke("orders by channel", request_id="once")).run_id == events[0].run_id
    with fails_with(AlreadyExists, "REQUEST_ID_REUSED"):
        await ann.ask("orders by status", request_id="once")
    assert len(await ann.runs()) == 1


async def test_a_repeat_is_no_answer_to_its_own_question_and_is_never_refused(ann, server, user):
    conversation_id = (await ann.invoke("hello")).conversation_id
    again = AMBIGUOUS | {"conversation_id": conversation_id, "request_id": "once"}
    run = await ann.invoke(**again)

    assert await ann.invoke(**again) == run
    assert await ann.line(conversation_id) == ["user", "assistant", "user", "question"]
    await server.caller(user).graphstore.DeleteGraph(DeleteGraphRequest(graph_id=conversation_id))
    assert (await ann.invoke(**again)).run_id == run.run_id


@pytest.mark.parametrize("place", [{}, {"conversation_alias": "daily"}])
async def test_simultaneous_repeats_make_one_run(ann, place):
    runs = await asyncio.gather(
        *(ann.invoke("hello", request_id="once", **place) for _ in range(8))
    )

    assert len({run.run_id for run in runs}) == len(await ann.graphs()) == 1
    assert await ann.line(runs[0].conversation_id) == ["user", "assistant"]


async def test_a_run_is_replayed_from_any_sequence(ann):
    started = await ann.start("orders by channel")
    assert (await ann.nodes(started.conversation_id))[0]["id"] == started.message_node_id
    events = await ann.watch(started.run_id, started.last_sequence)

    assert (await ann.get(started.run_id)).last_sequence == len(events)
    for after in range(len(events) + 2):
        assert await ann.watch(started.run_id, after) == events[after:]
    with fails_with(InvalidArgument, "INVALID_SEQUENCE"):
        await ann.watch(started.run_id, -1)


async def test_events_expire_and_the_answer_stays_without_rows(another):
    async with another(event_retention_seconds=3) as ann:
        run = await ann.invoke("orders by channel")

        async def rows_are_gone():
            return not (await ann.get(run.run_id)).answer.results[0].rows

        await eventually(rows_are_gone)
        with fails_with(OutOfRange, "EVENTS_EXPIRED"):
            await ann.watch(run.run_id)
        assert await ann.watch(run.run_id, run.last_sequence) == []
        answer = (await ann.get(run.run_id)).answer
        assert (answer.reply, answer.results[0].truncated) == (run.answer.reply, True)


async def test_runs_are_listed_newest_first_in_pages_and_by_filter(ann):
    first = await ann.invoke("hello")
    second = await ann.invoke("thanks", conversation_id=first.conversation_id)
    waiting = await ann.invoke(**AMBIGUOUS)

    page = await ann.rpc.ListRuns(pb.ListRunsRequest(page_size=2))
    listed = [*page.runs, *await ann.runs(page_token=page.next_page_token)]
    assert [run.run_id for run in listed] == [waiting.run_id, second.run_id, first.run_id]
    assert not any(run.HasField("answer") for run in listed)
    assert await ann.runs(conversation_id=first.conversation_id) == listed[1:]
    assert await ann.runs(state=pb.RUN_STATE_AWAITING_INPUT) == listed[:1]
    with fails_with(InvalidArgument, "INVALID_STATE"):
        await ann.runs(state=99)
    with fails_with(InvalidArgument, "INVALID_PAGE_TOKEN"):
        await ann.runs(page_token="next")


async def test_a_failure_is_an_error_node_and_the_conversation_goes_on(ann, another):
    async with another(sqlgen_address=f"127.0.0.1:{free_port()}") as cut_off:
        events = await cut_off.ask("orders by channel")
        assert (await cut_off.get(events[0].run_id)).state == pb.RUN_STATE_FAILED

    failed = events[-1].error
    assert kinds(events)[-1] == "error"
    assert (failed.problem.code, failed.problem.reason) == ("UNAVAILABLE", "SERVICE_UNAVAILABLE")
    assert (await ann.answer("orders by channel", conversation_id=failed.conversation_id)).page_id
    assert await ann.line(failed.conversation_id) == ["user", "error", "user", "assistant"]
    node = (await ann.nodes(failed.conversation_id))[1]
    assert (node["id"], node["status"], node["text"]) == (failed.node_id, "failed", failed.reply)
