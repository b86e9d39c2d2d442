import asyncio

from tests.gateway.front_end import QUERY, SERVICES, FrontEnd, ok, query_of
from tests.sqlgen.rules.company import set_layer
from tests.support.gateway import hosted_gateway
from tests.support.processes import Command

LAYER = """
version: 1
tables:
  orders:
    rows:
      - where: channel = 'retail'
"""


async def test_every_form_of_a_result_says_whether_a_rule_restricted_it(tmp_path, databases):
    async with hosted_gateway(tmp_path / "server", *SERVICES, data=databases[:1]) as site:
        await set_layer(site.services, LAYER)
        ann = FrontEnd(site.http, "ann")
        whole = await ann.invoke("products by category")
        answer = await ann.invoke("orders by channel")
        frames = [frame["data"]["event_content"] for frame in await ann.stream("orders by channel")]
        queried = ok(await ann.post(QUERY, query_of(answer)))
        command = Command(tmp_path, server=site.services.address, user="ann")
        asked = await asyncio.to_thread(command.run, "ask", "orders by channel", "--json")

    results = [
        *answer["data"]["preview_results"],
        *(frame["data"] for frame in frames if frame.get("data_type") == "preview_result"),
        *queried["data"]["results"].values(),
        *asked.json["results"],
    ]
    assert [(r["rows"], r["restricted"]) for r in results] == [([["retail", 4]], True)] * 4
    assert [result["restricted"] for result in whole["data"]["preview_results"]] == [False]
