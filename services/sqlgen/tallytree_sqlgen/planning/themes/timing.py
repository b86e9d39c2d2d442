"""Chooses a period and a grain from the dates that the data covers."""

from dataclasses import dataclass
from datetime import date, timedelta

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.filters import filters_of, with_filters
from tallytree_sqlgen.planning.times import default_time_field
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.periods import LENGTH, as_unit, earlier, resolve, start_of, whole

_DAY = timedelta(days=1)
# Data that reaches this close to today is still being added to.
_LIVE = timedelta(days=7)
# A period counts as covered if the data misses no more than this share of it at one end.
_SLACK = 0.05
_ROLLING = (
    m.Calendar(unit="month", offset=-1, count=12),
    m.Calendar(unit="quarter", offset=-1),
    m.Calendar(unit="month", offset=-1),
    m.Calendar(unit="week", offset=-1),
)
_FIXED: tuple[m.Unit, ...] = ("year", "quarter", "month", "week")
# Each grain, its length in days, and the most points for a trend of sparse and of dense rows.
_GRAINS: tuple[tuple[m.Grain, float, int, int], ...] = (
    ("day", 1, 31, 92),
    ("week", 7, 12, 30),
    ("month", 30.4, 13, 72),
    ("quarter", 91.3, 13, 40),
)
_ROWS_FOR_A_POINT = 4


@dataclass(frozen=True)
class Timeline:
    field: m.Field
    first: date
    last: date
    rows: int

    def recent_period(self, today: date) -> m.Period | None:
        """The longest whole period of late that has a whole one before it to compare with."""
        end = min(self.last, today)
        candidates: list[m.Period] = list(_ROLLING)
        if end < today - _LIVE:
            latest = [(end, start_of(unit, end) - _DAY) for unit in _FIXED]
            candidates = [
                whole(unit, day) for unit, days in zip(_FIXED, latest, strict=True) for day in days
            ]
        for period in candidates:
            days = resolve(period, today)
            if days.start and days.end and days.end <= today + _DAY:
                length = days.end - days.start
                is_whole = days.end - _DAY - length * _SLACK <= self.last or end >= today - _LIVE
                if is_whole and self.covers_the_one_before(period, today):
                    return period
        return None

    def covers_the_one_before(self, period: m.Period, today: date) -> bool:
        days = resolve(period, today)
        if not days.start or not days.end:
            return True
        return days.start - self.first >= (days.end - days.start) * (1 - _SLACK)

    def overlaps(self, period: m.Period, today: date) -> bool:
        days = resolve(period, today)
        return (days.start or date.min) <= self.last and self.first <= (days.last or date.max)

    def grain(self, period: m.Period | None, today: date) -> m.Grain:
        """The finest that gives neither too many points nor mostly empty ones."""
        days = resolve(period or m.Dates(), today)
        first, last = max(days.start or date.min, self.first), min(days.last or date.max, self.last)
        if first > last:
            first, last = days.start or first, days.last or last
        span = (last - first).days + 1
        daily = self.rows / ((self.last - self.first).days + 1)
        for grain, length, few, most in _GRAINS:
            is_full = daily * length >= _ROWS_FOR_A_POINT or span / length <= few
            if span / length <= most and is_full:
                return grain
        return "year"


def timeline_of(subject: m.Plan, catalog: Catalog) -> Timeline | None:
    dated = (test.field for test in filters_of(subject) if isinstance(test, m.During))
    field = next(dated, None) or default_time_field(subject, catalog)
    if field is None:
        return None
    table = catalog.destination(subject.source, field.path)
    column = table.column(field.column)
    if isinstance(column.minimum, date) and isinstance(column.maximum, date):
        return Timeline(field, column.minimum, column.maximum, table.row_count)
    return None


def period_of(subject: m.Plan) -> m.Period | None:
    return next((t.period for t in filters_of(subject) if isinstance(t, m.During)), None)


def in_the_later_period(plan: m.Plan, today: date) -> m.Plan | None:
    """Of a plan that sets a period beside the one just before it."""
    tests = filters_of(plan)
    for position, test in enumerate(tests):
        if later := _later_of_neighbours(test, today):
            tests[position] = later
            groups = tuple(d for d in plan.dimensions if not _spans(d, later.period, today))
            return with_filters(plan.model_copy(update={"dimensions": groups}), tests)
    return None


def _later_of_neighbours(test: m.Predicate, today: date) -> m.During | None:
    match test:
        case m.AnyOf(of=(m.During() as one, m.During() as other)) if one.field == other.field:
            if _precedes(other.period, one.period, today):
                return one
            if _precedes(one.period, other.period, today):
                return other
    return None


def _precedes(sooner: m.Period, later: m.Period, today: date) -> bool:
    days = resolve(later, today)
    if not (days.start and days.end):
        return False
    return resolve(earlier(later, today, None, 1), today) == resolve(sooner, today)


def _spans(group: m.Dimension, period: m.Period, today: date) -> bool:
    """Whether the period has only one of this group, as a year has one year."""
    days, unit = resolve(period, today), as_unit(group.grain)
    return bool(unit and days.start and days.end and days.start + LENGTH[unit] >= days.end)
