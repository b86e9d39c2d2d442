import csv
import io
import json
import struct

import pytest

from tallytree.errors import InvalidArgument
from tallytree.page_runs import value_json
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_cli.pages.exporting import Format, require_free
from tallytree_cli.pages.filters import read_filters
from tallytree_sqlgen.plans import model as m
from tests.cli.checks import assert_fails
from tests.sqlgen.service.calls import CHANNEL, ORDERED_AT, component, orders
from tests.support.hosting import hosted

LAST_MONTH = m.During(field=ORDERED_AT, period=m.Calendar(unit="month", offset=-1))
TAGS = m.Plan(source="tags", measures=(m.Measure(name="n", of=m.Aggregate(function="count")),))


@pytest.fixture
def page_id(client):
    components = [
        component(orders(dimensions=(CHANNEL,), where=LAST_MONTH), chart="bar", title="Channels"),
        component(TAGS, chart="kpi", title="Tags"),
    ]
    proposal = pb.Proposal(title="销售 <b>", components=components)
    request = pb.BuildPageRequest(proposal=proposal, request_text="how are sales")
    return client.sqlgen.BuildPage(request).page.page_id


@pytest.mark.parametrize(
    ("options", "value"),
    [
        (["d=2024-02"], {"start_date": "2024-02-01", "end_date": "2024-02-29"}),
        (["d=2023..2024-Q1"], {"start_date": "2023-01-01", "end_date": "2024-03-31"}),
        (["d=..2024-05-06"], {"start_date": None, "end_date": "2024-05-06"}),
        (["n=-1.50.."], {"min": "-1.50", "max": None}),
        (["s=a, b=c", "s=null", "s=[x]"], ["a, b=c", "null", "[x]"]),
        (['s=[null, "", 9007199254740993, 0.10]'], [None, "", 9007199254740993, "0.10"]),
    ],
)
def test_a_filter_is_read_as_its_type(options, value):
    types = {"d": "date_range", "n": "number_range", "s": "select"}
    page = {"filters": [{"id": key, "type": kind} for key, kind in types.items()]}
    [chosen] = read_filters(options, page)[""].values()
    assert value_json(chosen) == value


def test_a_page_is_listed_shown_and_deleted(command, page_id):
    assert [page["id"] for page in command.run("page", "list", "--json").json["pages"]] == [page_id]
    shown = command.run("page", "show", page_id[:6]).stdout
    assert all(text in shown for text in ("销售 <b>", "how are sales", "rolls forward", "SELECT"))
    assert command.run("page", "delete", page_id[:6]).code == 0
    assert_fails(command.run("page", "show", page_id), 1, "no page")


def test_a_query_takes_values_and_says_where_they_did_not_apply(command, page_id):
    values = ("--filter", "date_range=2024-03", "--filter", "c1:channel=retail")
    filtered, beyond = command.run("page", "query", page_id, *values, "--json").json["results"]
    assert (filtered["rows"], filtered["sql_mode"]) == ([["retail", 45]], "rebuild")
    assert (beyond["rows"], beyond["unapplied_filter_ids"]) == ([[3]], ["date_range"])
    printed = command.run("page", "query", page_id, "--now", "2024-03-31").stdout
    assert "Ordered at: 2024-02-01 \N{EN DASH} 2024-02-29" in printed
    assert "Not filtered by Ordered at." in printed
    assert (
        command.run("page", "options", page_id, "channel").stdout == "online\nretail\nwholesale\n"
    )
    assert_fails(command.run("page", "query", page_id, "--filter", "city=Oslo"), 2, "channel")


def test_a_page_exports_in_each_format(command, page_id, shop_file):
    def export(name, *options):
        finished = command.run(
            "page", "export", page_id, name, "--filter=date_range=2024-03", *options
        )
        assert finished.code == 0, finished.stderr
        assert "c2 is not filtered by date_range" in finished.stderr
        return command.folder / name

    export("out.csv")
    text = (command.folder / "out-c1.csv").read_text(encoding="utf-8-sig")
    assert list(csv.reader(io.StringIO(text)))[:2] == [["channel", "total"], ["online", "225.0"]]
    assert (command.folder / "out-c2.csv").exists()

    document = json.loads(export("out.txt", "--format", "json").read_bytes())
    artifact = document["artifacts"][document["page"]["dataSources"]["d1"]["sql"]]
    assert (artifact["plan"]["source"], artifact["request_text"]) == ("orders", "how are sales")
    assert document["results"][0]["rows"] == [["online", 225], ["retail", 45]]
    assert document["page"]["filters"][0]["value"]["end_date"] == "2024-03-31"

    html = export("out.html").read_text(encoding="utf-8")
    assert "<title>销售 &lt;b&gt;</title>" in html
    assert "Not filtered by Ordered at." in html
    assert struct.unpack(">4x4s8xI", export("out.png").read_bytes()[:20]) == (b"\r\n\x1a\n", 1920)

    refused = command.run("page", "export", page_id, shop_file, "--format", "json")
    assert_fails(refused, 2, "Can't write")


def test_an_export_never_replaces_or_joins_the_data(command, page_id):
    (folder := command.folder / "data").mkdir()
    (folder / "visits.csv").write_text("city\nOslo\n")
    assert command.run("source", "add", "data").code == 0

    refused = command.run("page", "export", page_id, "data/visits.csv", "--component", "c1")

    assert_fails(refused, 2, "its folder is one of your sources")
    assert (folder / "visits.csv").read_text() == "city\nOslo\n"


async def test_an_export_spares_shared_data_whose_path_the_user_is_not_told(tmp_path):
    (folder := tmp_path / "data").mkdir()
    for file in (folder / "visits.csv", tmp_path / "orders.csv"):
        file.write_text("city\nOslo\n")
    data = str(folder), str(tmp_path / "orders.csv")
    async with hosted(tmp_path / "home", "sqlgen", data=data) as server:
        sources = (await server.caller().sqlgen.ListSources(pb.ListSourcesRequest())).sources
    assert {source.location for source in sources} == {"shared:data", "shared:orders.csv"}

    for taken in ("orders.csv", "data/visits.csv", "data/new.csv"):
        with pytest.raises(InvalidArgument, match="one of your sources"):
            require_free([tmp_path / taken], Format.CSV, sources)
    (tmp_path / "out").mkdir()
    require_free([tmp_path / "out/orders.csv"], Format.CSV, sources)
