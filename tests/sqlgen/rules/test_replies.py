"""A reply says that its figures are restricted, whoever wrote the query."""

from tallytree import AsyncClient
from tests.sqlgen.rules.company import set_layer
from tests.support.hosting import hosted
from tests.support.scripted_model import Reply, ScriptedModel

TOTAL = "SELECT sum(amount) FROM sales"


async def test_an_edit_and_a_tool_say_so(tmp_path, company):
    services = ("orchestrator", "graphstore", "sqlgen")
    with ScriptedModel(Reply(tool_calls=[("query", {"sql": TOTAL})]), "Done.") as model:
        settings = {"data": (str(company),), "planner": "builtin", **model.settings}
        async with (
            hosted(tmp_path / "home", *services, **settings) as server,
            AsyncClient(server.address, user="ann") as ann,
        ):
            await set_layer(server, "version: 1\ntables: {sales: {rows: [{where: id < 3}]}}")
            waiting = await ann.ask("number of sales", review=True, skip_memory=True)
            await (await ann.approve(waiting.run_id)).answer()
            edited = await (await ann.edit(waiting.run_id, {"sql": TOTAL})).answer()
            await ann.ask("hello, how are you?", skip_memory=True)
    assert edited.results[0].rows == [(30,)]
    assert "Restricted: you see only some rows" in edited.reply
    assert "Access rules keep some rows" in model.requests[-1].text
