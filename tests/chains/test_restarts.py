"""A server that stops, or is killed, in the middle of a run."""

from tallytree import AsyncClient
from tallytree.chains import AsyncChains
from tallytree_runtime.home import read_service_key
from tests.chains.building import PLUGIN, count_in, counter, graph, line, ran
from tests.orchestrator.people import orchestrator_beside
from tests.support.processes import Command
from tests.support.waiting import eventually


async def has_counted(*files):
    async def check():
        return all(map(count_in, files))

    await eventually(check)


async def start(client, chain):
    async with AsyncChains(client).stream(text=chain.text) as stream:
        return (await anext(stream)).run_id


async def test_after_kill_9_no_finished_node_runs_again(server, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(PLUGIN))
    gate, files = tmp_path / "gate", {name: tmp_path / name for name in "abcdefg"}
    # `b` begins before `c` and ends after it, so their order of ending must be replayed too.
    chain = graph(
        "start a b d f",
        "a c e f",
        a=counter(files["a"], loop={"max": 3, "interval_ms": 0}),
        b=counter(files["b"], files["e"], is_async=True),
        c=counter(files["c"], is_async=True),
        d=counter(files["d"], gate, is_async=True),
        e=counter(files["e"], gate),
        f=counter(files["f"]),
    )
    unrepeatable = line(g=counter(files["g"], gate, type="strict_count", retries=1))
    peers = {f"{name}_address": server.address for name in ("graphstore", "memory", "sqlgen")}
    key = read_service_key(server.settings)
    command = Command(tmp_path, run_lease_seconds=2, service_key=key, **peers)
    with command.serve("orchestrator") as killed:
        async with AsyncClient(killed.address) as client:
            run_ids = await start(client, chain), await start(client, unrepeatable)
        await has_counted(files["d"], files["e"], files["g"])
        killed.kill()
    gate.touch()
    async with (
        orchestrator_beside(server, command.home, "") as person,
        AsyncClient(person.server.address) as client,
    ):
        resumed, refused = [await AsyncChains(client).result(run_id) for run_id in run_ids]

    # Only `d` and `e` were cut off.
    counts = {name: count_in(file) for name, file in files.items()}
    assert counts == {"a": 3, "b": 1, "c": 1, "d": 2, "e": 2, "f": 1, "g": 1}
    assert ran(resumed)[:6] == ["start", "a", "a", "a", "c", "b"]
    assert sorted(ran(resumed)[6:]) == ["d", "e", "f"]
    assert refused.answer.problem.reason == "NODE_INTERRUPTED"


async def test_a_run_that_a_stopping_server_hands_back_goes_on(another, user, tmp_path):
    first, second, gate = tmp_path / "first", tmp_path / "second", tmp_path / "gate"
    chain = line(a=counter(first), b=counter(second, gate), c=None)
    async with (
        another(shutdown_grace_seconds=0.01) as person,
        AsyncClient(person.server.address, user=user) as client,
    ):
        run_id = await start(client, chain)
        await has_counted(second)
    gate.touch()
    async with another() as person, AsyncClient(person.server.address, user=user) as client:
        result = await AsyncChains(client).result(run_id)
    assert [step.node for step in result.steps] == ran(result) == ["start", "a", "b", "c"]
    assert count_in(first) == 1
