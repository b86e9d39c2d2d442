"""The same promises on every engine, through the RPCs."""

import asyncio
from decimal import Decimal

import pytest

from tallytree.errors import DeadlineExceeded, FailedPrecondition, InvalidArgument
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_sqlgen.plans import model as m
from tests.sqlgen.service.calls import CHANNEL, add, orders, preview, refresh, rows_of, total
from tests.support import needs
from tests.support.databases import DIALECTS, SERVER_DIALECTS
from tests.support.errors import fails_with
from tests.support.hosting import hosted
from tests.support.waiting import eventually

TYPED = DIALECTS[1:]
KINDS = {"sqlite": "sqlite", "duckdb": "duckdb", "postgres": "postgresql", "mysql": "mysql"}
ORDERS = """
    CREATE TABLE orders (id INTEGER PRIMARY KEY, channel VARCHAR(9), total INTEGER, cost INTEGER);
    INSERT INTO orders VALUES (1, 'web', 10, 7), (2, 'web', 20, 7), (3, 'shop', 5, 7)
"""
THOUSAND = "CREATE TABLE n (i INTEGER); INSERT INTO n VALUES " + ", ".join(
    f"({number})" for number in range(1, 1001)
)
SLOW = "SELECT max(a.i + b.i * c.i - d.i) FROM n a, n b, n c, n d"
RUNNING = {
    "postgres": "SELECT 1 FROM pg_stat_activity WHERE datname = current_database()"
    " AND query LIKE 'FETCH%' AND state = 'active'",
    "mysql": "SELECT 1 FROM information_schema.processlist WHERE db = database()"
    " AND id != connection_id() AND info LIKE '%max(%'",
}


async def catalog_of(stub, **fields):
    return await stub.GetCatalog(pb.GetCatalogRequest(**fields))


@pytest.mark.parametrize("dialect", DIALECTS)
async def test_a_source_answers_and_follows_its_schema(databases, operator, dialect):
    database = databases.create(dialect, ORDERS)
    source = await add(operator, database.location, name="sales")
    assert source.kind == KINDS[dialect]
    parts = await preview(operator, orders(dimensions=(CHANNEL,)), source="sales")
    assert sorted(rows_of(parts)) == [("shop", 5), ("web", 30)]

    # A file could not be written if the server still held it.
    database.execute("ALTER TABLE orders ADD note VARCHAR(9)")
    catalog = await catalog_of(operator, source="sales")
    assert (catalog.dialect, catalog.tables[0].columns[-1].name) == (dialect, "note")

    database.execute("UPDATE orders SET note = 'new'")
    await refresh(operator, "sales")
    catalog = await catalog_of(operator, source="sales")
    assert catalog.tables[0].columns[-1].sample_values == ["new"]


@pytest.mark.parametrize("dialect", TYPED)
async def test_large_numbers_arrive_exactly(databases, operator, dialect):
    script = """CREATE TABLE t (id BIGINT, amount DECIMAL(22, 2));
        INSERT INTO t VALUES (9007199254740993, 12345678901234567.89), (9007199254740992, 0.01)"""
    await add(operator, databases.create(dialect, script).location, name="t")
    one = await preview(
        operator, "SELECT id, amount FROM t WHERE id = 9007199254740993", source="t"
    )
    assert rows_of(one) == [(9007199254740993, Decimal("12345678901234567.89"))]
    amount = m.Aggregate(function="sum", of=m.Field(column="amount"))
    summed = m.Plan(source="t", measures=(m.Measure(name="amount", of=amount),))
    assert rows_of(await preview(operator, summed, source="t")) == [
        (Decimal("12345678901234567.90"),)
    ]


@pytest.mark.parametrize("dialect", ["duckdb", "postgres"])
async def test_nan_and_infinity_become_null(databases, operator, dialect):
    script = "CREATE TABLE t (x DOUBLE PRECISION); INSERT INTO t VALUES ('NaN'), ('Infinity')"
    await add(operator, databases.create(dialect, script).location, name="t")
    assert rows_of(await preview(operator, "SELECT x FROM t", source="t")) == [(None,), (None,)]


@pytest.mark.parametrize("dialect", TYPED)
async def test_a_million_rows_are_capped_and_totals_cover_them_all(databases, operator, dialect):
    script = f"{THOUSAND}; CREATE VIEW pairs AS SELECT a.i AS total FROM n a, n b"
    await add(operator, databases.create(dialect, script).location, name="big")
    parts = await preview(operator, "SELECT total FROM pairs", source="big")
    assert (len(rows_of(parts)), parts[0].result.truncated) == (1000, True)
    summed = await preview(operator, orders(source="pairs"), source="big")
    assert rows_of(summed) == [(500_500_000,)]


@pytest.mark.parametrize("dialect", TYPED)
async def test_a_timeout_stops_the_query_itself(databases, home, dialect):
    database = databases.create(dialect, THOUSAND)
    async with hosted(home, "sqlgen", data=(database.location,), query_timeout_seconds=0.3) as up:
        with fails_with(DeadlineExceeded, "QUERY_TIMED_OUT"):
            await preview(up.caller().sqlgen, SLOW)
    # The service has stopped, which waits for the thread that ran the query.
    if dialect in RUNNING:
        await eventually(lambda: not database.rows(RUNNING[dialect]))


@pytest.mark.parametrize("dialect", SERVER_DIALECTS)
async def test_cancelling_stops_the_query_in_the_server(databases, home, dialect):
    database = databases.create(dialect, THOUSAND)
    async with hosted(home, "sqlgen", data=(database.location,), query_timeout_seconds=600) as up:
        call = asyncio.create_task(preview(up.caller().sqlgen, SLOW))
        await eventually(lambda: database.rows(RUNNING[dialect]))
        call.cancel()
        await eventually(lambda: not database.rows(RUNNING[dialect]))


@pytest.mark.parametrize("dialect", ["sqlite", "postgres"])
async def test_the_last_of_900_tables_is_as_easy_to_ask_about(databases, operator, dialect):
    tables = (f"CREATE TABLE t{number:03} (id INTEGER, size INTEGER);" for number in range(898))
    columns = ", ".join(f"c{number} INTEGER" for number in range(400))
    script = f"""BEGIN; {"".join(tables)} CREATE TABLE wide ({columns});
        INSERT INTO wide (c399) VALUES (4), (5);
        CREATE TABLE zebras (herd TEXT, weight INTEGER);
        INSERT INTO zebras VALUES ('east', 300), ('east', 320), ('west', 280); COMMIT"""
    await add(operator, databases.create(dialect, script).location, name="zoo")
    request = pb.PlanRequest(text="total weight of zebras by herd", source="zoo")
    (component,) = (await operator.Plan(request)).proposal.components
    answer = operator.Preview(pb.PreviewRequest(component=component, source="zoo"))
    assert sorted(rows_of([part async for part in answer])) == [("east", 620), ("west", 280)]
    assert rows_of(await preview(operator, "SELECT sum(c399) FROM wide", source="zoo")) == [(9,)]


@pytest.mark.parametrize("dialect", DIALECTS)
async def test_no_sql_reaches_a_hidden_column(databases, operator, dialect):
    database = databases.create(dialect, ORDERS)
    await add(operator, database.location, name="sales")
    layer = "{version: 1, tables: {orders: {columns: {cost: {hidden: true}}}}}"
    await operator.SetSemanticLayer(pb.SetSemanticLayerRequest(source="sales", yaml=layer))
    for sql in ("SELECT * FROM orders", "SELECT a.* FROM (SELECT o.* FROM orders o) a"):
        assert (1, "web", 10) in rows_of(await preview(operator, sql, source="sales"))
    for sql in ("SELECT cost FROM orders", "SELECT o FROM orders o"):
        with pytest.raises(InvalidArgument):
            await preview(operator, sql, source="sales")

    database.execute("ALTER TABLE orders RENAME COLUMN cost TO outlay")
    with fails_with(FailedPrecondition, "SEMANTIC_LAYER_UNUSABLE", "cost"):
        await preview(operator, "SELECT * FROM orders", source="sales")


async def test_a_real_database_without_keys_shows_them_as_inferred(operator):
    await add(operator, needs.shared("data/flights.sqlite").resolve())
    tables = {table.name: table for table in (await catalog_of(operator, source="flights")).tables}
    links = tables["flights"].relationships
    assert {(link.columns[0], link.target_table, link.inferred) for link in links} == {
        ("carrier", "airlines", True),
        ("tailnum", "planes", True),
        ("origin", "airports", True),
        ("dest", "airports", True),
    }


async def test_a_long_name_in_a_result_is_not_cut_short(databases, operator):
    await add(operator, databases.create("postgres", ORDERS).location, name="sales")
    name = "销售额" * 10
    parts = await preview(operator, orders(measures=(total(name),)), source="sales")
    assert [column.name for column in parts[0].result.columns] == [name]
