"""A query or a page that is given other dates comes out as if it were prepared afresh."""

import random
from dataclasses import replace
from datetime import date, timedelta
from zoneinfo import ZoneInfo

import pytest

from tallytree.errors import FailedPrecondition, InvalidArgument
from tallytree_sqlgen.pages.drafting import draft_page
from tallytree_sqlgen.pages.requery import MoreThanDates, prepare_page
from tallytree_sqlgen.planning.outcomes import Component, Proposal
from tallytree_sqlgen.planning.titles import title_for
from tallytree_sqlgen.plans.model import Dates
from tallytree_sqlgen.queries import redated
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
        if query := redated(first, changes, catalog, KATHMANDU):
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
    assert redated(first, changes, shop_database.catalog, NOW) == second != first


def seen(database, page, values, catalog):
    try:
        title, prepared = prepare_page(page, [], values, catalog, KATHMANDU)
    except FailedPrecondition as refusal:
        return refusal.message
    return title, [replace(one, query=database.run(one.query)) for one in prepared]


def page_of(database, name, language="en"):
    plan = database.plan("orders", **PLANS[name](*RANGES[:2]))
    title = title_for(plan, database.catalog, language)
    parts = Component("a", title, "table", plan), Component("b", "", "table", plan)
    proposal = Proposal(title, parts, "", language)
    return draft_page("0" * 32, "", proposal, title, database.catalog, KATHMANDU)


@pytest.mark.parametrize("language", ["en", "zh", "ru"])
@pytest.mark.parametrize(
    "name", ["plain", "the period before", "earlier buckets", "a constant that is one of the days"]
)
def test_a_page_reads_as_it_would_have_with_no_range_before(name, language, sqlite_shop):
    page, in_use = page_of(sqlite_shop, name, language), replace(sqlite_shop.catalog)
    for ends in random.Random(name + language).sample(RANGES * 2, k=14):
        values = {"date_range": dates(ends)}
        fresh = seen(sqlite_shop, page, values, replace(sqlite_shop.catalog))
        assert seen(sqlite_shop, page, values, in_use) == fresh, ends


def test_a_page_is_redated_only_for_the_same_rights_day_and_kind_of_range(sqlite_shop):
    page, catalog = page_of(sqlite_shop, "the period before"), sqlite_shop.catalog

    def redate(ends, catalog=catalog, now=NOW, page=page):
        return prepare_page(page, [], {"date_range": dates(ends)}, catalog, now, only_redate=True)

    prepare_page(page, [], {"date_range": dates(RANGES[3])}, catalog, NOW)
    title, (first, _) = redate(RANGES[2])
    assert title == first.title == "X, y and z, March 2024"
    assert "is 2024-03-01 to 2024-03-31" in first.reading
    assert "before (2024-02-01 to 2024-02-29)" in first.reading
    for different in (
        {"ends": RANGES[6]},
        {"ends": RANGES[2], "catalog": replace(catalog)},
        {"ends": RANGES[2], "now": NOW + timedelta(days=1)},
        {"ends": RANGES[2], "page": page_of(sqlite_shop, "plain")},
    ):
        with pytest.raises(MoreThanDates):
            redate(**different)
