"""The routes behind the live page."""

import csv
import io
import sqlite3
from contextlib import closing

import pytest

from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tests.console.views import saved
from tests.console.views.saved import CHANNEL, MONTH, TOTAL, between, part, save
from tests.support.shop import make_database

RETAIL = {"channel": {"select": {"values": [{"text": "retail"}]}}}


@pytest.fixture
def run(site):
    async def post(page_id, route="view", *, status=200, **state):
        response = await site.http.post(f"/console/api/pages/{page_id}/{route}", json=state)
        assert response.status_code == status, response.text
        return response

    return post


def figure(card):
    return card["figures"][0]["text"]


async def test_a_clicked_month_is_cut_as_the_page_cuts_it(me, run):
    where = between("2024-02-01", "2024-03-24")
    months = part("Months", "bar", dimensions=[MONTH], measures=[TOTAL], where=where)
    page = await save(me, "Cut", part("Total", "kpi", measures=[TOTAL], where=where), months)
    _, chart = (await run(page)).json()["cards"]
    march = chart["picks"][1]
    assert march["date_range"]["date_range"] == {
        "start_date": "2024-03-01",
        "end_date": "2024-03-24",
    }

    total, same = (await run(page, picks=[{"component": "c2", "values": march}])).json()["cards"]
    assert figure(total) == chart["table"]["rows"][1][1] == "100"
    assert same == chart


async def test_a_saved_condition_can_be_lifted(me, run):
    where = between("2024-01-01", "2024-01-31")
    page = await save(me, "January", part("Total", "kpi", measures=[TOTAL], where=where))
    view = (await run(page, values={"date_range": {"unrestricted": {}}})).json()
    assert figure(view["cards"][0]) == "765"
    assert view["controls"][0]["saved"]["date_range"]["end_date"] == "2024-01-31"


async def test_what_a_filter_does_not_reach_says_so(me, run):
    page = await save(
        me,
        "Mixed",
        part("Channels", "bar", dimensions=[CHANNEL], measures=[TOTAL]),
        pb.Component(title="Written", chart="kpi", sql="SELECT COUNT(*) AS n FROM orders"),
        saved.TRANSFERS[0],
    )
    chart, written, apart = (await run(page, values=RETAIL)).json()["cards"]
    assert (chart["table"]["rows"], chart["notes"]) == ([["retail", "165"]], [])
    assert (figure(written), written["notes"]) == ("8", ["Not filtered by Channel."])
    assert (figure(apart), apart["notes"]) == ("4,321", ["Not filtered by Channel."])

    # A file has no dimmed bars to show that the clicked chart is whole.
    exported = await run(page, "html", picks=[{"component": "c1", "values": RETAIL}])
    assert exported.text.count("Not filtered by Channel.") == 3


async def test_one_part_that_no_longer_fits_leaves_the_others(me, run, shop):
    copy = make_database(shop.with_name("changing.sqlite"))
    await me.sqlgen.AddSource(pb.AddSourceRequest(location=str(copy)))
    parts = [part(name, "kpi", measures=[saved.sum_of(name)]) for name in ("shipping", "total")]
    page = await save(me, "Changing", *parts, source="changing")
    with closing(sqlite3.connect(copy)) as database:
        database.execute("ALTER TABLE orders DROP COLUMN shipping")
    shipping, total = (await run(page)).json()["cards"]
    assert "no longer fits its data" in shipping["message"]
    assert figure(total) == "765"


async def test_csv_is_safe_and_goes_beyond_the_rows_shown(me, run):
    page = await save(me, "Files", saved.TRANSFERS[2], saved.READINGS)
    notes = await run(page, "csv?component=c1")
    assert ["'=1+1", "4000"] in csv.reader(io.StringIO(notes.content.decode("utf-8-sig")))
    assert "x-tallytree-cut-at" not in notes.headers

    readings = await run(page, "csv?component=c2")
    assert len(readings.text.splitlines()) - 1 == saved.ROW_LIMIT
    assert readings.headers["x-tallytree-cut-at"] == str(saved.ROW_LIMIT)


@pytest.mark.parametrize(
    ("route", "state", "status", "reason"),
    [
        ("view", {"values": {"channel": {"select": 3}}}, 400, "INVALID_FILTER_VALUE"),
        ("view", {"values": {"colour": RETAIL["channel"]}}, 400, "FILTER_NOT_FOUND"),
        ("csv?component=c9", {}, 404, "COMPONENT_NOT_FOUND"),
    ],
)
async def test_mistakes_are_named(me, run, route, state, status, reason):
    page = await save(me, "Mistakes", saved.EVERY_TYPE[1])
    assert (await run(page, route, status=status, **state)).json()["error"]["reason"] == reason


async def test_another_users_page_is_not_found(site, run):
    page = await save(site.services.caller("ann"), "Private", saved.EVERY_TYPE[0])
    for route in ("view", "html", "png", "csv?component=c1"):
        await run(page, route, status=404)


async def test_a_shared_page_shows_and_exports_only_the_viewers_rows(site, run):
    rules = "version: 1\ntables:\n  payments:\n    rows:\n      - where: method = 'cash'\n"
    operator, ann = site.services.caller(operator=True), site.services.caller("ann")
    await operator.sqlgen.SetSemanticLayer(pb.SetSemanticLayerRequest(source="shop", yaml=rules))
    page = await save(
        ann, "Paid", part("Paid", "kpi", "payments", measures=[saved.sum_of("amount")])
    )
    await ann.sqlgen.SharePage(pb.SharePageRequest(page_id=page, sharing={"everyone": True}))
    [card] = (await run(page)).json()["cards"]
    assert (figure(card), card["restricted"]) == ("85", True)
    assert (await run(page, "csv?component=c1")).text.split()[1] == "85.0"


async def test_vega_is_compressed_and_sent_once(site):
    first = await site.http.get("/render/vega.js")
    assert first.headers["content-encoding"] == "gzip"
    assert "vegaEmbed" in first.text
    again = await site.http.get("/render/vega.js", headers={"if-none-match": first.headers["etag"]})
    assert again.status_code == 304
    assert (await site.http.get("/render/missing.js")).status_code == 404
    assert "/console/" not in (await site.http.get("/openapi.json")).text
