from datetime import date, timedelta

import pytest

from tallytree_sqlgen.planning.composing import plan_page
from tallytree_sqlgen.planning.outcomes import Request
from tallytree_sqlgen.queries import prepare
from tests.sqlgen.themes.conftest import NOW
from tests.support.databases import DIALECTS


@pytest.mark.parametrize("dialect", DIALECTS)
def test_an_overview_runs_on_every_engine(databases, dialect):
    database = databases.create(
        dialect,
        "CREATE TABLE sales (id INTEGER PRIMARY KEY, sold_on DATE, region TEXT, amount INTEGER)",
    )
    days = [date(2024, 1, 1) + timedelta(days=n) for n in range(60)]
    regions = ("north", "north", "south")
    database.insert("sales", [(n, str(day), regions[n % 3], 10) for n, day in enumerate(days)])
    catalog = database.catalog()
    page = plan_page(Request("overview", catalog, NOW)).outcome
    amount, count, average, trend, by_region = (
        [tuple(row) for row in database.run(prepare(component.query, catalog, NOW)).rows]
        for component in page.components
    )
    assert (amount, count, average) == ([(290, 310)], [(29, 31)], [(10, 10)])
    assert (len(trend), by_region) == (29, [("north", 190), ("south", 100)])
