from pathlib import Path

import pytest
import yaml

from tallytree.errors import InvalidArgument
from tests.sqlgen.compiler.database import rounded
from tests.support.errors import fails_with


def load(*names):
    files = (Path(__file__).parent / "cases" / f"{name}.yaml" for name in names)
    return [case for file in files for case in yaml.safe_load(file.read_text("utf-8"))]


ANSWERED = load("double_counting", "filters", "results", "comparing")


@pytest.mark.parametrize("case", ANSWERED, ids=lambda case: case["name"])
def test_rows_match_reference_sql(case, shop_database):
    plan = case["plan"]
    query = shop_database.prepare(**plan)
    columns, rows = shop_database.run(query)

    assert rounded(rows) == rounded(shop_database.reference(case["same_rows_as"]))
    assert columns == [
        name
        for key in ("dimensions", "measures", "details")
        for name, column in plan.get(key, {}).items()
        if "hidden" not in column
    ]
    assert [case.get("notes", "?") in note for note in query.notes] == [True] * ("notes" in case)
    # The shown SQL can also be sent back, as a reviewer would.
    assert rounded(shop_database.written(query.shown_sql)) == rounded(rows)


@pytest.mark.parametrize("case", load("refused"), ids=lambda case: case["saying"])
def test_a_plan_with_no_right_answer_is_refused(case, sqlite_shop):
    with fails_with(InvalidArgument, case.get("reason", "INVALID_PLAN"), case["saying"]):
        sqlite_shop.prepare(**case["plan"])


def test_the_usual_plan_reads_as_a_person_would_write_it(sqlite_shop):
    query = sqlite_shop.prepare(
        source="orders",
        dimensions={"city": "$customers.city"},
        measures={"revenue": {"sum": "$total"}},
        where=["$channel", "=", "retail"],
        top={"count": 5, "by": "revenue"},
    )

    assert query.parameters == {"p1": "retail"}
    assert " ".join(query.sql.split()) == (
        "SELECT customers.city AS city, SUM(orders.total) AS revenue FROM orders "
        "LEFT JOIN customers ON customers.id = orders.customer_id WHERE orders.channel = :p1 "
        "GROUP BY customers.city ORDER BY revenue DESC, city NULLS LAST LIMIT 5"
    )
