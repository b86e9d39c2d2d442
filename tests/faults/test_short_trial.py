"""Each kind of fault once, and proof that the checks would notice a loss or a double."""

from copy import deepcopy

import pytest

from benchmarks.faults.checks import find_violations
from benchmarks.faults.schedule import SHARES, draw
from benchmarks.faults.trial import run_trial
from benchmarks.faults.users import KINDS
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb


@pytest.fixture(scope="module")
async def trial(tmp_path_factory):
    return await run_trial(tmp_path_factory.mktemp("faults"), seed=1, count=len(SHARES))


def test_nothing_is_lost_or_doubled_and_no_run_fails(trial):
    outcomes = {(message.kind, message.outcome) for message in trial.ledger.messages}
    assert sorted(fault.target for fault in trial.faults) == sorted(SHARES)
    assert trial.violations() == [], trial.report()
    assert outcomes >= {(kind, "answered") for kind in KINDS}
    assert "failed cleanly" not in {outcome for _, outcome in outcomes}, trial.report()


def test_a_seed_fixes_the_faults():
    assert draw(7, 100) == draw(7, 100) != draw(8, 100)
    assert [f.target for f in draw(7, 100)].count("postgres") == SHARES["postgres"]


def nodes_of(message, held):
    (run,) = (run for run in held.runs if run.run_id == message.run_id)
    return held.nodes[run.conversation_id]


def save_reply_again(message, held):
    nodes = nodes_of(message, held)
    nodes.append(deepcopy(nodes[-1]))
    nodes[-1].node_id = "f" * 32


def run_again(message, held):
    held.runs.append(deepcopy(next(run for run in held.runs if run.run_id == message.run_id)))
    held.runs[-1].run_id = "f" * 32


def leave_running(message, held):
    held.runs[0].state = pb.RUN_STATE_RUNNING


def send_rows_again(message, held):
    events = held.events[message.run_id]
    part = [e for e in events if e.data_content.HasField("preview_result")][-1].data_content
    part.preview_result.rows.append(part.preview_result.rows[0])


PLANTED = {
    "message lost": lambda message, held: nodes_of(message, held).pop(),
    "message doubled": save_reply_again,
    "tree broken": lambda message, held: nodes_of(message, held).pop(0),
    "fact lost": lambda message, held: held.facts.remove(message.fact),
    "fact doubled": lambda message, held: held.facts.append(message.fact),
    "page lost": lambda message, held: held.page_ids.remove(message.page_id),
    "page doubled": lambda message, held: held.page_ids.append("f" * 32),
    "run lost": lambda message, held: held.runs.clear(),
    "run doubled": run_again,
    "run never ended": leave_running,
    "events stored with a gap": lambda message, held: held.events[message.run_id].pop(2),
    "events received": lambda message, held: message.events.insert(1, message.events[1]),
    "rows wrong": send_rows_again,
}


@pytest.mark.parametrize("violation", PLANTED)
def test_the_checks_catch_what_is_planted(trial, violation):
    chain = next(m for m in trial.ledger.messages if (m.kind, m.outcome) == ("chain", "answered"))
    sent, held, chain = deepcopy((trial.sent_by(chain.user), trial.held[chain.user], chain))
    PLANTED[violation](chain, held)
    assert any(found.startswith(violation) for found in find_violations(sent, held))
