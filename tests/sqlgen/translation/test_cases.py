"""Each wording in cases/ gives the rows of reference SQL, on the database that its file names."""

from collections import Counter
from pathlib import Path

import pytest
import yaml

from tests.support.shop import reference_rows


def wordings():
    for path in sorted(Path(__file__).with_name("cases").glob("*.yaml")):
        for case in yaml.safe_load(path.read_text(encoding="utf-8")):
            for text in case["ask"]:
                yield pytest.param(path.stem, text, case, id=f"{path.stem}: {text}")


@pytest.mark.parametrize(("name", "text", "case"), list(wordings()))
def test_answer_matches_reference_sql(database, name, text, case):
    asker = database(name)
    (component,) = asker.proposal(text, case.get("before", ())).components

    compared = list if "ORDER BY" in case["same_rows_as"] else Counter
    expected = reference_rows(asker.path, case["same_rows_as"])
    assert compared(asker.rows(component)) == compared(expected), asker.translation(text).text
    assert component.chart == case.get("chart", component.chart)
