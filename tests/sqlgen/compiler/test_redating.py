"""A query that is given other dates comes out as if it were prepared afresh."""

import random
from datetime import date, timedelta
from zoneinfo import ZoneInfo

import pytest

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.plans.model import Dates
from tallytree_sqlgen.queries import refilled
from tests.sqlgen.compiler.database import NOW

TOTAL = {"sum": "$total"}
MONTH = {"month": {"of": "$ordered_at", "grain": "month"}}
LAST_MONTH = {
    "during": "$ordered_at",
    "period": {"kind": "calendar", "unit": "month", "offset": -1},
}


def during(first, last, field="$ordered_at"):
    return {"during": field, "period": {"kind": "dates", "first": first, "last": last}}


PLANS = {
    "plain": lambda a, b: {"measures": {"x": TOTAL}, "where": during(*a)},
    "two periods": lambda a, b: {
        "measures": {"x": TOTAL | {"where": during(*a)}, "y": TOTAL | {"where": during(*b)}}
    },
    "the period before": lambda a, b: {
        "measures": {"x": TOTAL, "y": {"shift": TOTAL}, "z": {"shift": TOTAL, "count": 2}},
        "where": during(*a),
    },
    "a month before, beside a fixed period": lambda a, b: {
        "measures": {
            "x": {"shift": TOTAL | {"where": during(*a)}, "unit": "month"},
            "y": TOTAL | {"where": during(*b)},
        }
    },
    "earlier buckets": lambda a, b: {
        "dimensions": MONTH,
        "measures": {"x": {"shift": TOTAL}},
        "where": during(*a),
    },
    "a constant that is one of the days": lambda a, b: {
        "measures": {"x": TOTAL},
        "where": {"all": [during(*a), ["$channel", "!=", "2024-02-01"]]},
    },
    "a relative period with the same days": lambda a, b: {
        "measures": {"x": TOTAL | {"where": during(*a)}, "y": TOTAL | {"where": LAST_MONTH}}
    },
    "another table": lambda a, b: {
        "measures": {"x": TOTAL},
        "where": {"any": [during(*a), {"not": during(*b, "$customers.signed_up")}]},
    },
}
# Few, so that they often coincide, or are each other's period before.
RANGES = [
    (date(2024, 2, 1), date(2024, 2, 29)),
    (date(2024, 1, 1), date(2024, 1, 31)),
    (date(2024, 3, 1), date(2024, 3, 31)),
    (date(2024, 2, 1), date(2024, 4, 9)),
    (date(2024, 3, 31), date(2024, 3, 31)),
    (date(2024, 3, 2), date(2024, 3, 1)),
    (date(2024, 2, 1), None),
    (None, date(2024, 3, 31)),
    (date.min, date(2024, 2, 29)),
    (date(2024, 3, 1), date.max),
]


KATHMANDU = NOW.astimezone(ZoneInfo("Asia/Kathmandu"))


def dates(ends):
    return Dates(first=ends[0], last=ends[1])


@pytest.mark.parametrize("name", PLANS)
def test_the_rows_are_those_of_a_fresh_compilation(name, shop_database):
    rng, catalog = random.Random(name), shop_database.catalog
    rounds = 60 if shop_database.dialect == "sqlite" else 3
    for a, b, c in [RANGES[:3], *(rng.choices(RANGES, k=3) for _ in range(rounds))]:
        # Periods that were equal change together.
        before, after = PLANS[name](a, b), PLANS[name](c, c if a == b else b)
        try:
            first = shop_database.prepare(KATHMANDU, source="orders", **before)
        except InvalidArgument:
            continue
        changes = {dates(b): dates(b), dates(a): dates(c)}
        if query := refilled(first, changes, {}, catalog, KATHMANDU):
            fresh = shop_database.prepare(KATHMANDU, source="orders", **after)
            assert shop_database.run(query) == shop_database.run(fresh), (a, b, c)
            assert query.notes == fresh.notes


@pytest.mark.parametrize("name", ["plain", "the period before", "earlier buckets"])
def test_other_dates_take_no_compilation(name, shop_database):
    early, late = ((date(2024, 2, 3), date(2024, 2, 3) + timedelta(days)) for days in (9, 40))
    first, second = (
        shop_database.prepare(source="orders", **PLANS[name](ends, None)) for ends in (early, late)
    )
    changes = {dates(early): dates(late)}
    assert refilled(first, changes, {}, shop_database.catalog, NOW) == second != first
