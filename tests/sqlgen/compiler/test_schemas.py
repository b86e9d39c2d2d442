"""Names, values and keys that the shop does not have."""

import pytest

from tallytree_sqlgen.queries import prepare
from tests.sqlgen.compiler.database import NOW

COUNT = {"n": {"count": ""}}


def test_awkward_names_survive_every_rewrite(make):
    database = make(
        """CREATE TABLE "order" ("index" INTEGER PRIMARY KEY, "a""b" TEXT);
        CREATE TABLE "Order Items" (
            "order" INTEGER REFERENCES "order", "createdAt" DATE, "group" TEXT, "销售额" REAL,
            "%(p1)s :p1" TEXT);
        INSERT INTO "order" VALUES (1, 'x'), (2, 'y');
        INSERT INTO "Order Items" VALUES
            (1, '2024-01-05', 'g', 2, 'v%'), (1, '2024-01-06', 'g', 3, 'v%'),
            (2, '2024-02-01', 'h', 4, 'v%')""",
    )
    query = database.prepare(
        source="Order Items",
        dimensions={
            'a"b': '$order.a"b',
            "select": "$group",
            "月\n份 %s": {"of": "$createdAt", "grain": "month"},
        },
        measures={"销售额": {"sum": "$销售额"}, "order": {"count": "order"}},
        where=["$%(p1)s :p1", "=", "v%"],
        top={"count": 1, "by": "销售额"},
        order=[{"by": "select"}],
    )
    expected = (['a"b', "select", "月\n份 %s", "销售额", "order"], [("x", "g", "2024-01", 5, 1)])

    assert database.run(query) == expected
    assert database.run(prepare(query.shown_sql, database.catalog, NOW)) == expected


KEYWORDS = """abort action add after all alter always analyze and as asc attach autoincrement before
begin between by cascade case cast check collate column commit conflict constraint create cross
current current_date current_time current_timestamp database default deferrable deferred delete desc
detach distinct do drop each else end escape except exclude exclusive exists explain fail false
filter first following for foreign from full generated glob group groups having if ignore immediate
in index indexed initially inner insert instead intersect into is isnull join key last left like
limit match materialized natural no not nothing notnull null nulls of offset on or order others
outer over partition plan pragma preceding primary query raise range recursive references regexp
reindex release rename replace restrict returning right rollback row rowid rows savepoint select
set table temp temporary then ties to transaction trigger true unbounded union unique update using
vacuum values view virtual when where window with without"""


def test_every_sql_keyword_can_be_a_name(shared):
    words = KEYWORDS.split()
    script = "".join(
        f'CREATE TABLE "{word}" ("{word}" INTEGER); INSERT INTO "{word}" VALUES (2), (1), (NULL);'
        for word in words
    )
    database = shared("sqlite", f"BEGIN; {script} COMMIT;")

    for word in words:
        where = {"not": [f"${word}", "=", 5]}
        rows = database.rows(source=word, dimensions={word: f"${word}"}, where=where)
        assert rows == [(1,), (2,), (None,)], word


@pytest.mark.parametrize(
    ("text", "found"),
    [("мОСК", ["Москва", "МОСКВА [*]"]), ("а [*", ["МОСКВА [*]"]), ("а?", []), ("!", ["hi!"])],
)
def test_like_ignores_case_beyond_ascii(make, text, found):
    script = "CREATE TABLE t (name TEXT); INSERT INTO t VALUES ('Москва'), ('МОСКВА [*]'), ('hi!')"
    where = {"like": "$name", "text": text}

    rows = make(script).rows(source="t", details={"name": "$name"}, where=where)

    assert sorted(name for (name,) in rows) == sorted(found)


def test_large_numbers_are_matched_exactly(make):
    database = make(
        """CREATE TABLE t (id BIGINT PRIMARY KEY, amount TEXT); INSERT INTO t VALUES
        (9007199254740992, '12345678901234567.88'), (9007199254740993, '12345678901234567.89')""",
    )
    exact = {"kind": "constant", "value": "12345678901234567.89", "type": "decimal"}

    for where in (["$id", "=", 9007199254740993], ["$amount", "=", exact]):
        assert database.rows(source="t", details={"id": "$id"}, where=where) == [
            (9007199254740993,)
        ]
    assert database.rows(source="t", measures=COUNT, where=["$id", "<", 10**30]) == [(2,)]


def test_a_table_can_be_joined_to_itself(make):
    database = make(
        """CREATE TABLE staff (id INTEGER PRIMARY KEY, name TEXT, boss_id INTEGER REFERENCES staff);
        INSERT INTO staff VALUES (1, 'ann', NULL), (2, 'bob', 1), (3, 'cy', 1), (4, 'di', 99)""",
    )
    up = {"relationship": "staff(boss_id)->staff"}
    boss = {"kind": "field", "path": [up], "column": "name"}
    leads = {"kind": "exists", "path": [{**up, "reverse": True}]}

    by_boss = database.rows(source="staff", dimensions={"boss": boss}, measures=COUNT)
    assert by_boss == [("ann", 2), (None, 2)]
    assert database.rows(source="staff", details={"name": "$name"}, where=leads) == [("ann",)]


def test_equal_rows_of_a_table_with_no_key_each_count(make):
    database = make(
        """CREATE TABLE shelves (aisle INTEGER, bay INTEGER, PRIMARY KEY (aisle, bay));
        CREATE TABLE visits (aisle INTEGER, bay INTEGER, "row_number" INTEGER,
            FOREIGN KEY (aisle, bay) REFERENCES shelves);
        CREATE TABLE items (aisle INTEGER, bay INTEGER, kind TEXT,
            FOREIGN KEY (aisle, bay) REFERENCES shelves);
        INSERT INTO shelves VALUES (1, 1), (1, 2);
        INSERT INTO visits VALUES (1, 1, 7), (1, 1, 7), (1, 2, 7);
        INSERT INTO items VALUES (1, 1, 'tea'), (1, 1, 'tea'), (1, 2, 'jam')""",
    )
    kind = "$shelves.items.kind"

    by_kind = database.rows(source="visits", dimensions={"kind": kind}, measures=COUNT)
    assert by_kind == [("tea", 2), ("jam", 1)]
    assert database.rows(source="visits", measures=COUNT, where=[kind, "=", "tea"]) == [(2,)]


def test_a_table_that_shares_its_parents_key_is_to_one(make):
    database = make(
        """CREATE TABLE users (id INTEGER PRIMARY KEY, credit REAL);
        CREATE TABLE profiles (user_id INTEGER PRIMARY KEY REFERENCES users, plan TEXT);
        INSERT INTO users VALUES (1, 5), (2, 3); INSERT INTO profiles VALUES (1, 'pro')""",
    )
    plan = {"dimensions": {"plan": "$profiles.plan"}, "measures": {"credit": {"sum": "$credit"}}}

    assert database.rows(source="users", **plan) == [("pro", 5), (None, 3)]


def test_a_to_many_filter_reads_an_unindexed_table_once(sqlite_shop):
    where = {"not": ["$orders.order_lines.quantity", ">", 2]}
    query = sqlite_shop.prepare(source="customers", measures=COUNT, where=where)

    steps = str(sqlite_shop.reference(f"EXPLAIN QUERY PLAN {query.shown_sql}"))

    assert "SUBQUERY" in steps
    assert "CORRELATED" not in steps
