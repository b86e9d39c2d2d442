"""What is changed through one replica holds in another, which has a home of its own."""

from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tests.sqlgen.rules.company import LAYER, SCHEMA, THE_REST, set_layer, user
from tests.sqlgen.service.calls import preview, refresh, rows_of, upload
from tests.support.hosting import hosted
from tests.support.stores import new_store

TOTAL = "SELECT sum(amount) FROM sales"


async def test_rules_refreshes_and_uploads_reach_every_replica(tmp_path, databases):
    data = databases.create("postgres", SCHEMA + THE_REST)
    settings = {"data": (data.location,), **new_store("postgres")}
    async with (
        hosted(tmp_path / "a", "sqlgen", **settings) as a,
        hosted(tmp_path / "b", "sqlgen", **settings) as b,
    ):
        here, there = (user(server, "ann", region="north") for server in (a, b))
        assert rows_of(await preview(there, TOTAL)) == [(15670,)]
        await set_layer(a, LAYER)
        assert rows_of(await preview(there, TOTAL)) == [(70,)]

        data.execute("UPDATE sales SET city = 'Tromso'")
        await refresh(here, "")
        sales = (await there.GetCatalog(pb.GetCatalogRequest(query="sales"))).tables[-1]
        assert sales.columns[2].sample_values == ["Tromso"]

        large = b"note,amount\n" + (b"x" * 997 + b",1\n") * 2500 + b"Total,2500\n"
        source = await upload(here, "sales.csv", large)
        assert source.notes
        assert (await there.GetSource(pb.GetSourceRequest(source="sales"))).source == source
        assert rows_of(await preview(there, TOTAL, source="sales")) == [(2500,)]
        await upload(here, "sales.csv", b"amount\n7\n", replace=True)
        assert rows_of(await preview(there, TOTAL, source="sales")) == [(7,)]
        await here.RemoveSource(pb.RemoveSourceRequest(source="sales"))
    async with hosted(tmp_path / "b", "sqlgen", **settings):
        assert list(tmp_path.rglob("*.csv")) == list(tmp_path.rglob("*.duckdb")) == []
