"""Two periods side by side: as a whole page, and when one of them is not over."""

from datetime import UTC, datetime

import pytest

NOT_OVER = "The present period is not over yet."
NOVEMBER = datetime(2024, 11, 10, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "trend"),
    [
        ("sales overview 2024 vs 2023", "month"),
        ("sales overview 2023 vs 2024", "month"),
        ("sales overview for last year vs the year before", "month"),
        ("sales overview by quarter 2024 vs 2023", "quarter"),
    ],
)
def test_an_overview_of_two_periods_is_of_the_later_beside_the_sooner(store, text, trend):
    page = store.page(text)
    years = (f"(SELECT sum(revenue) FROM facts WHERE day LIKE '{y}%')" for y in (2024, 2023))
    assert store.rows(page.components[0]) == store.reference(f"SELECT {', '.join(years)}")
    assert (page.theme, page.components[4].title) == ("overview", f"Revenue by {trend}")


def test_periods_that_are_not_neighbours_are_never_added_up(store):
    [chart] = store.page("sales overview March 2024 vs January 2024").components
    assert store.rows(chart) == store.reference(
        """SELECT substr(day, 1, 7) AS month, sum(revenue) FROM facts
           WHERE month IN ('2024-01', '2024-03') GROUP BY 1"""
    )


@pytest.mark.parametrize(
    ("turns", "is_said"),
    [
        (["revenue 2024 vs 2023"], True),
        (["revenue growth in 2024"], True),
        (["revenue growth by month"], True),
        (["revenue this month vs last month"], True),
        (["sales overview for 2024"], True),
        (["revenue this year", "compare with last year"], True),
        (["revenue growth this year", "only Peru"], True),
        (["revenue growth this year", "in 2023"], False),
        (["revenue growth by month in 2023"], False),
        (["revenue ytd vs last year"], False),
        (["sales overview vs last year"], False),
        (["revenue this year"], False),
    ],
)
def test_the_reading_says_when_a_compared_period_is_not_over(store, turns, is_said):
    reading = store.page(*turns, now=NOVEMBER).components[0].reading
    assert reading.count(NOT_OVER) == is_said
