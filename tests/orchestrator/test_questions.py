import asyncio

import pytest

from tallytree.errors import AlreadyExists, FailedPrecondition, InvalidArgument
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.language.options import pick_option
from tests.orchestrator.people import AMBIGUOUS, checkpointed_runs, kinds, prose, rows_of
from tests.support.errors import fails_with

BY_DELIVERY = [("Cork", 4), ("Lima", 2)]
BY_BILLING = [("Cork", 2), ("Oslo", 4)]
ANSWERED_LINE = ["user", "question", "user", "assistant"]


async def test_an_ambiguous_request_waits_and_resumes_with_the_response(ann):
    asking = await ann.ask(**AMBIGUOUS)
    run_id, asked = asking[0].run_id, asking[-1].input_required
    (pending,) = asked.pending_inputs
    assert asked.status == pb.ANSWER_STATUS_ASKED
    assert prose(asking) == asked.reply
    node = (await ann.nodes(asked.conversation_id))[-1]
    assert (node["id"], node["input_id"]) == (asked.node_id, pending.input_id)
    assert node["options"] == pending.question.options
    assert (await ann.get(run_id)).state == pb.RUN_STATE_AWAITING_INPUT

    resumed = await ann.respond(run_id, "delivery", input_id=pending.input_id)
    rest = await ann.watch(run_id, resumed.last_sequence)

    assert prose(rest) == rest[-1].complete.reply
    assert sorted(rows_of((await ann.get(run_id)).answer)) == BY_DELIVERY
    assert await ann.watch(run_id) == asking + rest
    assert await ann.line(asked.conversation_id) == ANSWERED_LINE


async def test_a_message_that_picks_an_option_resumes_the_run_once(ann):
    waiting = await ann.invoke(**AMBIGUOUS)
    pick = {"conversation_id": waiting.conversation_id, "request_id": "pick"}

    events, repeat = await asyncio.gather(ann.ask("billing", **pick), ann.ask("billing", **pick))

    assert events == repeat
    assert (events[0].run_id, events[0].sequence) == (waiting.run_id, waiting.last_sequence + 1)
    assert events[0].context_snapshot.parent_node_id == waiting.answer.node_id
    assert sorted(rows_of((await ann.get(waiting.run_id)).answer)) == BY_BILLING
    assert await ann.line(waiting.conversation_id) == ANSWERED_LINE


async def test_a_bad_response_leaves_the_run_waiting(ann):
    run = await ann.invoke(**AMBIGUOUS)

    for text in ("0", "3", "city", "the moon"):
        with fails_with(InvalidArgument, "UNKNOWN_OPTION"):
            await ann.respond(run.run_id, text)
    with fails_with(InvalidArgument, "EMPTY_MESSAGE"):
        await ann.respond(run.run_id, "")
    with fails_with(FailedPrecondition, "INPUT_NOT_PENDING"):
        await ann.respond(run.run_id, "1", input_id="0" * 32)
    assert await ann.get(run.run_id) == run


async def test_the_first_response_wins(ann):
    run = await ann.invoke(**AMBIGUOUS)

    outcomes = await asyncio.gather(
        *(ann.respond(run.run_id, text) for text in "121212"), return_exceptions=True
    )

    refusals = [outcome.reason for outcome in outcomes if isinstance(outcome, FailedPrecondition)]
    assert refusals == ["INPUT_NOT_PENDING"] * 5
    assert kinds(await ann.watch(run.run_id)).count("complete") == 1
    assert await ann.line(run.conversation_id) == ANSWERED_LINE


async def test_a_repeated_response_returns_the_first_result(ann):
    run = await ann.invoke(**AMBIGUOUS)
    first = await ann.respond(run.run_id, "1", request_id="once")
    await ann.finished(run.run_id)

    repeat = await ann.respond(run.run_id, "1", request_id="once")

    assert (repeat.state, repeat.last_sequence) == (first.state, first.last_sequence)
    with fails_with(AlreadyExists, "REQUEST_ID_REUSED"):
        await ann.respond(run.run_id, "2", request_id="once")


async def test_any_other_message_cancels_the_waiting_run(ann):
    waiting = await ann.invoke(**AMBIGUOUS)

    other = await ann.invoke("how many orders", conversation_id=waiting.conversation_id)

    assert rows_of(other.answer) == [(6,)]
    assert (await ann.get(waiting.run_id)).state == pb.RUN_STATE_CANCELLED
    assert await ann.line(waiting.conversation_id) == ANSWERED_LINE


async def test_going_back_to_a_question_takes_its_other_option(ann):
    asked = await ann.answer(**AMBIGUOUS)
    here = {"conversation_id": asked.conversation_id, "parent_node_id": asked.node_id}

    assert sorted(rows_of(await ann.answer("billing", **here))) == BY_BILLING
    assert sorted(rows_of(await ann.answer("delivery", **here))) == BY_DELIVERY


async def test_cancelling_a_waiting_run_closes_its_question(ann):
    waiting = await ann.invoke(**AMBIGUOUS)

    cancelled = await ann.cancel(waiting.run_id)

    assert cancelled.state == pb.RUN_STATE_CANCELLED
    assert await ann.cancel(waiting.run_id) == cancelled
    assert await ann.line(waiting.conversation_id) == ["user", "question", "error"]
    with fails_with(FailedPrecondition, "INPUT_NOT_PENDING"):
        await ann.respond(waiting.run_id, "1")


async def test_a_question_survives_a_restart_and_its_checkpoint_goes_at_the_end(another, tmp_path):
    async with another() as ann:
        waiting = await ann.invoke(**AMBIGUOUS)
        await ann.invoke("orders by channel")
    assert checkpointed_runs(tmp_path / "home") == {waiting.run_id}

    async with another() as ann:
        run = await ann.invoke("delivery", conversation_id=waiting.conversation_id)

    assert (run.run_id, sorted(rows_of(run.answer))) == (waiting.run_id, BY_DELIVERY)
    assert checkpointed_runs(tmp_path / "home") == set()


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("2", ["billing city", "delivery city"], 1),
        ("option 1.", ["billing city", "delivery city"], 0),
        ("The DELIVERY city, please", ["billing city", "delivery city"], 1),
        ("not billing", ["billing city", "delivery city"], None),
        ("-1", ["billing city", "delivery city"], None),
        ("the", ["the first", "second"], None),
        ("city", ["city", "delivery city"], 0),
        ("2024", ["2023", "2024"], 1),
        ("the second one", ["billing city", "delivery city"], 1),
        ("第一个", ["账单城市", "收货城市"], 0),
        ("второй вариант", ["город оплаты", "город доставки"], 1),
        ("third", ["billing city", "delivery city"], None),
        ("收货", ["账单城市", "收货城市"], 1),
    ],
)
def test_an_option_is_picked_only_when_no_other_fits(text, options, expected):
    assert pick_option(text, options) == expected
