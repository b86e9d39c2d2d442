"""Texts and numbers mean the same on every engine."""

from dataclasses import replace
from decimal import Decimal

import pytest

from tallytree_sqlgen.catalog.model import Relationship
from tests.sqlgen.compiler.database import rounded

COUNT = {"n": {"count": ""}}

WORDS = r"""CREATE TABLE t (id INTEGER PRIMARY KEY, word VARCHAR(20)); INSERT INTO t VALUES
    (1, 'cafe'), (2, 'Cafe'), (3, 'café'), (4, 'cafe '), (5, 'cafe'), (6, 'a\b'), (7, 'Zoo')"""


def test_texts_that_differ_in_case_accent_or_spaces_stay_apart(make):
    database = make(WORDS)
    measures = {"n": {"count": ""}, "share": {"share": {"count": ""}, "within": ["word"]}}
    extremes = {"n": {"count_distinct": "$word"}, "first": {"min": "$word"}}

    assert database.rows(
        source="t",
        dimensions={"word": "$word"},
        measures=measures,
        top={"count": 1, "by": "n", "per": ["word"]},
    ) == [(w, 1 + (w == "cafe"), 1) for w in ("Cafe", "Zoo", "a\\b", "cafe", "cafe ", "café")]
    assert database.rows(source="t", measures=extremes) == [(6, "Cafe")]


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        (["$word", "=", "cafe"], [1, 5]),
        (["$word", "<", "a"], [2, 7]),
        ({"in": "$word", "values": ["CAFE", "café", "a\\b"]}, [3, 6]),
        ({"like": "$word", "text": "AFE"}, [1, 2, 4, 5]),
        ({"like": "$word", "text": "É", "position": "end"}, [3]),
        ({"like": "$word", "text": "\\"}, [6]),
        ({"like": "$id", "text": "7"}, [7]),
        (
            {"among": "$word", "plan": {"source": "t", "details": {"w": "$word"}, "limit": 1}},
            [1, 5],
        ),
    ],
    ids=ascii,
)
def test_no_collation_widens_a_filter(make, where, ids):
    rows = make(WORDS).rows(source="t", details={"id": "$id"}, where=where)

    assert rows == [(number,) for number in ids]


@pytest.mark.parametrize("dialect", ["duckdb", "postgres", "mysql"])
def test_decimals_stay_exact(make):
    database = make(
        """CREATE TABLE t (amount DECIMAL(24, 2));
        INSERT INTO t VALUES (12345678901234567.89), (12345678901234567.88), (0.01)"""
    )
    exact = {"kind": "constant", "value": "12345678901234567.88", "type": "decimal"}
    measures = {"total": {"sum": "$amount"}, "taxed": {"sum": ["$amount", "*", 1.1]}}

    assert database.rows(source="t", measures=measures, where=["$amount", "!=", exact]) == [
        (Decimal("12345678901234567.90"), Decimal("13580246791358024.69"))
    ]


def test_whole_numbers_keep_their_fractions_and_do_not_overflow(make):
    database = make(
        """CREATE TABLE t (n INTEGER, big INTEGER, paid BOOLEAN); INSERT INTO t VALUES
        (1, 2000000000, TRUE), (0, 0, FALSE), (0, 0, FALSE), (NULL, 0, NULL)"""
    )
    measures = {
        "mean": {"avg": "$n"},
        "quarter": [{"sum": "$n"}, "/", {"count": ""}],
        "by_zero": [{"sum": "$n"}, "/", {"min": "$n"}],
        "square": {"max": ["$big", "*", "$big"]},
        "paid": {"sum": "$paid"},
        "unpaid": {"count": "", "where": ["$paid", "=", False]},
    }

    assert rounded(database.rows(source="t", measures=measures)) == rounded(
        [(1 / 3, 0.25, None, 4 * 10**18, 1, 2)]
    )
    assert database.rows(source="t", dimensions={"paid": "$paid"}) == [(False,), (True,), (None,)]


def test_text_can_be_read_as_a_number(make):
    database = make(
        """CREATE TABLE t (power TEXT);
        INSERT INTO t VALUES ('9'), (' 10.5'), ('-1e2'), ('null'), (''), ('7 kW'), (NULL)"""
    )
    power = {"kind": "field", "column": "power", "as_number": True}

    rows = database.rows(
        source="t", details={"n": power}, where={"not": {"is_null": power}}, order=[{"by": "n"}]
    )

    assert rows == [(-100,), (9,), (10.5,)]


@pytest.mark.parametrize("dialect", ["sqlite"])
def test_a_blank_among_numbers_is_null(make):
    database = make("CREATE TABLE t (n INTEGER); INSERT INTO t VALUES (2), (4), (''), (' '), (9)")
    measures = {"mean": {"avg": "$n"}, "most": {"max": "$n"}, "known": {"count": "$n"}}

    assert database.rows(source="t", measures=measures) == [(5, 9, 3)]
    assert database.rows(source="t", measures=COUNT, where=["$n", ">", 3]) == [(2,)]
    assert database.rows(source="t", measures=COUNT, where={"is_null": "$n"}) == [(2,)]


def test_an_inferred_key_of_text_is_matched_exactly(make):
    database = make(
        """CREATE TABLE kinds (code VARCHAR(9), size INTEGER);
        CREATE TABLE things (code VARCHAR(9));
        INSERT INTO kinds VALUES ('a', 1), ('A', 2); INSERT INTO things VALUES ('a')"""
    )
    link = Relationship("things", ("code",), "kinds", ("code",), inferred=True)
    database.catalog = replace(database.catalog, relationships=(link,))

    assert database.rows(source="things", details={"size": "$kinds.size"}) == [(1,)]
    assert database.rows(source="kinds", measures=COUNT, where={"exists": "things"}) == [(1,)]


def test_a_day_and_a_text_that_are_spelt_alike_are_two_values(shop_database):
    day = "2024-02-01"
    period = {"during": "$ordered_at", "period": {"kind": "dates", "first": day}}
    tests = [period, ["$ordered_at", ">=", day], ["$channel", "!=", day]]
    rows = shop_database.rows(source="orders", measures={"n": {"count": ""}}, where={"all": tests})
    assert rows == shop_database.reference(
        f"SELECT count(*) FROM orders WHERE ordered_at >= '{day}' AND channel <> '{day}'"
    )
