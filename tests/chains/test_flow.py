"""Conditions, joins, loops, retries and failures."""

import pytest

from tallytree.chains import StepLog
from tests.chains.building import (
    code,
    count_in,
    counter,
    end,
    graph,
    line,
    ran,
    reason,
    script,
    skipped,
)

SETTLED = {"javascript": "_context.isUpstreamFullyExecuted()"}


async def run_opening(chains, chain, gate, *, after):
    """The gate opens only once the node `after` has ended, so no order depends on speed."""
    log = StepLog()
    async with chains.stream(text=chain.text) as stream:
        async for event in stream:
            if (step := log.add(event)) and step.node == after:
                gate.touch()
        return log.result(await stream.answer())


@pytest.fixture
def gate(tmp_path):
    return tmp_path / "gate"


@pytest.fixture
def slow(tmp_path, gate):
    return counter(tmp_path / "slow", gate, is_async=True)


async def test_a_slow_async_node_holds_up_only_its_own_successors(chains, slow, gate):
    chain = graph("start b d", "start c d", "c after_c", b=slow)
    result = await run_opening(chains, chain, gate, after="after_c")
    assert ran(result) == ["start", "c", "after_c", "b", "d"]


async def test_a_join_runs_once_when_one_branch_is_skipped(chains, slow, gate):
    chain = graph("start b d", ("start", "c", "False"), "c d", "c after_c", b=slow)
    result = await run_opening(chains, chain, gate, after="after_c")
    assert (ran(result), skipped(result)) == (["start", "b", "d"], {"c", "after_c"})


async def test_join_any_runs_once_on_the_first_edge(chains, slow, gate):
    chain = graph("start b d", "start c d", b=slow, d=code("{'saw': list(nodes)}", join="any"))
    result = await run_opening(chains, chain, gate, after="d")
    assert ran(result) == ["start", "c", "d", "b"]
    assert result.nodes["d"] == {"saw": ["start", "c"]}


@pytest.mark.parametrize("when", [SETTLED, "'b' in nodes"])
async def test_a_nodes_condition_is_checked_again_as_edges_settle(chains, slow, gate, when):
    chain = graph("start b d", "start c d", "c e", b=slow, d=code("{}", join="any", when=when))
    result = await run_opening(chains, chain, gate, after="e")
    assert ran(result) == ["start", "c", "e", "b", "d"]


async def test_an_edge_can_tell_that_it_is_the_last_to_settle(run):
    edges = ("start b", "start c", ("b", "d", SETTLED), ("c", "d", SETTLED))
    assert ran(await run(graph(*edges, d=code("{}", join="any")))) == ["start", "b", "c", "d"]


async def test_until_sees_an_edge_that_settled_during_the_iteration(chains, gate, tmp_path):
    d = counter(tmp_path / "d", gate, join="any", loop={"interval_ms": 0, "until": SETTLED})
    b = counter(tmp_path / "b", tmp_path / "d", is_async=True)
    result = await run_opening(chains, graph("start b d", "start d", b=b, d=d), gate, after="b")
    assert ran(result) == ["start", "b", "d"]


async def test_many_slow_async_nodes_leave_a_worker_for_the_rest(chains, client):
    slow = {f"n{n}": code("import time\ntime.sleep(100)", is_async=True) for n in range(9)}
    chain, log = graph(*(f"start {id_}" for id_ in slow), "start a b", **slow), StepLog()
    async with chains.stream(text=chain.text) as stream:
        async for event in stream:
            if (step := log.add(event)) and step.node == "b":
                await client.cancel(event.run_id)
        assert ran(log.result(await stream.answer())) == ["start", "a", "b"]


async def test_nodes_run_in_edge_order_and_see_those_before_them(run):
    later = code("{}", when="'b' in nodes")
    assert ran(await run(graph("start b e", "start c", c=later))) == ["start", "b", "e", "c"]
    assert ran(await run(graph("start b", "start c", "b e"))) == ["start", "b", "c", "e"]


async def test_a_loop_keeps_its_memory_and_its_successor_runs_once(run):
    loop = {"interval_ms": 0, "until": "output['sum'] >= 6 and memory['sum'] >= 6"}
    adding = "memory['sum'] = memory.get('sum', 0) + iteration\n{'sum': memory['sum']}"
    listing = "memory.seen = [...(memory.seen ?? []), iteration]; memory"
    result = await run(
        line(
            a=code(adding, loop=loop),
            b=script(listing, loop={"interval_ms": 30, "max": 2, "until": "False"}),
            done=end("{{ nodes.a.sum }} {{ nodes.b.seen }}"),
        )
    )
    assert result.message == "6 [1, 2]"
    steps = [(step.node, step.iteration) for step in result.steps[1:]]
    assert steps == [("a", 1), ("a", 2), ("a", 3), ("b", 1), ("b", 2), ("done", 1)]
    assert result.steps[5].started_ms - result.steps[4].ended_ms >= 29


@pytest.mark.parametrize("most", [{}, {"max": 21}])
async def test_a_loop_that_never_breaks_fails_at_the_servers_limit(run, most):
    result = await run(
        line(poll=code("{}", loop={"interval_ms": 0, "until": "False"} | most), b=None)
    )
    assert (result.status, reason(result), result.failed_node) == ("failed", "LOOP_LIMIT", "poll")
    assert "'poll'" in result.error
    assert [step.node for step in result.steps[1:]] == ["poll"] * 20


async def test_a_run_fails_once_its_outputs_pass_the_limit_together(run):
    # 597,012 bytes each time, so the 57th passes 32 MiB.
    wordy = code("{'text': '字' * 199_000}", loop={"interval_ms": 0, "max": 19}, retries=1)
    result = await run(line(a=wordy, b=wordy, c=wordy, d=None))

    assert (reason(result), result.failed_node) == ("RUN_OUTPUT_TOO_LARGE", "c")
    assert "32 MiB" in result.error
    assert [step.status for step in result.steps[1:]] == ["succeeded"] * 56 + ["failed"]


async def test_a_node_is_retried_as_often_as_it_allows(run, tmp_path):
    flaky = {"fail_below": 3, "retry_interval_ms": 0}
    result = await run(line(a=counter(tmp_path / "a", retries=2, **flaky)))
    tries = [(step.attempt, step.status) for step in result.steps[1:]]
    assert tries == [(1, "failed"), (2, "failed"), (3, "succeeded")]

    result = await run(line(a=counter(tmp_path / "b", retries=1, **flaky)))
    assert (reason(result), count_in(tmp_path / "b")) == ("NOT_YET", 2)


async def test_a_node_is_stopped_at_its_timeout(run):
    result = await run(line(a=script("for (;;) {}", timeout_ms=100)))
    assert (reason(result), result.failed_node) == ("NODE_TIMED_OUT", "a")


async def test_a_failed_node_names_itself_and_cancels_the_rest(run, slow):
    result = await run(graph("start b d", "start bad d", b=slow, bad=code("{'n': 1 / 0}")))
    assert result.error.startswith("The node 'bad' failed.")
    assert "ZeroDivisionError" in result.error
    statuses = {step.node: step.status for step in result.steps}
    assert statuses == {"start": "succeeded", "bad": "failed", "b": "cancelled"}
    printed = {step["node"]: step for step in result.to_json()["steps"]}
    assert (printed["bad"]["cancelled"], printed["b"]["cancelled"]) == (False, True)
    assert "ZeroDivisionError" in printed["bad"]["error"]


async def test_a_condition_that_fails_is_not_taken_for_false(run):
    result = await run(graph(("start", "a", "input['missing']")))
    assert (result.status, skipped(result)) == ("failed", set())
    assert "from 'start' to 'a'" in result.error
    assert (await run(line(a=code("{}", when={"javascript": "input.a.b"})))).failed_node == "a"


async def test_cancelling_stops_the_nodes(chains, client):
    chain = line(a=code("while True: pass"), b=None)
    async with chains.stream(text=chain.text) as stream:
        async for event in stream:
            if event.node_started.node == "a":
                await client.cancel(event.run_id)
    result = await chains.result(stream.run_id)
    assert reason(result) == "RUN_CANCELLED"
    assert [(step.node, step.status) for step in result.steps[1:]] == [("a", "cancelled")]
