from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from tallytree.errors import DeadlineExceeded, InvalidArgument
from tallytree_sqlgen.queries import Query
from tests.support.errors import fails_with

TYPED = ("duckdb", "postgres", "mysql")
TOKEN = "123e4567-e89b-12d3-a456-426614174000"
ENDLESS = {
    "duckdb": "SELECT * FROM range(100000000000)",
    "postgres": "SELECT generate_series(1, 100000000000)",
    "mysql": "SELECT seq FROM seq_1_to_100000000000 LIMIT 100000000000",
}


def query(sql, **parameters):
    return Query(sql, parameters, sql)


@pytest.fixture(scope="module")
def one_row(databases):
    made = {}

    def on(dialect):
        script = "CREATE TABLE t (x INTEGER); INSERT INTO t VALUES (1)"
        return made.get(dialect) or made.setdefault(dialect, databases.create(dialect, script))

    return on


@pytest.mark.parametrize(
    ("dialect", "value", "cell"),
    [
        *((dialect, "DATE '2024-03-31'", date(2024, 3, 31)) for dialect in TYPED),
        *((dialect, "CAST('09:30:00' AS TIME)", "09:30:00") for dialect in TYPED),
        *((dialect, f"CAST('{TOKEN}' AS UUID)", TOKEN) for dialect in TYPED),
        *(
            (dialect, value, cell)
            for dialect in ("duckdb", "postgres")
            for value, cell in {
                "TIMESTAMPTZ '2024-06-30 17:30:00'": datetime(2024, 6, 30, 17, 30, tzinfo=UTC),
                "INTERVAL '2 days 3 hours'": "2 days 03:00:00",
                "-INTERVAL '90 minutes'": "-01:30:00",
                "ARRAY[12345678901234567.89, NULL]": "[12345678901234567.89, null]",
                "ARRAY['北京', 'a\"b']": '["北京", "a\\"b"]',
                "CAST('{\"n\": 0.10000000000000000001}' AS JSON)": '{"n": 0.10000000000000000001}',
                "CAST('ab' AS BYTEA)": b"ab",
            }.items()
        ),
        ("duckdb", "{'day': DATE '2024-03-31'}", '{"day": "2024-03-31"}'),
        ("postgres", "DATE 'infinity'", "infinity"),
        ("postgres", "INTERVAL '1 month'", "1 mon"),
        ("mysql", "FROM_UNIXTIME(0)", datetime(1970, 1, 1)),
        ("mysql", "x'00ff'", b"\0\xff"),
        ("mysql", "1 / 3", Decimal("0." + "3" * 30)),
    ],
)
def test_every_kind_of_value_becomes_a_cell(one_row, dialect, value, cell):
    assert one_row(dialect).run(query(f"SELECT {value}")).rows == [(cell,)]


@pytest.mark.parametrize("dialect", TYPED)
def test_parameters_are_bound_and_percent_signs_stay(one_row, dialect):
    mark, percent = ("$name", "%") if dialect == "duckdb" else ("%(name)s", "%%")
    text = "O'Neil \\ 50%_off 北京"
    database = one_row(dialect)
    assert database.run(query(f"SELECT {mark}, '5{percent}'", name=text)).rows == [(text, "5%")]
    assert database.run(query(f"SELECT '5{percent}'")).rows == [("5%",)]
    empty = database.run(query("SELECT x, x FROM t WHERE x = 2"))
    assert (empty.columns, empty.rows) == (("x", "x_2"), [])


@pytest.mark.parametrize("dialect", TYPED)
def test_the_row_cap_does_not_fetch_the_rest(one_row, dialect):
    result = one_row(dialect).run(query(ENDLESS[dialect]), max_rows=450)
    assert (len(result.rows), result.truncated) == (450, True)


@pytest.mark.parametrize("dialect", TYPED)
def test_the_database_keeps_the_time_limit_by_itself(one_row, dialect):
    slow = query(f"SELECT count(*) FROM ({ENDLESS[dialect]}) AS a(x) WHERE x + x = 1")
    if dialect == "mysql":
        slow = query("SELECT count(*) FROM seq_1_to_100000000000 WHERE seq + seq = 1")
    with fails_with(DeadlineExceeded, "QUERY_TIMED_OUT"):
        one_row(dialect).engine.run(slow, 10, 0.3).fetch()


@pytest.mark.parametrize("dialect", TYPED)
def test_the_connection_refuses_writes_that_the_guard_might_miss(one_row, dialect):
    database = one_row(dialect)
    for sql in (
        "DELETE FROM t",
        "DROP TABLE t",
        "SELECT 1; COMMIT; DELETE FROM t",
        "WITH d AS (DELETE FROM t RETURNING *) SELECT * FROM d",
        "SELECT * INTO u FROM t",
    ):
        with pytest.raises(InvalidArgument):
            database.run(query(sql))
    assert database.rows("SELECT x FROM t") == [(1,)]


def test_duckdb_reaches_no_other_file(one_row, tmp_path):
    (tmp_path / "other.csv").write_text("x\n1\n")
    for sql in (
        f"SELECT * FROM '{tmp_path}/other.csv'",
        f"SELECT * FROM read_text('{tmp_path}/other.csv')",
        f"COPY t TO '{tmp_path}/new.csv'",
        f"ATTACH '{tmp_path}/new.duckdb'",
        "SET enable_external_access = true",
    ):
        with fails_with(InvalidArgument, "SQL_REFUSED"):
            one_row("duckdb").run(query(sql))
    assert [path.name for path in tmp_path.iterdir()] == ["other.csv"]


def test_queries_that_share_a_duckdb_are_each_confined_and_leave_the_file_free(databases):
    database = databases.create("duckdb", "CREATE TABLE t (x INTEGER); INSERT INTO t VALUES (1)")
    engine = database.engine.lanes(2)[0].enter_result
    assert engine == database.engine
    for expected in (1, 2):
        with engine.connect(60) as first, engine.connect(60) as second:
            for session in (first, second):
                settings = "current_setting('TimeZone'), current_setting('max_execution_time')"
                assert session.rows(f"SELECT x, {settings} FROM t") == [(expected, "UTC", 60_000)]
                with fails_with(InvalidArgument, "SQL_REFUSED"):
                    session.rows(f"FROM read_text('{__file__}')")
                with fails_with(InvalidArgument, "QUERY_FAILED"):
                    session.rows("SET max_execution_time = 0")
        database.execute("UPDATE t SET x = x + 1")


def test_each_query_of_a_sqlite_lane_is_confined_and_sees_the_latest_rows(databases):
    database = databases.create("sqlite", "CREATE TABLE t (x INTEGER); INSERT INTO t VALUES (1)")
    with database.engine.lanes(1)[0] as engine:
        for expected in (1, 2):
            run = engine.run(query("SELECT x FROM t"), 10, 60)
            assert run.fetch().rows == [(expected,)]
            run.stop()
            with fails_with(InvalidArgument, "SQL_REFUSED"):
                engine.run(query("DELETE FROM t"), 10, 60).fetch()
            database.execute("UPDATE t SET x = x + 1")
