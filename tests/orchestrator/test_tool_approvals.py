import asyncio
import json

import pytest

from tallytree.errors import InvalidArgument
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.tools.workspace import Workspace
from tallytree_runtime.identity import Principal
from tests.orchestrator.people import arguments_of, prose, rows_of, tool_results
from tests.support.errors import fails_with
from tests.support.scripted_model import Reply

JOKE = "tell me a joke"


def writing(*paths):
    return Reply(tool_calls=[("write_file", {"path": p, "content": f"in {p}"}) for p in paths])


@pytest.fixture
def files(tmp_path, user):
    root = Workspace(tmp_path / "home" / "workspaces", Principal("default", user)).root
    return lambda: {path.name: path.read_text() for path in root.rglob("*")}


async def test_writes_and_edits_wait_by_default_and_reads_do_not(chatter, model, files):
    change = ("edit_file", {"path": "a.md", "old": "in", "new": "inside"})
    model.add(Reply("Saving.", tool_calls=writing("a.md").tool_calls), Reply(tool_calls=[change]))
    model.add(Reply(tool_calls=[("read_file", {"path": "a.md"}), ("read_file", {})]), "Done.")

    run = await chatter.invoke(JOKE)
    assert (arguments_of(run), files()) == ({"path": "a.md", "content": "in a.md"}, {})
    assert prose(await chatter.watch(run.run_id)) == run.answer.reply
    assert run.answer.reply.startswith("Saving.")
    run = await chatter.decide(run, "approve")
    assert files() == {"a.md": "in a.md"}
    run = await chatter.decide(run, "approve")

    assert run.answer.reply == "Done."
    read, listed = tool_results(model.requests[-1])[2:]
    assert (read, listed) == ({"content": "inside a.md"}, {"bytes_by_path": {"a.md": 11}})


async def test_with_two_open_each_answer_reaches_its_own_id(chatter, model, files):
    model.add(writing("a", "b"), "Only b, then.")
    both = await chatter.invoke(JOKE)
    with fails_with(InvalidArgument, "INPUT_ID_REQUIRED"):
        await chatter.respond(both.run_id, "approve")

    rest = await chatter.decide(both, "approve", which=1)
    assert list(rest.answer.pending_inputs) == [both.answer.pending_inputs[0]]
    run = await chatter.decide(rest, reject={"reason": "wrong name"})

    assert (files(), run.answer.reply) == ({"b": "in b"}, "Only b, then.")
    rejected = {"ran": False, "user_rejected_because": "wrong name"}
    assert tool_results(model.requests[-1]) == [rejected, {"written": "b"}]
    line = ["user", "approval", "approval", "decision", "decision", "assistant"]
    assert await chatter.line(run.conversation_id) == line


async def test_open_approvals_may_be_answered_all_at_once(chatter, model, files):
    model.add(writing(*"abcd"), "Done.")
    run = await chatter.invoke(JOKE)

    ids = [pending.input_id for pending in run.answer.pending_inputs]
    await asyncio.gather(*(chatter.respond(run.run_id, "approve", input_id=i) for i in ids))

    assert (await chatter.finished(run.run_id)).answer.reply == "Done."
    assert sorted(files()) == list("abcd")
    assert (await chatter.line(run.conversation_id)).count("decision") == 4


async def test_a_message_answers_the_first_open_one_or_the_one_it_names(chatter, model, files):
    model.add(writing("a", "b"))
    run = await chatter.invoke(JOKE)
    here = {"conversation_id": run.conversation_id}

    await chatter.invoke(f"approve {run.answer.pending_inputs[1].input_id[:8]}", **here)
    answer = await chatter.answer("reject", **here)

    assert (files(), answer.problem.reason, len(model.requests)) == ({"b": "in b"}, "REJECTED", 1)


async def test_edited_arguments_are_checked_and_are_what_runs(chatter, model, files):
    model.add(writing("a"), "Done.")
    run = await chatter.invoke(JOKE)
    for arguments, reason in (
        ({"path": "../a"}, "INVALID_PATH"),
        ({"content": 1}, "INVALID_ARGUMENTS"),
        ({"name": "b"}, "INVALID_EDIT"),
    ):
        with fails_with(InvalidArgument, reason):
            await chatter.decide(run, edit={"arguments_json": json.dumps(arguments)})

    await chatter.decide(run, 'edit {"args": {"path": "b"}}')

    assert files() == {"b": "in a"}
    assert tool_results(model.requests[-1])[0]["user_changed_arguments_to"]["path"] == "b"


async def test_nobody_is_asked_about_a_call_that_could_not_run(chatter, model):
    model.add(writing("../a"), "I can't.")
    assert (await chatter.answer(JOKE)).reply == "I can't."


async def test_the_policy_none_asks_nothing(another, model, files):
    model.add(writing("a"), "Done.")
    async with another(**model.settings, approve="none") as ann:
        assert (await ann.answer(JOKE)).reply == "Done."
    assert files() == {"a": "in a"}


async def test_review_covers_the_models_own_sql_and_pages(chatter, model):
    calls = [
        ("query", {"sql": "SELECT COUNT(*) FROM payments"}),
        ("build_page", {"request": "how many orders"}),
    ]
    model.add(Reply(tool_calls=calls), "There it is.")

    run, asked = await chatter.invoke(JOKE, review=True), []
    while run.state == pb.RUN_STATE_AWAITING_INPUT:
        asked.append(run.answer.pending_inputs[0].approval.action)
        run = await chatter.decide(run, "approve")

    assert (asked, rows_of(run.answer)) == (["query", "plan", "sql"], [(8,)])


@pytest.mark.usefixtures("plugin")
async def test_after_a_restart_and_two_approvals_each_step_has_run_once(another, model, tmp_path):
    counter = tmp_path / "counter"
    count = ("add_one", {"file": str(counter)})
    model.add(Reply(tool_calls=[count]), writing("a"), "Done.")
    async with another(**model.settings) as ann:
        run = await ann.invoke(JOKE)
    async with another(**model.settings) as ann:
        twice = (ann.decide(run, "approve") for _ in range(2))
        outcomes = await asyncio.gather(*twice, return_exceptions=True)
        said = [event.reasoning_delta.text for event in await ann.watch(run.run_id)]

    assert [o.reason for o in outcomes if isinstance(o, Exception)] == ["INPUT_NOT_PENDING"]
    assert (counter.read_text(), said.count("Using the write_file tool.\n")) == ("x", 1)
    assert len(model.requests) == 3


@pytest.mark.usefixtures("plugin")
async def test_a_loop_of_3_with_an_approval_each_time_counts_3(another, model, tmp_path):
    counter = tmp_path / "counter"
    model.add(*[Reply(tool_calls=[("add_one", {"file": str(counter)})])] * 3, "Done.")
    settings = model.settings | {"approve": "add_one"}
    async with another(**settings) as ann:
        run = await ann.invoke(JOKE)
    for count in (1, 2, 3):
        async with another(**settings) as ann:
            twice = (ann.decide(run, "approve") for _ in range(2))
            await asyncio.gather(*twice, return_exceptions=True)
            run = await ann.get(run.run_id)
        assert counter.read_text() == "x" * count
    assert run.answer.reply == "Done."
