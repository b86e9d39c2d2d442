from datetime import date

import pytest

from tallytree_cli.sample_data.generate import write_sample_data
from tests.support.shop import reference_rows

TODAY = date(2026, 3, 15)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    path = tmp_path_factory.mktemp("sample") / "new folder" / "sample.sqlite"
    write_sample_data(path, TODAY)
    return path


@pytest.mark.parametrize(
    ("table", "column"), [("border_entries", "entry_date"), ("orders", "order_date")]
)
def test_every_day_of_two_years_has_rows_up_to_today(sample, table, column):
    sql = f"SELECT MIN({column}), MAX({column}), COUNT(DISTINCT {column}) FROM {table}"
    assert reference_rows(sample, sql) == [("2024-03-01", "2026-03-15", 745)]


def test_keys_are_declared_and_hold(sample):
    keys = reference_rows(
        sample,
        """SELECT t.name, k."from", k."table"
        FROM sqlite_master t, pragma_foreign_key_list(t.name) k ORDER BY 1, 2""",
    )
    assert keys == [
        ("order_lines", "order_id", "orders"),
        ("order_lines", "product_id", "products"),
        ("orders", "customer_id", "customers"),
    ]
    assert reference_rows(sample, "PRAGMA foreign_key_check") == []


def test_a_past_day_keeps_its_rows(sample, tmp_path):
    later = tmp_path / "later.sqlite"
    write_sample_data(later, date(2026, 7, 2))
    for sql in (
        "SELECT * FROM border_entries WHERE entry_date = '2026-03-15'",
        """SELECT * FROM orders o JOIN order_lines l ON l.order_id = o.id
        JOIN customers c ON c.id = o.customer_id WHERE order_date = '2025-11-03' ORDER BY l.id""",
    ):
        assert reference_rows(later, sql) == reference_rows(sample, sql) != []


def test_entries_grow_and_peak_at_weekends(sample):
    def entries(where):
        return reference_rows(sample, f"SELECT COUNT(*) FROM border_entries WHERE {where}")[0][0]

    assert 20_000 < entries("TRUE") < 60_000
    assert entries("entry_date LIKE '2025-08%'") > entries("entry_date LIKE '2024-08%'")
    assert entries("strftime('%w', entry_date) = '6'") > entries("strftime('%w', entry_date) = '2'")


def test_writing_again_replaces_the_file_and_leaves_nothing_beside_it(tmp_path):
    path = tmp_path / "sample.sqlite"
    path.write_text("stale")
    write_sample_data(path, date(2028, 2, 29))
    assert list(tmp_path.iterdir()) == [path]
    assert reference_rows(path, "SELECT MAX(order_date) FROM orders") == [("2028-02-29",)]
