"""Each wording in cases/ gives the rows of reference SQL that was written for it."""

from collections import Counter
from pathlib import Path

import pytest
import yaml

from tests.support.shop import reference_rows


def wordings():
    for path in sorted(Path(__file__).with_name("cases").glob("*.yaml")):
        for case in yaml.safe_load(path.read_text(encoding="utf-8")):
            for text in case["ask"] if isinstance(case["ask"], list) else [case["ask"]]:
                yield pytest.param(text, case, id=f"{path.stem}: {text}")


def rounded(rows):
    return [tuple(round(c, 9) if isinstance(c, float) else c for c in row) for row in rows]


@pytest.mark.parametrize(("text", "case"), list(wordings()))
def test_answer_matches_reference_sql(shop, text, case):
    proposal = shop.proposal(text, case.get("before", ()))
    component = proposal.components[0]

    compared = list if "ORDER BY" in case["same_rows_as"] else Counter
    expected = rounded(reference_rows(shop.path, case["same_rows_as"]))
    assert compared(rounded(shop.run(proposal))) == compared(expected), component.reading
    assert component.chart == case.get("chart", component.chart)
    assert case.get("reading", "") in component.reading
