import pytest

IN_2024 = "FROM facts WHERE day >= '2024-01-01'"


@pytest.mark.parametrize(
    "text",
    [
        "revenue by month, top 5 products and the share by category in 2024",
        "In 2024, show revenue by month; the top 5 products; and share by category.",
        "2024年每月的销售额，前5名产品和各类别的占比",
        "выручка по месяцам, топ 5 товаров и доля по категориям за 2024 год",
    ],
)
def test_the_period_holds_for_all_parts_and_the_measure_carries_over(store, text):
    trend, ranking, shares = store.page(text).components
    assert [c.chart for c in (trend, ranking, shares)] == ["line", "bar", "pie"]
    assert store.rows(trend) == store.reference(
        f"SELECT substr(day, 1, 7), sum(revenue) {IN_2024} GROUP BY 1"
    )
    assert store.rows(ranking) == store.reference(
        f"SELECT product, sum(revenue) {IN_2024} GROUP BY 1 ORDER BY 2 DESC LIMIT 5"
    )
    assert store.rows(shares) == store.reference(
        f"SELECT category, 1.0 * sum(revenue) / (SELECT sum(revenue) {IN_2024}) {IN_2024} "
        "GROUP BY 1 ORDER BY 2 DESC"
    )


def test_the_pages_title_says_the_shared_period_once(three):
    assert three.title == "Revenue, 2024"
    assert [(c.component_id, c.title) for c in three.components] == [
        ("c1", "Revenue by month"),
        ("c2", "Top 5 products by revenue"),
        ("c3", "Share of revenue by category"),
    ]


def test_a_period_reaches_parts_on_other_tables(store):
    _, orders = store.page("revenue by category and number of orders by channel in 2024").components
    assert sorted(store.rows(orders)) == store.reference(
        "SELECT channel, count(*) FROM orders WHERE order_date >= '2024-01-01' GROUP BY 1"
    )


def test_an_opening_part_with_no_measure_takes_the_next_ones(store):
    ranking, _ = store.page("top 3 countries and number of orders by month").components
    assert [count for _, count in store.rows(ranking)] == [
        count
        for (count,) in store.reference(
            "SELECT count(DISTINCT order_id) FROM facts GROUP BY country ORDER BY 1 DESC LIMIT 3"
        )
    ]


def test_parts_keep_periods_of_their_own(store):
    page = store.page("revenue by channel in 2023 and revenue by category in 2024")
    assert [c.title for c in page.components] == [
        "Revenue by channel, 2023",
        "Revenue by category, 2024",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "revenue and orders by month",
        "revenue by month and channel",
        "orders in Peru and Chile",
        "revenue by channel, sorted by revenue",
        "bar chart for each channel, showing revenue per category",
    ],
)
def test_what_is_one_question_is_not_split(store, text):
    assert len(store.page(text).components) == 1


def test_a_part_that_fails_is_named_and_never_dropped(store):
    refusal = store.outcome("revenue by month, churn by cohort and top 5 products")
    assert '"churn by cohort"' in refusal.message
    assert "churn" in refusal.unknown_words


def test_a_period_that_cannot_hold_for_a_part_is_not_left_off(store):
    refusal = store.outcome("number of suppliers by tier and revenue by month in 2024")
    assert refusal.reason == "CANNOT_COMBINE"
    assert "by tier" in refusal.message


def test_a_closing_filter_with_two_scopes_is_asked_about(store):
    everywhere, last = store.outcome("revenue by month and orders by channel for Peru").choices
    assert ['"Peru"' in c.reading for c in everywhere.proposal.components] == [True, True]
    assert ['"Peru"' in c.reading for c in last.proposal.components] == [False, True]


def test_an_opening_filter_holds_for_all(store):
    page = store.page("for Peru, revenue by month and orders by channel")
    assert ['"Peru"' in c.reading for c in page.components] == [True, True]


def test_an_ambiguous_part_offers_whole_pages(analyst_of):
    post = analyst_of(
        """CREATE TABLE parcels (
            id INTEGER PRIMARY KEY, sender_city TEXT, receiver_city TEXT, size TEXT
        );
        INSERT INTO parcels VALUES (1, 'Oslo', 'Cork', 'big'), (2, 'Oslo', 'Cork', 'big')"""
    )
    choices = post.outcome("parcels by size and parcels by city").choices
    assert sorted(list(map(post.rows, c.proposal.components)) for c in choices) == [
        [[("big", 2)], [("Cork", 2)]],
        [[("big", 2)], [("Oslo", 2)]],
    ]
