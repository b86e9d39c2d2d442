from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.plans import periods
from tallytree_sqlgen.plans.model import Calendar, Dates, Trailing
from tests.sqlgen.compiler.database import Database
from tests.support.errors import fails_with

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
ZONES = ["UTC", "Asia/Shanghai", "Asia/Kathmandu", "Australia/Lord_Howe"]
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
    "month_of_year": lambda t: f"{t:%B}",
    "hour_of_day": lambda t: t.hour,
}
TYPES = {"seconds_at": "BIGINT", "millis_at": "BIGINT", "plain_date": "DATE"}


def inserts(instants, dialect="sqlite"):
    # MySQL reads no zones, and is given its instants in UTC.
    stores = STORED | dict.fromkeys(
        ["zulu_at", "offset_at"] * (dialect == "mysql"), STORED["local_at"]
    )
    rows = (", ".join([str(n), *(store(t) for store in stores.values())]) for n, t in instants)
    return "".join(f"INSERT INTO events VALUES ({row});" for row in rows)


def events_script(dialect):
    zoned, local = (
        ("TIMESTAMP(6)", "DATETIME(6)") if dialect == "mysql" else ("TIMESTAMPTZ", "TIMESTAMP")
    )
    types = TYPES | {"zulu_at": zoned, "offset_at": zoned, "local_at": local, "mixed_at": local}
    columns = ", ".join(f"{n} {'DATETIME' if dialect == 'sqlite' else types[n]}" for n in STORED)
    table = f"CREATE TABLE events (id INTEGER PRIMARY KEY, {columns});"
    return table + inserts(enumerate(INSTANTS, 1), dialect)


@pytest.fixture
def events(make, dialect):
    return make(events_script(dialect), native=True)


@pytest.fixture
def own_events(databases):
    return Database(databases, "sqlite", events_script("sqlite"))


def in_zones(test):
    """Every way to store a time in one zone, and one way in every zone."""
    pairs = [(column, "America/New_York") for column in STORED] + [("zulu_at", z) for z in ZONES]
    return pytest.mark.parametrize(("column", "zone"), pairs)(test)


def on_the_clock(column, instant, zone):
    if column == "plain_date" or (column == "mixed_at" and not instant.minute):
        return instant.replace(hour=0)
    return instant if column in ("local_at", "mixed_at") else instant.astimezone(ZoneInfo(zone))


def today(zone):
    return datetime(2024, 7, 1, 9, tzinfo=ZoneInfo(zone))


@in_zones
def test_instants_are_bucketed_in_the_users_zone_and_nothing_else_shifts(events, column, zone):
    details = {grain: {"of": f"${column}", "grain": grain} for grain in BUCKETS}

    assert events.rows(today(zone), source="events", details=details) == [
        tuple(bucket(on_the_clock(column, instant, zone)) for bucket in BUCKETS.values())
        for instant in INSTANTS
    ]


@in_zones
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
def test_rows_newer_than_the_catalog_get_summer_time(own_events, column):
    events = own_events
    events.stored.execute(inserts([(99, datetime(2031, 7, 1, 4, 30, tzinfo=UTC))]))
    now = datetime(2031, 8, 1, tzinfo=ZoneInfo("America/New_York"))

    latest = events.rows(now, source="events", measures={"latest": {"max": f"${column}"}})

    assert latest == [("2031-07-01 00:30:00",)]


@pytest.mark.parametrize("column", STORED)
def test_a_blank_is_in_no_period_and_no_bucket(own_events, column):
    events = own_events
    events.stored.execute(f"UPDATE events SET {column} = ''")
    count = {"source": "events", "measures": {"n": {"count": ""}}}

    for period in (
        {"kind": "dates", "first": "2020-01-01"},
        {"kind": "dates", "last": "2030-01-01"},
    ):
        assert events.rows(**count, where={"during": f"${column}", "period": period}) == [(0,)]
    year = {"year": {"of": f"${column}", "grain": "year"}}
    assert events.rows(**count, dimensions=year) == [(None, len(INSTANTS))]


def test_times_sort_alike_with_a_t_or_a_space(shared):
    script = """CREATE TABLE events (at DATETIME);
        INSERT INTO events VALUES
        ('2024-03-01T08:00:00'), ('2024-03-01 09:00:00'), ('2024-03-01')"""

    rows = shared("sqlite", script).rows(source="events", measures={"last": {"max": "$at"}})

    assert rows == [("2024-03-01 09:00:00",)]


def test_placeholder_dates_do_not_make_the_query_too_large(shared):
    script = """CREATE TABLE events (at DATETIME); INSERT INTO events VALUES
        ('0001-01-02T12:00:00Z'), ('2024-07-01T04:30:00Z'), ('9999-12-30T12:00:00Z')"""
    day = {"day": {"of": "$at", "grain": "day"}}

    rows = shared("sqlite", script).rows(today("America/New_York"), source="events", dimensions=day)

    assert rows == [("0001-01-02",), ("2024-07-01",), ("9999-12-30",)]


@pytest.mark.parametrize("column", ["zulu_at", "millis_at"])
def test_the_hour_before_is_on_the_users_clock(events, column):
    rows = events.rows(
        today("Asia/Shanghai"),
        source="events",
        dimensions={"hour": {"of": f"${column}", "grain": "hour"}},
        measures={"before": {"shift": {"count": ""}}},
        where={"during": f"${column}", "period": {"kind": "calendar", "unit": "day"}},
    )

    assert rows == [("2024-07-01 01:00", 0), ("2024-07-01 11:00", 0), ("2024-07-01 12:00", 1)]


@pytest.mark.parametrize(
    ("period", "unit", "first", "last"),
    [
        (Calendar(unit="month", to_date=True), None, "2024-02-01", "2024-02-29"),
        (Calendar(unit="year", to_date=True), None, "2023-01-01", "2023-03-30"),
        (Calendar(unit="month", to_date=True), "year", "2023-03-01", "2023-03-30"),
        (Calendar(unit="month", offset=-1), "year", "2023-02-01", "2023-02-28"),
        (Calendar(unit="quarter", offset=-1, count=2), None, "2023-01-01", "2023-06-30"),
        (Trailing(count=7, unit="day"), None, "2024-03-17", "2024-03-23"),
        (Dates(first="2024-04-01", last="2024-06-30"), None, "2024-01-01", "2024-03-31"),
        (Dates(first="2025-02-01", last="2025-02-28"), "year", "2024-02-01", "2024-02-29"),
        (Dates(first="2024-03-05", last="2024-03-14"), None, "2024-02-24", "2024-03-04"),
    ],
)
def test_an_earlier_period_keeps_its_shape(period, unit, first, last):
    assert periods.earlier(period, date(2024, 3, 30), unit, 1) == Dates(first=first, last=last)


def test_a_date_is_put_together_from_its_parts(make):
    database = make(
        """CREATE TABLE trips (year INTEGER, month INTEGER, day INTEGER); INSERT INTO trips VALUES
        (2023, 12, 31), (2024, 1, 1), (2024, 1, 7), (2024, 2, 29), (2024, NULL, 3)"""
    )
    name = database.catalog.table("trips").time_column
    monthly = {"source": "trips", "dimensions": {"month": {"of": f"${name}", "grain": "month"}}}
    measures = {"n": {"count": ""}, "before": {"shift": {"count": ""}}}
    last_month = {
        "during": f"${name}",
        "period": {"kind": "calendar", "unit": "month", "offset": -1},
    }

    assert database.rows(**monthly, measures=measures, where=["$year", "=", 2024]) == [
        ("2024-01", 2, 1),
        ("2024-02", 1, 2),
        (None, 1, None),
    ]
    assert database.rows(source="trips", details={"day": f"${name}"}, where=last_month) == [
        ("2024-02-29",)
    ]
    assert len(database.written("SELECT * FROM trips")[0]) == 3
    with fails_with(InvalidArgument, "SQL_REFUSED", name):
        database.written(f"SELECT trips.{name} FROM trips")
