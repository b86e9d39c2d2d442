"""A page that is given other days or texts comes out as if it were prepared afresh."""

import gc
import random
import weakref
from dataclasses import replace
from datetime import timedelta

import pytest

from tallytree.errors import FailedPrecondition
from tallytree_sqlgen.pages.drafting import draft_page
from tallytree_sqlgen.pages.filters.values import Selection, Unrestricted
from tallytree_sqlgen.pages.patterns import Patterns
from tallytree_sqlgen.pages.requery import NoPattern, prepare_page
from tallytree_sqlgen.planning.outcomes import Component, Proposal
from tallytree_sqlgen.planning.titles import title_for
from tests.sqlgen.compiler.database import NOW
from tests.sqlgen.compiler.test_redating import KATHMANDU, PLANS, RANGES, TOTAL, dates, during

WEB = {"kind": "in", "of": "$channel", "values": [{"kind": "constant", "value": "online"}]}
SELECTED = {
    "grouped": {"dimensions": {"channel": "$channel"}, "measures": {"x": TOTAL}},
    "named": {
        "dimensions": {"city": "$customers.city"},
        "measures": {"x": TOTAL, "x_previous": {"shift": TOTAL}},
        "where": {"all": [WEB, during(*RANGES[0])]},
    },
    "two compared": {
        "dimensions": {"channel": "$channel"},
        "measures": {
            "x": TOTAL,
            "x_previous": {"shift": TOTAL},
            "n": {"count": ""},
            "n_previous": {"shift": {"count": ""}},
        },
        "where": during(*RANGES[4]),
    },
    "in each measure": {
        "measures": {"x": TOTAL | {"where": WEB}},
        "dimensions": {"channel": "$channel"},
    },
}
TEXTS = [
    "online",
    "store",
    "",
    "it's",
    "50%",
    "a\\b",
    "{0}",
    "门店",
    "\n",
    "\0",
    "2024-02-01",
    None,
    7,
]


def seen(database, page, values, catalog):
    try:
        title, prepared = prepare_page(page, [], values, catalog, KATHMANDU)
    except FailedPrecondition as refusal:
        return refusal.message
    return title, [replace(one, query=database.run(one.query)) for one in prepared]


def page_of(database, name, language="en"):
    parts = SELECTED.get(name) or PLANS[name](*RANGES[:2])
    plan = database.plan("orders", **parts)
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
        return prepare_page(
            page, [], {"date_range": dates(ends)}, catalog, now, only_by_pattern=True
        )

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
        with pytest.raises(NoPattern):
            redate(**different)


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("name", SELECTED)
def test_a_selection_reads_as_it_would_with_no_pattern(name, language, sqlite_shop, monkeypatch):
    page, rng = page_of(sqlite_shop, name, language), random.Random(name + language)
    asked = [
        {
            "channel": Selection(tuple(rng.choices(TEXTS, k=rng.choice([1, 1, 2])))),
            "date_range": rng.choice([None, Unrestricted(), *map(dates, RANGES[:3])]),
        }
        for _ in range(30)
    ]
    asked.append({"channel": Selection(("online",))})
    found = [seen(sqlite_shop, page, values, sqlite_shop.catalog) for values in asked]
    assert sum(not isinstance(one, str) for one in found) > 20

    monkeypatch.setattr(Patterns, "find", lambda *_: None)
    assert found == [seen(sqlite_shop, page, values, sqlite_shop.catalog) for values in asked]


def test_another_text_takes_no_compilation_and_stays_a_value(shop_database):
    page, catalog = page_of(shop_database, "grouped"), shop_database.catalog
    prepare_page(page, [], {"channel": Selection(("store",))}, catalog, NOW)
    for text, groups in (("online", ["online"]), ("web' OR '1' = '1", [])):
        values = {"channel": Selection((text,))}
        _, (first, _) = prepare_page(page, [], values, catalog, NOW, only_by_pattern=True)
        assert [row[0] for row in shop_database.run(first.query)[1]] == groups
        assert text in first.reading


def test_a_pattern_does_not_keep_its_catalog(sqlite_shop):
    page, catalog = page_of(sqlite_shop, "named"), replace(sqlite_shop.catalog)
    values = {"date_range": dates(RANGES[2]), "channel": Selection(("retail",))}
    prepare_page(page, [], values, catalog, NOW)
    kept = weakref.ref(catalog)
    del catalog
    gc.collect()
    assert kept() is None
