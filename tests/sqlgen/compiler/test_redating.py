"""A plan that differs from an earlier one only in its dates gets the query that it would alone."""

import random
from dataclasses import replace
from datetime import date, timedelta
from zoneinfo import ZoneInfo

import pytest

from tallytree.errors import InvalidArgument
from tallytree_sqlgen import queries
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


def outcome(database, plan, catalog, now):
    try:
        query = queries.prepare(plan, catalog, now)
    except InvalidArgument as refusal:
        return refusal.message
    return database.run(query), query.notes


@pytest.mark.parametrize("name", PLANS)
def test_the_rows_are_those_of_a_fresh_compilation(name, shop_database):
    rng, now = random.Random(name), NOW.astimezone(ZoneInfo("Asia/Kathmandu"))
    in_use = replace(shop_database.catalog)
    rounds = 25 if shop_database.dialect == "sqlite" else 2
    for a, b in [RANGES[:2], *(rng.choices(RANGES, k=2) for _ in range(rounds))]:
        plan = shop_database.plan("orders", **PLANS[name](a, b))
        fresh = outcome(shop_database, plan, replace(shop_database.catalog), now)
        assert outcome(shop_database, plan, in_use, now) == fresh, (a, b)


@pytest.mark.parametrize("name", ["plain", "the period before", "earlier buckets"])
def test_other_dates_take_no_compilation(name, shop_database):
    """A compilation would make its own tuple of columns."""
    catalog, first = replace(shop_database.catalog), date(2024, 2, 3)
    plans = [
        shop_database.plan("orders", **PLANS[name]((first, first + timedelta(days)), None))
        for days in (9, 40)
    ]
    early = queries.prepare(plans[0], catalog, NOW)
    late = queries.prepare(plans[1], catalog, NOW)

    assert late.columns is early.columns
    assert late == queries.prepare(plans[1], replace(catalog), NOW) != early
