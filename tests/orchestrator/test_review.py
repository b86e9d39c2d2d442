"""Approvals of a plan and of its SQL."""

import asyncio
import json

import pytest

from tallytree.errors import FailedPrecondition, InvalidArgument, NotFound
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree.sqlgen.v1 import sqlgen_pb2
from tallytree_orchestrator.approvals.decisions import read_decision
from tests.orchestrator.people import AMBIGUOUS, Person, arguments_of, kinds, prose, rows_of
from tests.support.errors import fails_with
from tests.support.shop import make_database, reference_rows

BY_CHANNEL = "number of orders by channel"
COUNTS = [("online", 3), ("retail", 4), ("wholesale", 1)]
REVIEWED_LINE = ["user", "approval", "decision", "approval", "decision", "assistant"]


def actions(run):
    return [pending.approval.action for pending in run.answer.pending_inputs]


def editing(**arguments):
    return f"edit {json.dumps({'args': arguments})}"


async def pages(person):
    return (await person.peers.sqlgen.ListPages(sqlgen_pb2.ListPagesRequest())).pages


async def at_the_sql(person, text=BY_CHANNEL):
    return await person.decide(await person.invoke(text, review=True), approve={})


async def test_review_pauses_for_the_plan_and_the_sql_and_nothing_runs_before(ann):
    run = await ann.invoke(BY_CHANNEL, review=True)
    assert (run.state, actions(run)) == (pb.RUN_STATE_AWAITING_INPUT, ["plan"])
    assert prose(await ann.watch(run.run_id)) == run.answer.reply

    run = await ann.decide(run, approve={})
    shown = arguments_of(run)["sql"]
    assert actions(run) == ["sql"]
    assert "data_content" not in kinds(await ann.watch(run.run_id))
    assert not await pages(ann)

    run = await ann.decide(run, "approve")
    assert (sorted(rows_of(run.answer)), run.answer.results[0].sql) == (COUNTS, shown)
    assert await ann.line(run.conversation_id) == REVIEWED_LINE


async def test_edited_sql_passes_the_guard_and_is_what_runs_and_is_saved(ann, shop):
    waiting = await at_the_sql(ann)
    inflated = "SELECT SUM(o.total) FROM orders o JOIN order_lines l ON l.order_id = o.id"
    for text, reason in (
        (editing(sql="SELECT 1; DROP TABLE orders"), "SQL_REFUSED"),
        (editing(sql=inflated), "DOUBLE_COUNTING"),
        (editing(query="SELECT 1"), "INVALID_EDIT"),
        (editing(sql=None), "INVALID_EDIT"),
        ("edit {sql", "INVALID_EDIT"),
        ("approve if it is right", "UNKNOWN_DECISION"),
        ("perhaps", "UNKNOWN_DECISION"),
    ):
        with fails_with(InvalidArgument, reason):
            await ann.decide(waiting, text)
    assert await ann.get(waiting.run_id) == waiting

    sql = "SELECT status, SUM(total) AS total FROM orders GROUP BY status ORDER BY status"
    run = await ann.decide(waiting, edit={"arguments_json": json.dumps({"sql": sql})})

    assert rows_of(run.answer) == reference_rows(shop, sql)
    request = sqlgen_pb2.GetPageRequest(page_id=run.answer.page_id)
    page = (await ann.peers.sqlgen.GetPage(request)).page
    assert reference_rows(shop, page.artifacts[0].sql) == reference_rows(shop, sql)
    assert page.title.endswith("(edited)")
    assert page.artifacts[0].component.reading == "SQL edited by you."
    decision = (await ann.nodes(run.conversation_id))[-2]
    assert (decision["verdict"], decision["arguments"]) == ("edited", {"sql": sql})


async def test_an_edited_plan_is_checked_and_its_sql_is_still_shown(ann):
    run = await ann.invoke(BY_CHANNEL, review=True)
    (component,) = arguments_of(run)["components"]
    for wrong in ({"plan": {"nonsense": 1}}, {"id": "c9"}, {"chart": "sunburst"}):
        with pytest.raises(InvalidArgument):
            await ann.decide(run, editing(components=[component | wrong]))

    run = await ann.decide(run, editing(title="Channels", chart="pie"))
    assert actions(run) == ["sql"]
    answer = (await ann.decide(run, "approve")).answer

    assert json.loads(answer.page_json)["pageTitle"] == "Channels"
    assert (answer.results[0].chart, sorted(rows_of(answer))) == ("pie", COUNTS)


async def test_sql_is_shown_for_approval_without_being_run(ann):
    # This passes every check, and fails as soon as it runs.
    overflow = "SELECT ABS(-9223372036854775807 - id) AS n FROM orders WHERE id = 1"

    run = await ann.decide(await ann.invoke(BY_CHANNEL, review=True), editing(sql=overflow))

    assert actions(run) == ["sql"]
    assert (await ann.decide(run, "approve")).state == pb.RUN_STATE_FAILED


async def test_sql_that_changed_during_the_pause_is_shown_again(ann, server, tmp_path):
    def store_times_as(kind, *values):
        rows = ", ".join(f"({value!r})" for value in values)
        return make_database(
            tmp_path / "own.sqlite",
            f"DROP TABLE IF EXISTS visits; CREATE TABLE visits (created_at {kind}); "
            f"INSERT INTO visits VALUES {rows}",
        )

    location = str(store_times_as("DATETIME", "2024-03-01 10:00:00", "2024-03-02 10:00:00"))
    sqlgen = server.caller(ann.user, operator=True).sqlgen
    await sqlgen.AddSource(sqlgen_pb2.AddSourceRequest(location=location))
    run = await ann.decide(await ann.invoke("visits by month", source="own", review=True), "yes")

    store_times_as("INTEGER", 1709287200, 1709373600)
    again = await ann.decide(run, "approve")

    assert arguments_of(again) != arguments_of(run)
    assert rows_of((await ann.decide(again, "approve")).answer) == [("2024-03", 2)]


async def test_a_rejection_without_a_reason_stops_and_nothing_runs(ann):
    run = await ann.decide(await at_the_sql(ann), reject={})

    assert (run.answer.status, run.answer.problem.reason) == (pb.ANSWER_STATUS_DECLINED, "REJECTED")
    assert "data_content" not in kinds(await ann.watch(run.run_id))
    assert not await pages(ann)


async def test_a_rejection_with_a_reason_is_planned_again_and_shown_again(ann):
    run = await ann.decide(await at_the_sql(ann), "reject only retail")

    assert actions(run) == ["plan"]
    assert "retail" in run.answer.reply
    run = await ann.decide(await ann.decide(run, "approve"), "approve")
    assert rows_of(run.answer) == [("retail", 4)]


async def test_a_reason_that_cannot_be_acted_on_runs_nothing(ann):
    run = await ann.decide(await at_the_sql(ann), reject={"reason": "zorp the frobnicator"})

    assert run.answer.status == pb.ANSWER_STATUS_DECLINED
    assert not await pages(ann)


async def test_a_question_and_then_approvals_are_answered_in_the_conversation(ann):
    run = await ann.invoke(**AMBIGUOUS, review=True)
    here = {"conversation_id": run.conversation_id}

    for text in ("delivery", "да", "批准"):
        assert run.state == pb.RUN_STATE_AWAITING_INPUT
        run = await ann.invoke(text, **here)

    assert sorted(rows_of(run.answer)) == [("Cork", 4), ("Lima", 2)]
    assert await ann.line(run.conversation_id) == ["user", "question", *REVIEWED_LINE]
    assert (await ann.answer("approve", **here)).problem.reason == "NOTHING_TO_APPROVE"


async def test_a_repeated_approval_never_reaches_the_next_one(ann):
    run = await ann.invoke(BY_CHANNEL, review=True)
    here = {"conversation_id": run.conversation_id, "parent_node_id": run.answer.node_id}

    twice = (ann.invoke("approve", **here) for _ in range(2))
    outcomes = await asyncio.gather(*twice, return_exceptions=True)

    assert [o.reason for o in outcomes if isinstance(o, Exception)] == ["INPUT_NOT_PENDING"]
    with fails_with(FailedPrecondition, "INPUT_NOT_PENDING"):
        await ann.invoke("approve", **here)
    await ann.invoke("how many orders", **here)
    assert actions(await ann.get(run.run_id)) == ["sql"]


async def test_another_message_or_a_cancel_withdraws_an_approval(ann):
    first, second = await at_the_sql(ann), await at_the_sql(ann)

    await ann.invoke("thanks", conversation_id=first.conversation_id)
    await ann.cancel(second.run_id)

    assert (await ann.get(first.run_id)).state == pb.RUN_STATE_CANCELLED
    assert await ann.line(second.conversation_id) == [*REVIEWED_LINE[:4], "error"]
    assert not await pages(ann)


async def test_only_its_owner_answers_an_approval(ann, server):
    run = await ann.invoke(BY_CHANNEL, review=True)

    for response in ("approve", "reject", editing(title="Mine")):
        with fails_with(NotFound, "RUN_NOT_FOUND"):
            await Person(server, "ben").decide(run, response)
    assert await ann.get(run.run_id) == run


async def test_the_policy_pauses_without_review_and_the_pause_survives_a_restart(another):
    async with another(approve="sql") as ann:
        run = await ann.invoke(BY_CHANNEL)
        assert actions(run) == ["sql"]
    async with another() as ann:
        run = await ann.decide(run, editing(sql="SELECT COUNT(*) AS n FROM payments"))
    assert rows_of(run.answer) == [(6,)]


@pytest.mark.parametrize("policy", ["writefile", "none,sql", ","])
async def test_a_mistyped_policy_stops_the_start(another, policy):
    with fails_with(InvalidArgument, "INVALID_SETTING"):
        async with another(approve=policy):
            pass


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Approve.", ("approved", "")),
        ("yes please", ("approved", "")),
        ("好的", ("approved", "")),
        ("Одобряю!", ("approved", "")),
        ("no thanks", ("rejected", "")),
        ("不同意", ("rejected", "")),
        ("reject: only O'Neil", ("rejected", "only O'Neil")),
        ("reject -5 is wrong", ("rejected", "-5 is wrong")),
        ("нет, по месяцам", ("rejected", "по месяцам")),
        ("拒绝，按月统计", ("rejected", "按月统计")),
        ('edit {"args": {"sql": "SELECT 1"}}', ("edited", "")),
        ("yes but by month", None),
        ("ok?", None),
        ("no orders by city", None),
        ("rejected orders", None),
        ("不同渠道的订单", None),
    ],
)
def test_only_a_plain_yes_approves(text, expected):
    decision = read_decision(text)
    assert (decision and (decision.verdict, decision.reason)) == expected
