import asyncio
import sqlite3
from contextlib import closing

import pytest

from tallytree.common.v1 import common_pb2
from tallytree.errors import DeadlineExceeded, InvalidArgument, ResourceExhausted
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_sqlgen.engines.sqlite.running import SqliteRun
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.queries import Query
from tests.sqlgen.service.calls import CHANNEL, between, build, component, orders, preview, rows_of
from tests.support.errors import fails_with
from tests.support.hosting import hosted
from tests.support.shop import make_database, reference_rows
from tests.support.waiting import eventually

NUMBERS = """
    CREATE TABLE numbers AS
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {}) SELECT i FROM n
"""
SLOW = "SELECT max(a.i + b.i + c.i) FROM numbers a, numbers b, numbers c"


def is_being_read(path):
    with closing(sqlite3.connect(path, timeout=0)) as connection:
        try:
            connection.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            return True
    return False


async def test_a_plan_gives_its_rows_and_sql_that_runs_as_shown(ann, shop):
    before = shop.read_bytes()
    plan = orders(dimensions=(CHANNEL,), where=between("2024-03-01", "2024-03-31"))
    parts = await preview(ann, plan)
    result = parts[0].result
    assert sorted(rows_of(parts)) == [("online", 225), ("retail", 45)]
    assert rows_of(parts) == reference_rows(shop, result.sql)
    assert [(column.name, column.type) for column in result.columns] == [
        ("channel", common_pb2.VALUE_TYPE_TEXT),
        ("total", common_pb2.VALUE_TYPE_REAL),
    ]
    assert (result.component_id, result.chart, result.truncated) == ("c1", "table", False)
    assert shop.read_bytes() == before


async def test_no_rows_still_give_one_part_with_the_columns(ann):
    (part,) = await preview(ann, "SELECT name FROM tags WHERE id < 0")
    assert [column.name for column in part.result.columns] == ["name"]


async def test_cells_arrive_exactly(ann, shop):
    make_database(
        shop,
        """CREATE TABLE odd (big INTEGER, exact TEXT, endless REAL, raw BLOB, broken TEXT, none);
        INSERT INTO odd VALUES (9007199254740993, '12345678901234567.89', 9e999, x'00ff',
            CAST(x'61ff62' AS TEXT), NULL), (9007199254740992, '', 0, x'', '', NULL)""",
    )
    names = ("big", "exact", "endless", "raw", "broken", "none")
    big = m.Constant(value=9007199254740993)
    plan = m.Plan(
        source="odd",
        details=tuple(m.Dimension(name=name, of=m.Field(column=name)) for name in names),
        where=m.Compare(left=m.Field(column="big"), operator="=", right=big),
    )
    assert rows_of(await preview(ann, plan)) == [
        (9007199254740993, "12345678901234567.89", None, b"\x00\xff", "a\ufffdb", None)
    ]


async def test_a_million_rows_are_capped_and_totals_cover_them_all(ann, shop):
    make_database(shop, NUMBERS.format(1_000_000))
    for max_rows, expected in ((0, 1000), (2_000_000, 100_000)):
        parts = await preview(ann, "SELECT i FROM numbers", max_rows=max_rows)
        assert rows_of(parts) == [(i + 1,) for i in range(expected)]
        assert parts[0].result.truncated
    assert rows_of(await preview(ann, "SELECT sum(i) FROM numbers")) == [(500_000_500_000,)]


async def test_truncated_means_that_a_row_was_left_out(ann):
    for max_rows, truncated in ((7, True), (8, False)):
        (part,) = await preview(ann, "SELECT id FROM orders", max_rows=max_rows)
        assert (len(part.result.rows), part.result.truncated) == (max_rows, truncated)
    with fails_with(InvalidArgument, "INVALID_MAX_ROWS"):
        await preview(ann, "SELECT id FROM orders", max_rows=-1)


async def test_large_rows_come_in_small_parts_and_huge_ones_are_refused(ann, shop):
    make_database(
        shop,
        """CREATE TABLE texts AS SELECT replace(hex(zeroblob(70000)), '0', '北') AS large,
            hex(zeroblob(500000)) AS larger FROM orders;
        CREATE TABLE files AS SELECT zeroblob(5000000) AS huge""",
    )
    parts = await preview(ann, "SELECT large FROM texts")
    assert rows_of(parts) == [("北" * 140_000,)] * 8
    assert all(part.ByteSize() < 1_000_000 for part in parts)
    assert [field.name for field, _ in parts[1].result.ListFields()] == ["component_id", "rows"]
    for sql in ("SELECT larger FROM texts", "SELECT huge FROM files"):
        with fails_with(ResourceExhausted, "VALUE_TOO_LARGE"):
            await preview(ann, sql)


async def test_a_timeout_stops_the_query_itself(home, shop):
    make_database(shop, NUMBERS.format(5000))
    async with hosted(home, "sqlgen", data=(str(shop),), query_timeout_seconds=0.3) as server:
        with fails_with(DeadlineExceeded, "QUERY_TIMED_OUT"):
            await preview(server.caller().sqlgen, SLOW)
        await eventually(lambda: not is_being_read(shop))


async def test_a_page_gives_its_parts_up_to_the_one_that_times_out_and_stops_the_rest(home, shop):
    make_database(shop, NUMBERS.format(5000))
    async with hosted(home, "sqlgen", data=(str(shop),), query_timeout_seconds=1) as server:
        ann, parts = server.caller().sqlgen, []
        page = await build(ann, *(f"SELECT {n}" for n in range(7)), SLOW, SLOW, SLOW)
        with fails_with(DeadlineExceeded, "QUERY_TIMED_OUT"):
            async for part in ann.QueryPage(pb.QueryPageRequest(page_id=page.page_id)):
                parts.append(part)
        assert rows_of(parts) == [(n,) for n in range(7)]
        await eventually(lambda: not is_being_read(shop))
        entries = (await ann.ListAuditEntries(pb.ListAuditEntriesRequest())).entries
        assert len(entries) == 10
        assert sum(entry.row_count for entry in entries) == 7


async def test_cancelling_stops_the_query_itself(home, shop):
    make_database(shop, NUMBERS.format(5000))
    async with hosted(home, "sqlgen", data=(str(shop),), query_timeout_seconds=600) as server:
        ann = server.caller().sqlgen
        call = asyncio.create_task(preview(ann, SLOW))
        await eventually(lambda: is_being_read(shop))
        assert rows_of(await preview(ann, "SELECT count(*) FROM tags")) == [(3,)]
        call.cancel()
        await eventually(lambda: not is_being_read(shop))


@pytest.mark.parametrize(
    ("asked", "reason"),
    [
        (pb.Component(), "INVALID_COMPONENT"),
        (component("SELECT 1", chart="radar"), "INVALID_COMPONENT"),
        (component("SELECT 1" + " " * 100_000), "INVALID_COMPONENT"),
        (pb.Component(plan_json="{"), "INVALID_PLAN"),
        (component(orders(source="nowhere")), "INVALID_PLAN"),
        (component("DELETE FROM orders"), "SQL_REFUSED"),
        (
            component("SELECT sum(total) FROM orders o JOIN order_lines l ON l.order_id = o.id"),
            "DOUBLE_COUNTING",
        ),
        (component("SELECT sum(9223372036854775807 - id) FROM orders"), "QUERY_FAILED"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_bad_component_is_refused_with_its_reason(ann, asked, reason):
    with fails_with(InvalidArgument, reason):
        await anext(ann.Preview(pb.PreviewRequest(component=asked)))


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM orders",
        "SELECT 1; DROP TABLE orders",
        "CREATE TEMP TABLE t (x)",
        "PRAGMA query_only = OFF",
        "ATTACH '{folder}/new' AS other",
        "VACUUM INTO '{folder}/new'",
        "SELECT sql FROM sqlite_master",
        "SELECT load_extension('{folder}/new')",
    ],
)
def test_the_connection_refuses_what_the_guard_might_miss(shop, sql):
    before, sql = shop.read_bytes(), sql.format(folder=shop.parent)
    with fails_with(InvalidArgument, "SQL_REFUSED"):
        SqliteRun(shop, Query(sql, {}, sql), 10).fetch()
    assert (list(shop.parent.iterdir()), shop.read_bytes()) == ([shop], before)


def test_columns_of_one_name_are_told_apart(shop):
    sql = "SELECT 1 AS a, 2 AS a, 3 AS a_2"
    assert SqliteRun(shop, Query(sql, {}, sql), 10).fetch().columns == ("a", "a_3", "a_2")
