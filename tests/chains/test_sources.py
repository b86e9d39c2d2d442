"""Chains on other databases than SQLite, and under row rules."""

import pytest

from tallytree import AsyncClient
from tallytree.chains import AsyncChains
from tallytree.sqlgen.v1.sqlgen_pb2 import AddSourceRequest
from tests.chains.building import approval, line, page, query
from tests.sqlgen.rules.company import set_layer

NAME = "O'Neil \\ 北京 50% :x %s"
VALUES = """SELECT id FROM visits
WHERE name = {{ input.name }} AND name NOT IN ({{ [] }}) AND day IN ({{ ['2024-03-02'] }})
  AND day = CAST({{ '2024-03-01' }} AS DATE) - INTERVAL {{ -1 }} DAY AND paid = {{ '2.20' }}"""


@pytest.mark.parametrize("dialect", ["duckdb", "postgres"])
async def test_values_reach_the_database_as_they_are(server, user, run, databases, dialect):
    table = "CREATE TABLE visits (id INTEGER, name TEXT, day DATE, paid DECIMAL(9, 2))"
    rows = [(1, NAME, "2024-03-02", "2.20"), (2, "Other", "2024-03-02", "2.20")]
    location = databases.create(dialect, table).insert("visits", rows).location
    sources = server.caller(user, operator=True).sqlgen
    await sources.AddSource(AddSourceRequest(name="visits", location=location))
    result = await run(line(q=query(VALUES)), inputs={"name": NAME}, source="visits")
    assert result.error is None
    assert result.nodes["q"]["rows"] == [{"id": 1}]


async def test_row_rules_hold_before_and_after_a_pause(server):
    await set_layer(
        server, "{version: 1, tables: {sales: {rows: [where: seller = user()]}}}", "ruled"
    )
    total = query("SELECT SUM(amount) AS total FROM sales")
    chain = line(before=total, ok=approval(), after=total, page=page("total amount"))
    async with AsyncClient(server.address, user="bob") as bob:
        waiting = await chain.run_async(bob, source="ruled")
        await bob.approve(waiting.run_id)
        nodes = (await AsyncChains(bob).result(waiting.run_id)).nodes
    for name in ("before", "after", "page"):
        assert (*nodes[name]["rows"][0].values(), nodes[name]["restricted"]) == (60, True)
