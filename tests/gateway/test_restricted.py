import asyncio
import json

from tallytree.render.picture import render_svg
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tests.gateway.front_end import QUERY, SERVICES, FrontEnd, ok, query_of
from tests.sqlgen.rules.company import set_layer
from tests.sqlgen.service.calls import build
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


async def test_every_form_of_a_shared_page_says_that_a_part_is_left_out(tmp_path, databases):
    layer = "{version: 1, tables: {orders: {visible_to: {users: [sam]}}}}"
    caution = "may not see their data: 1."
    async with hosted_gateway(tmp_path / "server", *SERVICES, data=databases[:1]) as site:
        await set_layer(site.services, layer)
        sam = site.services.caller("sam").sqlgen
        counts = [f"SELECT count(*) FROM {table}" for table in ("orders", "products")]
        page_id = (await build(sam, *counts)).page_id
        await sam.SharePage(pb.SharePageRequest(page_id=page_id, sharing={"everyone": True}))
        files = [
            await FrontEnd(site.http, user).post(f"/console/api/pages/{page_id}/html", {})
            for user in ("ann", "sam")
        ]
        command = Command(tmp_path, server=site.services.address, user="ann")
        for verb, *rest in (["show"], ["query"], ["export", "p.csv"], ["export", "p.json"]):
            done = await asyncio.to_thread(command.run, "page", verb, page_id, *rest)
            assert caution in done.stderr

    assert [caution in file.text for file in files] == [True, False]
    exported = json.loads((command.folder / "p.json").read_text())
    assert exported["omitted_components"] == 1
    assert caution in render_svg(exported["page"], [])
