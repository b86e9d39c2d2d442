"""A schema in the manner of TPC-H: no declared keys, and each table's initial on its columns."""

import pytest

from tallytree_sqlgen.catalog.naming import shared_prefix
from tallytree_sqlgen.planning.outcomes import Clarification
from tests.sqlgen.builtin.conftest import Asker
from tests.support.shop import make_database

TRADE = """
CREATE TABLE nation (n_nationkey INTEGER, n_name TEXT, n_comment TEXT);
CREATE TABLE supplier (s_suppkey INTEGER, s_name TEXT, s_nationkey INTEGER);
CREATE TABLE customer (c_custkey INTEGER, c_name TEXT, c_nationkey INTEGER);
CREATE TABLE orders (o_orderkey INTEGER, o_custkey INTEGER, o_totalprice REAL);
CREATE TABLE lineitem (l_orderkey INTEGER, l_suppkey INTEGER, l_quantity REAL, l_shipmode TEXT);
INSERT INTO nation VALUES (1, 'PERU', ''), (2, 'KENYA', '');
INSERT INTO supplier VALUES (1, 'Andes Tin', 1), (2, 'Rift Tea', 2), (3, 'Lima Salt', 1);
INSERT INTO customer VALUES (1, 'Mills', 2), (2, 'Forge', 1), (3, 'Docks', 2);
INSERT INTO orders VALUES (1, 1, 100), (2, 2, 30), (3, 1, 5);
INSERT INTO lineitem VALUES
    (1, 1, 7, 'AIR'), (1, 3, 1, 'RAIL'), (2, 2, 20, 'AIR'), (3, 2, 300, 'AIR');
"""


@pytest.fixture(scope="module")
def trade(tmp_path_factory):
    return Asker(make_database(tmp_path_factory.mktemp("trade") / "own.sqlite", TRADE))


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("total quantity by ship mode", [("AIR", 327), ("RAIL", 1)]),
        ("total quantity by l_shipmode", [("AIR", 327), ("RAIL", 1)]),
        ("top 2 customers by total price", [("Mills", 105), ("Forge", 30)]),
        ("number of orders by nation", [("KENYA", 2), ("PERU", 1)]),
        ("total quantity for suppliers in PERU", [(8,)]),
        ("total quantity for customers in PERU", [(20,)]),
    ],
)
def test_the_initials_need_not_be_said(trade, text, rows):
    assert trade.rows(text) == rows


def test_a_title_leaves_the_initials_out(trade):
    title = trade.proposal("number of orders with a total price over 20").title
    assert title == "Orders, totalprice > 20"


def test_the_nearer_of_two_ways_to_a_table_is_not_taken_for_granted(trade):
    asked = trade.outcome("total quantity in PERU")
    assert isinstance(asked, Clarification)
    assert [trade.run(choice.proposal) for choice in asked.choices] == [[(8,)], [(20,)]]


@pytest.mark.parametrize(
    ("table", "columns", "prefix"),
    [
        ("partsupp", "ps_partkey ps_suppkey ps_cost", "ps_"),
        ("parts", "p_key p_name size", ""),
        ("points", "x_min x_max x_mean", ""),
        ("cars", "car_id car_name car_year", ""),
        ("tests", "t_value t_limit", ""),
    ],
)
def test_only_a_tables_own_initials_on_every_column_are_a_prefix(table, columns, prefix):
    assert shared_prefix(table, columns.split()) == prefix
