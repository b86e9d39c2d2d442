from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.sqlgen.compiler.database import Database
from tests.support.shop import make_database

# Either side of midnights, of year ends, and of the clock changes in the zones below.
INSTANTS = [
    datetime.fromisoformat(f"{text}+00:00")
    for text in (
        "2023-12-31T23:59:59.999999",
        "2024-01-01T04:59:59.999",
        "2024-03-10T06:59:59",
        "2024-03-10T07:00:00",
        "2024-03-11T04:30:00",
        "2024-03-31T23:59:59.9999",
        "2024-04-06T15:00:00",
        "2024-06-30T15:59:59.9996",
        "2024-06-30T17:30:00",
        "2024-07-01T03:59:59",
        "2024-07-01T04:00:00",
        "2024-11-03T05:30:00",
        "2024-11-03T06:30:00",
        "2024-11-04T04:30:00",
    )
]
ZONES = ["UTC", "Asia/Shanghai", "America/New_York", "Asia/Kathmandu", "Australia/Lord_Howe"]
STORED = {
    "zulu_at": lambda t: repr(t.isoformat().replace("+00:00", "Z")),
    "offset_at": lambda t: repr(t.astimezone(ZoneInfo("Europe/Berlin")).isoformat(" ")),
    "seconds_at": lambda t: str(int(t.timestamp())),
    "millis_at": lambda t: str(int(t.timestamp()) * 1000 + t.microsecond // 1000),
    "local_at": lambda t: repr(t.replace(tzinfo=None).isoformat("T" if t.minute else " ")),
    "mixed_at": lambda t: repr(str(t.replace(tzinfo=None) if t.minute else t.date())),
    "plain_date": lambda t: repr(str(t.date())),
}
BUCKETS = {
    "year": lambda t: f"{t:%Y}",
    "quarter": lambda t: f"{t:%Y}-Q{(t.month + 2) // 3}",
    "month": lambda t: f"{t:%Y-%m}",
    "week": lambda t: f"{t - timedelta(days=t.weekday()):%Y-%m-%d}",
    "day": lambda t: f"{t:%Y-%m-%d}",
    "hour": lambda t: f"{t:%Y-%m-%d %H}:00",
    "weekday": lambda t: f"{t:%A}",
}


def inserts(instants):
    rows = (", ".join(store(instant) for store in STORED.values()) for instant in instants)
    return "".join(f"INSERT INTO events VALUES (NULL, {row});" for row in rows)


def make_events(folder):
    columns = ", ".join(f"{name} DATETIME" for name in STORED)
    table = f"CREATE TABLE events (id INTEGER PRIMARY KEY, {columns});"
    return Database(folder, table + inserts(INSTANTS))


@pytest.fixture(scope="module")
def events(tmp_path_factory):
    return make_events(tmp_path_factory.mktemp("events"))


def on_the_clock(column, instant, zone):
    if column == "plain_date" or (column == "mixed_at" and not instant.minute):
        return instant.replace(hour=0)
    return instant if column in ("local_at", "mixed_at") else instant.astimezone(ZoneInfo(zone))


def today(zone):
    return datetime(2024, 7, 1, 9, tzinfo=ZoneInfo(zone))


@pytest.mark.parametrize("zone", ZONES)
@pytest.mark.parametrize("column", STORED)
def test_instants_are_bucketed_in_the_users_zone_and_nothing_else_shifts(events, column, zone):
    details = {grain: {"of": f"${column}", "grain": grain} for grain in BUCKETS}

    assert events.rows(today(zone), source="events", details=details) == [
        tuple(bucket(on_the_clock(column, instant, zone)) for bucket in BUCKETS.values())
        for instant in INSTANTS
    ]


@pytest.mark.parametrize("zone", ZONES)
@pytest.mark.parametrize("column", STORED)
def test_a_period_holds_the_rows_that_its_buckets_do(events, column, zone):
    for period, first, last in [
        ({"kind": "calendar", "unit": "day"}, "2024-07-01", "2024-07-01"),
        ({"kind": "calendar", "unit": "quarter", "offset": -1}, "2024-04-01", "2024-06-30"),
        ({"kind": "dates", "last": "2024-03-10"}, "0", "2024-03-10"),
        ({"kind": "dates", "first": "2024-11-04"}, "2024-11-04", "9"),
    ]:
        where = {"during": f"${column}", "period": period}

        assert events.rows(today(zone), source="events", details={"id": "$id"}, where=where) == [
            (number,)
            for number, instant in enumerate(INSTANTS, 1)
            if first <= str(on_the_clock(column, instant, zone).date()) <= last
        ]


@pytest.mark.parametrize("column", ["zulu_at", "offset_at", "seconds_at", "millis_at"])
def test_rows_newer_than_the_catalog_get_summer_time(tmp_path, column):
    events = make_events(tmp_path)
    make_database(events.path, inserts([datetime(2031, 7, 1, 4, 30, tzinfo=UTC)]))
    now = datetime(2031, 8, 1, tzinfo=ZoneInfo("America/New_York"))

    latest = events.rows(now, source="events", measures={"latest": {"max": f"${column}"}})

    assert latest == [("2031-07-01 00:30:00",)]


@pytest.mark.parametrize("column", STORED)
def test_a_blank_is_in_no_period_and_no_bucket(tmp_path, column):
    events = make_events(tmp_path)
    make_database(events.path, f"UPDATE events SET {column} = ''")
    count = {"source": "events", "measures": {"n": {"count": ""}}}

    for period in (
        {"kind": "dates", "first": "2020-01-01"},
        {"kind": "dates", "last": "2030-01-01"},
    ):
        assert events.rows(**count, where={"during": f"${column}", "period": period}) == [(0,)]
    year = {"year": {"of": f"${column}", "grain": "year"}}
    assert events.rows(**count, dimensions=year) == [(None, len(INSTANTS))]


def test_times_sort_alike_with_a_t_or_a_space(tmp_path):
    script = """CREATE TABLE events (at DATETIME);
        INSERT INTO events VALUES
        ('2024-03-01T08:00:00'), ('2024-03-01 09:00:00'), ('2024-03-01')"""

    rows = Database(tmp_path, script).rows(source="events", measures={"last": {"max": "$at"}})

    assert rows == [("2024-03-01 09:00:00",)]


def test_placeholder_dates_do_not_make_the_query_too_large(tmp_path):
    script = """CREATE TABLE events (at DATETIME); INSERT INTO events VALUES
        ('0001-01-02T12:00:00Z'), ('2024-07-01T04:30:00Z'), ('9999-12-30T12:00:00Z')"""
    day = {"day": {"of": "$at", "grain": "day"}}

    rows = Database(tmp_path, script).rows(
        today("America/New_York"), source="events", dimensions=day
    )

    assert rows == [("0001-01-02",), ("2024-07-01",), ("9999-12-30",)]
