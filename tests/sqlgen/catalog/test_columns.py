from datetime import date

import pytest

from tallytree_sqlgen.catalog.profiles import VALUES_PER_COLUMN

MANY = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 30000)"


@pytest.fixture
def column_of(catalog_of):
    def read(definition, values):
        rows = ", ".join(f"({value})" for value in values.split(", "))
        catalog = catalog_of(
            f"CREATE TABLE things ({definition}); INSERT INTO things VALUES {rows}"
        )
        return catalog.table("things").columns[0]

    return read


@pytest.mark.parametrize(
    ("definition", "values", "kind", "role"),
    [
        ("amount NUMERIC(10,2)", "1, 2", "real", "measure"),
        ("amount", "1, 2.5", "real", "measure"),
        ("amount INTEGER", "1, 'n/a', 1", "text", "category"),
        ("paid INTEGER", "5, 7", "integer", "measure"),
        ("number_of_seats INTEGER", "5, 7", "integer", "measure"),
        ("sales_per_year INTEGER", "1500, 2000", "integer", "measure"),
        ("lead_time INTEGER", "3, 14", "integer", "measure"),
        ("customerId INTEGER", "5, 7", "integer", "id"),
        ("customerid INTEGER", "5, 7", "integer", "id"),
        ("order_number INTEGER", "5, 7", "integer", "id"),
        ("thing INTEGER", "5, 7", "integer", "id"),
        ("zip INTEGER", "10115, 10117", "integer", "id"),
        ("home_phone INTEGER", "5550100, 5550101", "integer", "id"),
        ("订单编号 INTEGER", "5, 7", "integer", "id"),
        ("year INTEGER", "2023, 2024", "integer", "category"),
        ("year_built REAL", "1923, 2024", "real", "category"),
        ("order_month INTEGER", "202401, 202402", "integer", "category"),
        ("order_date INTEGER", "20240131, 20240201", "integer", "category"),
        ("status INTEGER", "1, 2", "integer", "category"),
        ("active BOOLEAN", "0, 1", "boolean", "category"),
        ("is_new INTEGER", "0, 1", "boolean", "category"),
        ("email TEXT", "'a@example.com'", "text", "label"),
        ("photo BLOB", "x'00ff'", "binary", "label"),
    ],
)
def test_type_and_role_follow_the_name_and_the_values(column_of, definition, values, kind, role):
    column = column_of(definition, values)
    assert (column.type, column.role) == (kind, role)


@pytest.mark.parametrize(
    ("definition", "values", "storage"),
    [
        ("x TEXT", "'2024-03-31', '', ' ', NULL", "date"),
        ("x DATE", "'2024-03-31', '2024-03-31 18:00'", "local"),
        ("x TEXT", "'2024-03-31T18:00:00.250'", "local"),
        ("x TEXT", "'2024-03-31T18:00Z', '2024-03-31 18:00:00-05:00'", "zoned"),
        ("x DATE", "NULL", "date"),
        ("created_at INTEGER", "1711900000", "unix_seconds"),
        ("x TIMESTAMP", "1711900000000", "unix_milliseconds"),
        ("x DATE", "'31/03/2024'", None),
        ("x DATE", "'2024-3-31'", None),
        ("x DATE", "'2024-31-03'", None),
        ("x DATE", "'2024-03'", None),
        ("x DATE", "'2024-03-31', 'unknown'", None),
        ("x DATE", "'2024-03-31', 45382", None),
        ("x DATE", "2460400.5", None),
        ("x DATETIME", "'2024-03-31T18:00Z', '2024-03-31T18:00'", None),
        ("x DATETIME", "'2024-03-31 6:00 PM'", None),
        ("x DATETIME", "2024033118", None),
        ("population INTEGER", "1400000000", None),
        ("elapsed_time INTEGER", "1400000000", None),
    ],
)
def test_only_comparable_dates_and_times_are_time(column_of, definition, values, storage):
    column = column_of(definition, values)
    assert column.time_storage == storage
    assert (column.role == "time") == (storage is not None)
    if storage and values != "NULL":
        assert column.minimum == column.maximum == date(2024, 3, 31)


def test_one_odd_row_among_many_is_noticed(catalog_of):
    table = catalog_of(f"""
        CREATE TABLE t (code, other_code, day, amount);
        {MANY} INSERT INTO t SELECT i, 'c' || i, date('2000-01-01', i || ' days'), i FROM n;
        INSERT INTO t VALUES (29999, 'last', '31.12.2024', 'none');
    """).table("t")
    assert not table.column("code").unique
    assert table.column("other_code").unique
    assert table.column("day").role != "time"
    assert table.column("amount").role != "measure"


def test_one_missing_value_among_many_is_noticed(catalog_of):
    table = catalog_of(f"""
        CREATE TABLE t (whole, number, word, day);
        {MANY} INSERT INTO t SELECT i, i, 'a', '2024-03-31' FROM n;
        INSERT INTO t VALUES (0, NULL, NULL, '');
    """).table("t")
    assert [column.has_nulls for column in table.columns] == [False, True, True, True]


def test_the_value_index_is_bounded_and_holds_rare_values(catalog_of):
    table = catalog_of(f"""
        CREATE TABLE t (many TEXT, few TEXT);
        {MANY} INSERT INTO t SELECT 'v' || i, CASE WHEN i < 9000 THEN 'some' ELSE 'most' END FROM n;
        INSERT INTO t VALUES ('v1', 'rare'), ('v2', hex(zeroblob(60))), ('v3', ''), ('v4', NULL);
    """).table("t")
    assert len(table.column("many").values) == VALUES_PER_COLUMN
    assert table.column("many").distinct_count == 30000
    assert table.column("few").values == ("most", "some", "rare")
    assert table.column("few").distinct_count == 5


@pytest.mark.parametrize(
    ("columns", "labels"),
    [
        ("title TEXT, name TEXT", ("name",)),
        ("Title TEXT, LastName TEXT, FirstName TEXT", ("FirstName", "LastName")),
        ("city_name TEXT, agent_name TEXT", ("agent_name",)),
        ("title TEXT", ("title",)),
        ("名称 TEXT", ("名称",)),
        ("city_name TEXT", ()),
    ],
)
def test_label_columns_say_what_a_row_is_called(catalog_of, columns, labels):
    assert catalog_of(f"CREATE TABLE agents ({columns})").table("agents").label_columns == labels


@pytest.mark.parametrize(
    ("definition", "values", "kind"),
    [("x INTEGER", "4, '', ' ', 9", "integer"), ("x", "4, '', 4.5, 9, NULL", "real")],
)
def test_blanks_among_numbers_are_missing_numbers(column_of, definition, values, kind):
    column = column_of(definition, values)
    assert (column.type, column.role, column.minimum, column.maximum) == (kind, "measure", 4, 9)
    assert column.has_blanks
    assert column.has_nulls


def test_one_blank_among_many_numbers_is_noticed(catalog_of):
    table = catalog_of(f"""
        CREATE TABLE t (whole, blank, worded);
        {MANY} INSERT INTO t SELECT i, i, iif(i % 2, i, '') FROM n;
        INSERT INTO t VALUES (0, '', 'n/a');
    """).table("t")
    found = [(column.type, column.has_blanks) for column in table.columns]
    assert found == [("integer", False), ("integer", True), ("text", False)]


@pytest.mark.parametrize(
    ("columns", "rows", "name", "parts"),
    [
        ("year, month, day", "(2024, 2, 29), (2023, NULL, 1)", "date", ("year", "month", "day")),
        ("Year, Month, Date", "(2024, 2, 'soon')", "calendar_date", ("Year", "Month")),
        ("年, 月, 日", "(2024, 2, 29), (2024, 2, 30)", "date", ("年", "月")),
        ("year, month, day, at", "(2024, 2, 1, '2024-02-01T09:00Z')", "date", None),
        ("year, month, day, born", "(2024, 2, 1, '1990-05-06')", "date", None),
        ("year, month, day, sold", "(2024, 2, 1, '2024-02-01')", None, None),
        ("year, month, at", "(2024, 2, '2024-02-11T09:00Z')", None, None),
        ("year, month", "(2024, 0), (2024, 11)", None, None),
        ("year, month", "(3, 6)", None, None),
        ("year, day", "(2024, 6)", None, None),
    ],
)
def test_a_year_a_month_and_a_day_make_a_date(catalog_of, columns, rows, name, parts):
    table = catalog_of(f"CREATE TABLE t ({columns}); INSERT INTO t VALUES {rows}").table("t")
    assert table.time_column == name
    made = [(c.name, c.parts, c.time_storage, c.maximum.month) for c in table.columns if c.parts]
    assert made == ([(name, parts or ("year", "month", "day"), "date", 2)] if name else [])
