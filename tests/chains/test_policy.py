"""What TALLYTREE_APPROVE names waits in a chain too."""

import pytest

from tallytree import AsyncClient
from tallytree.chains import AsyncChains
from tests.chains.building import count_in, counter, line, page, query, ran, reason
from tests.orchestrator.people import orchestrator_beside


@pytest.fixture(scope="module")
async def client(server, tmp_path_factory):
    home = tmp_path_factory.mktemp("careful")
    async with (
        orchestrator_beside(server, home, "ann", approve=("plan", "sql", "count")) as person,
        AsyncClient(person.server.address, user="ann") as client,
    ):
        yield client


async def approving_all(client, result):
    asked = []
    while result.status == "waiting":
        asked.append(result.answer.approvals[0].description)
        await client.approve(result.run_id)
        result = await AsyncChains(client).result(result.run_id)
    return asked, result


async def test_a_loop_asks_again_only_when_its_sql_changes(run, client):
    polling = query("SELECT {{ iteration // 3 }} AS n", loop={"max": 3, "interval_ms": 0})
    asked, result = await approving_all(client, await run(line(q=polling)))
    assert [each.split()[-3] for each in asked] == ["0", "1"]
    assert (ran(result).count("q"), result.nodes["q"]["rows"]) == (3, [{"n": 1}])


@pytest.mark.parametrize("node", [query("SELECT 1 AS n"), page("number of orders")])
async def test_a_rejection_fails_the_node_and_is_not_retried(run, client, chains, node):
    waiting = await run(line(a=node | {"retries": 1}))
    await client.reject(waiting.run_id)
    result = await chains.result(waiting.run_id)
    assert (reason(result), ran(result)) == ("REJECTED", ["start"])


async def test_a_page_asks_its_question_and_then_for_approval(chains, client):
    await chains.put(line(p=page("orders by city")).text)
    asked = await client.ask("/run test", source="parcels")
    here = {"conversation_id": asked.conversation_id}
    waiting = await client.ask("delivery", **here)
    (approval,) = waiting.approvals
    assert approval.description.startswith("Show this page?")
    assert ("SELECT" in approval.description, waiting.results) == (True, ())
    assert dict((await client.ask("approve", **here)).results[0].rows) == {"Cork": 4, "Lima": 2}


async def test_a_tool_that_is_also_a_type_of_node_asks_for_each_call(run, client, tmp_path):
    waiting = await run(line(a=counter(tmp_path / "n", loop={"max": 2, "interval_ms": 0})))
    assert count_in(tmp_path / "n") == 0
    asked, _ = await approving_all(client, waiting)
    assert (len(asked), count_in(tmp_path / "n")) == (2, 2)
