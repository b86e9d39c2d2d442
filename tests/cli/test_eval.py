import json
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from tallytree import Result
from tallytree.errors import InvalidArgument
from tallytree.graphstore.v1.graphstore_pb2 import ListGraphsRequest
from tallytree.sqlgen.v1.sqlgen_pb2 import ListPagesRequest
from tallytree_cli.evaluation.cases import read_cases
from tallytree_cli.evaluation.comparing import Comparison, rounded_places
from tallytree_cli.sample_data.generate import write_sample_data

EXAMPLE = Path(__file__).parents[2] / "examples" / "demo-questions.yaml"
BIG = 9007199254740993


def result(rows, *, truncated=False):
    return Result("c1", "", "table", "", tuple("abc"[: len(rows[0])]), rows, truncated)


@pytest.mark.parametrize(
    ("expected", "actual", "same"),
    [
        ([("a", 1), ("b", 2)], [(2.0, "b"), (1.0, "a")], True),
        ([(1, 2), (2, 3), (3, 1)], [(2, 1), (3, 2), (1, 3)], True),
        ([(0.3, None)], [(0.1 + 0.2, None)], True),
        ([(0.3, 1), (0.1 + 0.2, 2)], [(0.3, 2), (0.1 + 0.2, 1)], True),
        ([("2024", date(2024, 3, 1), Decimal("1.50"))], [(2024, "2024-03-01", 1.5)], True),
        ([("a", 1), ("b", 2)], [("a", 2), ("b", 1)], False),
        ([(1,), (1,), (2,)], [(1,), (2,), (2,)], False),
        ([(BIG,)], [(BIG - 1,)], False),
        ([(1000.0,)], [(1000.01,)], False),
        ([(None,)], [(0,)], False),
        ([("007",)], [(7,)], False),
        ([(1,)], [(1, 1)], False),
    ],
)
def test_rows_are_a_multiset_with_columns_in_any_order(expected, actual, same):
    assert (Comparison().differences(result(expected), result(actual)) == []) is same


def test_order_rounding_and_truncation_count():
    rows = result([(1,), (2,)])
    assert "Out of order" in Comparison(ordered=True).differences(rows, result([(2,), (1,)]))[0]
    assert Comparison().differences(rows, result(rows.rows, truncated=True))
    assert Comparison().differences(result(rows.rows, truncated=True), rows)
    rounded = Comparison(places=rounded_places("SELECT ROUND(avg(coalesce(x, 0)), 2) FROM t"))
    assert not rounded.differences(result([(3.33,)]), result([(10 / 3,)]))
    assert rounded.differences(result([(3.34,)]), result([(10 / 3,)]))
    assert rounded_places("SELECT 'round(x, 1)'") is None


@pytest.mark.parametrize(
    ("text", "saying"),
    [
        ("", "no questions"),
        ("- question: [", "not valid YAML"),
        ("- sql: SELECT 1", '"question" is missing'),
        ("- {question: orders, SQL: SELECT 1}", 'unknown key "SQL"'),
        ("- {question: orders, sql: ''}", '"sql" is wrong'),
        ("- {question: orders, now: soon}", '"now" is not a date'),
        ('{"question": "orders"}\n{oops', "line 2"),
    ],
)
def test_a_faulty_file_is_refused_before_anything_is_asked(tmp_path, text, saying):
    (tmp_path / "cases").write_text(text)
    with pytest.raises(InvalidArgument, match=saying):
        read_cases(tmp_path / "cases")


def test_each_question_gets_its_verdict_and_nothing_is_left_behind(command, client):
    march = "SELECT count(*) FROM orders WHERE ordered_at LIKE '2024-03%'"
    cases = [
        {"question": "how many orders last month", "now": "2024-04-10", "sql": march},
        {"question": "how many orders", "sql": march},
        {"question": "churn by plan", "sql": march},
        {"question": "churn by plan"},
        {"question": "how many orders"},
        {"question": "how many orders", "sql": "SELECT count(*) FROM nowhere"},
    ]
    (command.folder / "cases.jsonl").write_text("\n".join(map(json.dumps, cases)))
    finished = command.run("eval", "cases.jsonl", "--json")
    verdicts = [case["verdict"] for case in finished.json["cases"]]
    assert verdicts == ["right", "wrong", "declined", "right", "wrong", "failed"]
    assert finished.json["cases"][1]["differences"] == ["Missing: (4)", "Unexpected: (8)"]
    assert (finished.code, finished.json["right"]) == (1, 2)
    assert not client.sqlgen.ListPages(ListPagesRequest()).pages
    assert not client.graphstore.ListGraphs(ListGraphsRequest()).graphs


def test_the_example_is_right_on_the_sample_data(command):
    write_sample_data(command.folder / "demo.sqlite", date(2024, 6, 30))
    finished = command.run("eval", EXAMPLE, "--data", "demo.sqlite")
    assert "5 questions: 5 right, 0 wrong, 0 declined." in finished.stdout, finished.stdout
    assert finished.code == 0
