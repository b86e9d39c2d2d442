"""Finds the date that a period or a unit of time is about."""

from dataclasses import replace
from datetime import date
from typing import cast

from tallytree_sqlgen.planning.builtin.lowering.scope import Scope
from tallytree_sqlgen.planning.builtin.mentions import Mention, Misfit, Target
from tallytree_sqlgen.planning.builtin.query import Within
from tallytree_sqlgen.planning.builtin.routes import fans_out
from tallytree_sqlgen.planning.builtin.schema import is_year
from tallytree_sqlgen.planning.times import time_fields
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import all_of
from tallytree_sqlgen.plans.periods import resolve


def time_of(noun: Mention, scope: Scope, year_will_do: bool) -> m.Field:
    """The column that a noun names, or the usual date or year of its table or of the source."""
    if not noun.table and scope.time:
        noun = scope.time
    if noun.target.column:
        return scope.field(noun)
    here = [noun.table] if noun.table else []
    others = sorted(name for name in scope.named if "->" not in name)
    near = [
        scope.catalog.destination(scope.source, (hop,)).name
        for hop in scope.catalog.hops_from(scope.source)
        if not fans_out(scope.catalog, (hop,)) and hop.reverse
    ]
    on_the_way = [
        t
        for name in others
        for r in scope.routes(replace(noun, target=Target(name, ())))
        for t in r.tables
    ]
    for table in dict.fromkeys([*here, scope.source, *others, *on_the_way, *near]):
        holder = noun if table == noun.table else replace(noun, target=Target(table, ()))
        if scope.routes(holder) and (fields := _times(table, scope, year_will_do)):
            path = scope.path(holder)
            fields = [field.model_copy(update={"path": path + field.path}) for field in fields]
            return scope.choices.pick(
                [(f, " ".join(scope.language.words_of(f.column))) for f in fields]
            )
    raise Misfit(f"{noun.table or scope.source} has no date that I can read.")


def _times(table: str, scope: Scope, year_will_do: bool) -> list[m.Field]:
    columns = scope.catalog.table(table).columns
    years = [m.Field(column=c.name) for c in columns if year_will_do and is_year(c, scope.language)]
    plain = [field for field in years if field.column.casefold() == "year"]
    if plain and not any(column.parts for column in columns):
        return plain
    dates = time_fields(scope.catalog, table)
    return dates if dates and not (years and dates[0].path) else years


def cut(noun: Mention, scope: Scope) -> m.Dimension:
    """A time in the unit that was asked for."""
    grain = noun.grain or "day"
    if grain != "year" and not noun.table and (own := _own_unit(grain, scope)):
        return m.Dimension(name=grain, label=grain.partition("_")[0].capitalize(), of=own)
    field = time_of(noun, scope, year_will_do=grain in ("year", "auto"))
    column = scope.column(field)
    if column.role != "time":
        if grain not in ("year", "auto"):
            raise Misfit(f"{column.name} holds no dates, so I can't split it by {grain}.")
        return m.Dimension(name="year", label="Year", of=field)
    if grain == "auto":
        ends = (column.minimum, column.maximum)
        days = (
            (ends[1] - ends[0]).days
            if isinstance(ends[0], date) and isinstance(ends[1], date)
            else 365
        )
        grain = "day" if days <= 92 else "month" if days <= 3660 else "year"
    label = grain.replace("_", " ").capitalize()
    return m.Dimension(name=grain, label=label, of=field, grain=cast(m.Grain, grain))


def _own_unit(grain: str, scope: Scope) -> m.Field | None:
    """A table's own column for a unit, where it has no date to cut, or the unit is the hour."""
    table, unit = scope.catalog.table(scope.source), grain.partition("_")[0]
    if unit != "hour" and any(column.role == "time" for column in table.columns):
        return None
    named = (
        c for c in table.columns if c.role != "time" and scope.language.words_of(c.name) == (unit,)
    )
    return next((m.Field(column=column.name) for column in named), None)


def during(test: Within, scope: Scope) -> list[m.Predicate]:
    """One predicate for each period."""
    years = [_whole_years(period, scope.today) for period in test.periods]
    field = time_of(test.noun, scope, year_will_do=all(years))
    if scope.column(field).role == "time":
        return [m.During(field=field, period=period) for period in test.periods]
    if not all(years):
        raise Misfit(f"{field.column} holds only years.")
    tests = (
        [m.Compare(left=field, operator=o, right=m.Constant(value=y)) for o, y in ys]
        for ys in years
    )
    return [cast(m.Predicate, all_of(bounds)) for bounds in tests]


def _whole_years(period: m.Period, today: date) -> list[tuple[m.Comparison, int]]:
    """A period as bounds on a year number, or none if it cuts through a year."""
    days = resolve(period, today)
    if any(day and (day.month, day.day) != (1, 1) for day in (days.start, days.end)):
        return []
    if days.start and days.last and days.start.year == days.last.year:
        return [("=", days.start.year)]
    ends: list[tuple[m.Comparison, date | None]] = [(">=", days.start), ("<=", days.last)]
    return [(operator, day.year) for operator, day in ends if day]
