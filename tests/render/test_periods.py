import pytest

from tallytree.periods import bucket_days


@pytest.mark.parametrize(
    ("name", "grain", "year_start", "days"),
    [
        ("2024", "year", 1, "2024-01-01 2024-12-31"),
        ("2024-Q4", "quarter", 1, "2024-10-01 2024-12-31"),
        ("2024-02", "month", 4, "2024-02-01 2024-02-29"),
        ("2024-12-30", "week", 1, "2024-12-30 2025-01-05"),
        ("2024-03-31", "day", 1, "2024-03-31 2024-03-31"),
        ("FY2025", "year", 4, "2024-04-01 2025-03-31"),
        ("FY2025-Q1", "quarter", 12, "2024-12-01 2025-02-28"),
        ("FY2025", "year", 1, ""),
        ("0000", "year", 1, ""),
        ("None", "month", 1, ""),
        ("2024-03-31 18:00", "hour", 1, ""),
    ],
)
def test_a_bucket_is_its_days_or_nothing(name, grain, year_start, days):
    assert " ".join(map(str, bucket_days(name, grain, year_start) or ())) == days
