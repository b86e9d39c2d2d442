"""Written SQL gives, over blanks among numbers, what SQLite gives over nulls in their place."""

import sqlite3
from contextlib import closing

import pytest

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.guard.blanks import NOTE
from tallytree_sqlgen.queries import prepare
from tests.sqlgen.compiler.database import NOW, Database

TABLES = """
CREATE TABLE t (id INTEGER PRIMARY KEY, g TEXT, n INTEGER);
INSERT INTO t VALUES (1, 'a', 2), (2, 'a', ''), (3, 'a', 9), (4, 'b', 4), (5, 'b', ' '),
    (6, 'b', NULL), (7, 'c', ''), (8, 'd', 4.5);
CREATE TABLE u (id INTEGER PRIMARY KEY, m INTEGER); INSERT INTO u VALUES (1, 4), (2, ''), (3, 5);
"""
AS_OVER_NULLS = """
SELECT AVG(n), MAX(N), SUM(n > 3), AVG(n = 4), COUNT(n), COUNT(DISTINCT n) FROM t
SELECT AVG(CAST(n AS REAL)), AVG(ROUND((n))), MAX(COALESCE(n, 0)) FROM t
SELECT id FROM t WHERE n > '3' OR n IN (SUBSTR('12', 2), '0')
SELECT id FROM t WHERE n NOT BETWEEN 1 AND 5
SELECT id FROM t WHERE NOT n = 4
SELECT id FROM t WHERE n IN (SELECT m FROM u)
SELECT id FROM t WHERE n NOT IN (SELECT id FROM u)
SELECT id FROM t WHERE (SELECT m FROM u WHERE u.id = t.id) > '3'
SELECT n AS v FROM t WHERE v > 3
SELECT COUNT(*) FROM t JOIN u ON t.n = u.m
SELECT COUNT(*) FROM (t a JOIN t b ON a.n < b.n)
SELECT COUNT(*), MAX(n) FROM t JOIN (SELECT DISTINCT n FROM t) USING (n)
SELECT COUNT(*) FROM t NATURAL JOIN (SELECT DISTINCT m AS n FROM u)
SELECT COUNT(*) FROM t GROUP BY n ORDER BY 1
SELECT AVG(s) FROM (SELECT g, SUM(n) s FROM t GROUP BY g)
SELECT AVG(v), COUNT(*) FROM (SELECT 1 AS v UNION SELECT n FROM t)
SELECT (SELECT * FROM (SELECT n FROM t WHERE id = 2)) > 3
SELECT * FROM t ORDER BY 3 DESC, 1
SELECT t.n AS v FROM t UNION SELECT 7 ORDER BY n DESC
SELECT n FROM (SELECT n FROM t UNION ALL SELECT m FROM u ORDER BY 1 DESC LIMIT 4) WHERE n > '4'
SELECT id, RANK() OVER (ORDER BY n DESC) FROM t ORDER BY id
SELECT n FROM t ORDER BY n NULLS FIRST
WITH x(v) AS (SELECT n FROM t) SELECT AVG(v), MAX(v) FROM x
"""


@pytest.fixture(scope="module")
def blanks(databases):
    return Database(databases, "sqlite", TABLES)


@pytest.mark.parametrize("sql", AS_OVER_NULLS.strip().splitlines())
def test_the_answer_is_that_over_nulls(blanks, sql):
    with closing(sqlite3.connect(":memory:")) as reference:
        reference.executescript(TABLES.replace("''", "NULL").replace("' '", "NULL"))
        expected = reference.execute(sql).fetchall()
    query = prepare(sql, blanks.catalog, NOW)
    assert blanks.run(query)[1] == expected
    assert NOTE in query.notes
    assert blanks.written(query.shown_sql) == expected
    assert prepare(query.shown_sql, blanks.catalog, NOW).shown_sql == query.shown_sql


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT n FROM t ORDER BY n LIMIT 1",
        "SELECT n FROM (SELECT * FROM t ORDER BY 3 LIMIT 1)",
        "SELECT n AS least FROM t ORDER BY least LIMIT 1",
        "SELECT (SELECT n FROM t UNION SELECT m FROM u ORDER BY 1 LIMIT 1)",
        "SELECT 7 AS v UNION SELECT n FROM t ORDER BY v LIMIT 1",
        "SELECT v FROM (SELECT 7 AS v UNION SELECT n FROM t) ORDER BY v LIMIT 1",
        "SELECT n FROM (SELECT n, RANK() OVER (ORDER BY n) AS place FROM t) WHERE place = 1",
    ],
)
def test_a_blank_is_never_the_least(blanks, sql):
    assert blanks.written(sql) == [(2,)]


def test_a_query_that_looks_for_blanks_finds_them_or_is_refused(blanks):
    assert blanks.written("SELECT SUM(n = ''), SUM(TRIM(n) <> ''), MAX(n) FROM t") == [(4, 4, 9)]
    for test in ("typeof(n) = 'text'", "LENGTH(TRIM(n)) = 0", "n IN ('', ' ')", "n LIKE ''"):
        with pytest.raises(InvalidArgument, match="IS NULL"):
            blanks.written(f"SELECT COUNT(*) FROM t WHERE {test}")
    assert blanks.written("SELECT MAX(LENGTH(COALESCE(n, ''))) FROM t") == [(3,)]


def test_a_query_of_other_columns_is_left_alone(blanks):
    query = prepare("SELECT g, COUNT(*) FROM t GROUP BY g", blanks.catalog, NOW)
    assert (query.notes, "CAST" in query.sql) == ((), False)
