import json
import re
from pathlib import Path

import pytest

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.plans.parsing import parse_plan
from tallytree_sqlgen.queries import prepare
from tests.sqlgen.compiler.database import NOW
from tests.support.errors import fails_with

MEDIAN = {"name": "m", "of": {"kind": "aggregate", "function": "median"}}


@pytest.mark.parametrize(
    ("text", "saying"),
    [
        ("", "Invalid JSON"),
        ('{"source": "t"', "Invalid JSON"),
        ("[" * 5000, "Invalid JSON"),
        ('{"source": "\ud800"}', "not valid"),
        ("[]", "should be an object"),
        ("{}", "at source: Field required"),
        ('{"source": "t", "joins": []}', "at joins"),
        ('{"source": "t", "limit": 0}', "at limit"),
        (json.dumps({"source": "t", "measures": [MEDIAN]}), r"at measures\[0\]\.of\.function: "),
        ('{"steps": [], "version": 2}', "version 2, from a newer Tallytree"),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_a_mistake_is_named_with_its_place(text, saying):
    with fails_with(InvalidArgument, "INVALID_PLAN", saying):
        parse_plan(text)


def test_the_documented_plan_compiles_to_the_documented_sql(sqlite_shop):
    page = (Path(__file__).parents[3] / "docs" / "plans.md").read_text("utf-8")
    blocks = dict(re.findall(r"```(json|sql)\n(.*?)```", page, re.DOTALL))

    query = prepare(parse_plan(blocks["json"]), sqlite_shop.catalog, NOW)

    assert query.shown_sql.split() == blocks["sql"].split()
    assert sqlite_shop.run(query)[1] == [("北京", 20)]
