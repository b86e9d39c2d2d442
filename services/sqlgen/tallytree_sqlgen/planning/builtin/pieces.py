"""Turns one role of an intent into the pieces of plan that it may stand for, from one table."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Any, Generic, TypeVar, cast

from tallytree_sqlgen.catalog.model import Catalog, Column, Table
from tallytree_sqlgen.planning.builtin.intent import (
    Bounds,
    EmptyFilter,
    Filter,
    Group,
    NumberFilter,
    PeriodFilter,
    ValueFilter,
)
from tallytree_sqlgen.planning.builtin.language import Language, Words
from tallytree_sqlgen.planning.builtin.mentions import Cost, Mention, Misfit, Target
from tallytree_sqlgen.planning.builtin.routes import Route, routes_to
from tallytree_sqlgen.planning.times import time_fields
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import all_of, is_to_one, map_paths
from tallytree_sqlgen.plans.periods import resolve

T = TypeVar("T", covariant=True)
P = TypeVar("P")

_PREFIXES: dict[m.Function, Words] = {"avg": ("average",), "min": ("minimum",), "max": ("maximum",)}


@dataclass(frozen=True)
class Option(Generic[T]):
    piece: T
    cost: float
    route: Route
    # Names it beside its rivals, when the user has to choose.
    place: str = ""

    def holding(self, piece: P) -> "Option[P]":
        return Option(piece, self.cost, self.route, self.place)


@dataclass(frozen=True)
class Scope:
    """A plan's source table, from which every path starts."""

    catalog: Catalog
    language: Language
    source: str
    today: date

    def reach(self, mention: Mention, sideways: bool = False) -> list[tuple[Target, Route]]:
        found = [
            (target, route)
            for target in mention.targets
            for route in routes_to(self.catalog, self.source, target, sideways)
        ]
        if not found:
            raise Misfit(f'"{mention.text}" is not connected to {self.source} in this data.')
        return found

    def column(self, target: Target) -> Column:
        if target.column is None:
            raise Misfit
        return self.catalog.table(target.table).column(target.column)

    def option(self, piece: P, target: Target, route: Route) -> Option[P]:
        said = self.language.words_of
        place = " ".join((*said(target.table), *said(target.column or "")))
        if route.path:
            link = self.catalog.relationship(route.path[-1].relationship)
            if len(self.catalog.links_between(link.table, link.target)) > 1:
                place += f" (by {' '.join(said(link.columns[0]))})"
        return Option(piece, target.cost + route.cost, route, place)

    def measures(self, noun: Mention) -> Iterator[Option[m.Measure]]:
        for target, route in self.reach(noun, sideways=True):
            if measure := self.measure(noun, target, route.path):
                yield self.option(measure, target, route)

    def measure(self, noun: Mention, target: Target, root: m.Path) -> m.Measure | None:
        function, words = noun.function, target.words
        of: m.Expression | None = None
        if metric := target.metric:
            if function not in (None, "sum", metric.function):
                raise Misfit(f'"{noun.text}" is a total already, so I can\'t aggregate it again.')
            function, of = metric.function, map_paths(metric.of, lambda path: root + path)
        elif target.column is None:
            if function not in (None, "count", "sum", "count_distinct"):
                raise Misfit(f'Name the number to aggregate: "{noun.text}" can only be counted.')
            function, words = "count", self._plural(words)
        else:
            column, of = self.column(target), m.Field(path=root, column=target.column)
            is_averaged = bool(self.language.averaged & set(self.language.words_of(column.name)))
            if function == "count" and column.type == "integer" and not is_averaged:
                function = "sum"  # "How many seats".
            function = function or ("avg" if is_averaged else "sum")
            if not _can_take(column, function):
                return None
            words = self._plural(words) if function == "count_distinct" else words
            words = _PREFIXES.get(function, ()) + words
        aggregate = m.Aggregate(function=function, root=root, of=of)
        return m.Measure(name=_name(words), label=_label(words), of=aggregate)

    def dimensions(
        self, group: Group, hint: Mention | None = None
    ) -> Iterator[Option[m.Dimension]]:
        if group.grain is None and group.noun:
            for target, route in self.reach(group.noun):
                yield self.option(self.dimension(target, route.path), target, route)
            return
        if group.grain in ("year", "hour") and not group.noun and (own := self._own(group.grain)):
            yield own.holding(
                m.Dimension(name=group.grain, label=_label((group.grain,)), of=own.piece)
            )
            return
        for time in self._times(group.noun or hint):
            grain = cast(
                m.Grain, self._natural_grain(time) if group.grain == "auto" else group.grain
            )
            piece = m.Dimension(name=grain, label=_label((grain,)), of=time.piece, grain=grain)
            yield time.holding(piece)

    def dimension(self, target: Target, path: m.Path) -> m.Dimension:
        """A column, or a table's rows: shown by their names, and kept apart by their keys."""
        table, words = self.catalog.table(target.table), target.words
        if path and words in self.language.name_phrases:
            words = (*map(self.language.singular, self.language.words_of(table.name)), *words)
        name, label = _name(words), _label(words)
        if target.column:
            return m.Dimension(name=name, label=label, of=m.Field(path=path, column=target.column))
        key = _key_of(table)
        shown = table.label_columns or key[:1]
        if not shown:
            raise Misfit(f"The rows of {table.name} have no name or key to show.")
        fields = tuple(m.Field(path=path, column=column) for column in shown)
        is_unique = len(shown) == 1 and table.column(shown[0]).unique
        return m.Dimension(
            name=name,
            label=label,
            of=fields[0] if len(fields) == 1 else m.Concat(parts=fields),
            keys=() if is_unique else tuple(m.Field(path=path, column=column) for column in key),
        )

    def predicates(
        self, test: Filter, hint: Mention | None = None
    ) -> Iterator[Option[m.Predicate]]:
        match test:
            case ValueFilter():
                yield from self._values(test)
            case PeriodFilter():
                yield from self._periods(test, hint)
            case NumberFilter(noun=noun) | EmptyFilter(noun=noun):
                for target, route in self.reach(noun):
                    column = self.column(target)
                    field = m.Field(path=route.path, column=column.name)
                    if isinstance(test, EmptyFilter):
                        yield self.option(m.IsNull(of=field), target, route)
                    elif column.is_numeric:
                        yield self.option(within(field, test.bounds), target, route)

    def _values(self, test: ValueFilter) -> Iterator[Option[m.Predicate]]:
        nearest: dict[tuple[str, ...], float] = {}
        for target, route in sorted(self.reach(test.value), key=lambda found: found[1].cost):
            column, table = self.column(target), self.catalog.table(target.table)
            last = self.catalog.relationship(route.path[-1].relationship) if route.path else None
            if last and not route.path[-1].reverse and last.target_columns == (column.name,):
                continue  # The key that leads here holds the same value.
            words = {*target.words, *(self.language.words_of(last.columns[0]) if last else ())}
            ways = {way for way, known in self.language.directions.items() if known & words}
            if test.preposition in self.language.directions and ways - {test.preposition}:
                continue
            # Of two columns for the same thing, such as a country, the nearer one is meant.
            thing = (table.name,) if column.name in table.label_columns else target.words[-1:]
            detour = route.cost - nearest.setdefault(thing, route.cost)
            cost = target.cost + detour + Cost.HOP_TO_VALUE * len(route.path)
            cost += Cost.HOP_TO_MANY * (not is_to_one(route.path))
            cost += Cost.WRONG_WAY * (test.preposition in self.language.directions and not ways)
            values = tuple(m.Constant(value=value) for value in dict.fromkeys(target.values))
            piece = m.In(of=m.Field(path=route.path, column=column.name), values=values)
            option = self.option(m.Not(of=piece) if test.negated else piece, target, route)
            yield replace(option, cost=cost)
        if not nearest:
            raise Misfit(f'Nothing in {self.source} is {test.preposition} "{test.value.text}".')

    def _periods(self, test: PeriodFilter, hint: Mention | None) -> Iterator[Option[m.Predicate]]:
        def either(tests: list[m.Predicate]) -> m.Predicate:
            joined = tests[0] if len(tests) == 1 else m.AnyOf(of=tuple(tests))
            return m.Not(of=joined) if test.negated else joined

        years = [self._whole_years(period) for period in test.periods]
        if not test.time and all(years) and (year := self._own("year")):
            tests = [within(year.piece, bounds) for bounds in years]
            yield year.holding(either(tests))
            return
        for time in self._times(test.time or hint):
            tests = [m.During(field=time.piece, period=period) for period in test.periods]
            yield time.holding(either(tests))

    def _times(self, noun: Mention | None) -> Iterator[Option[m.Field]]:
        """The time column that a noun names, or the usual one of its table or of the source."""
        here = [(Target(self.source, ()), Route((), (self.source,)))]
        found = False
        for target, route in self.reach(noun) if noun else here:
            fields = time_fields(self.catalog, self.source, route.path)
            for field in (
                [m.Field(path=route.path, column=target.column)] if target.column else fields
            ):
                table = self.catalog.destination(self.source, field.path).name
                way = replace(route, path=field.path, tables=(*route.tables, table))
                found = True
                yield self.option(field, replace(target, table=table, column=field.column), way)
        if not found:
            raise Misfit(f"{noun.text if noun else self.source} has no date that I can read.")

    def _own(self, unit: str) -> Option[m.Field] | None:
        """A table's own year column is its word on the year, whatever its other times say."""
        for column in self.catalog.table(self.source).columns:
            if column.is_numeric and self.language.words_of(column.name) == (unit,):
                target, here = Target(self.source, (), column.name), Route((), (self.source,))
                return self.option(m.Field(column=column.name), target, here)
        return None

    def _whole_years(self, period: m.Period) -> Bounds:
        """A period as bounds on a year number, or none if it cuts through a year."""
        days = resolve(period, self.today)
        if any(day and (day.month, day.day) != (1, 1) for day in (days.start, days.end)):
            return ()
        if days.start and days.last and days.start.year == days.last.year:
            return (("=", Decimal(days.start.year)),)
        ends: list[tuple[m.Comparison, date | None]] = [(">=", days.start), ("<=", days.last)]
        return tuple((operator, Decimal(day.year)) for operator, day in ends if day)

    def _natural_grain(self, time: Option[m.Field]) -> m.Grain:
        column = self.catalog.destination(self.source, time.piece.path).column(time.piece.column)
        if not isinstance(column.minimum, date) or not isinstance(column.maximum, date):
            return "month"
        days = (column.maximum - column.minimum).days
        return "day" if days <= 92 else "month" if days <= 3660 else "year"

    def _plural(self, words: Words) -> Words:
        return (*words[:-1], self.language.plural(self.language.singular(words[-1])))


def within(subject: m.Expression, bounds: Bounds) -> m.Predicate:
    tests = [
        m.Compare(left=subject, operator=operator, right=m.Constant(value=_plain(number)))
        for operator, number in bounds
    ]
    return cast(m.Predicate, all_of(tests))


def _plain(number: Decimal) -> Any:
    return int(number) if number == number.to_integral_value() else float(number)


def _can_take(column: Column, function: m.Function) -> bool:
    if function in ("sum", "avg"):
        return column.is_numeric and column.role != "id"
    if function in ("min", "max"):
        return column.is_numeric or column.role == "time"
    return function == "count_distinct"


def _key_of(table: Table) -> tuple[str, ...]:
    unique = (column.name for column in table.columns if column.unique and column.role == "id")
    return table.primary_key or tuple(unique)[:1]


def _name(words: Words) -> str:
    return ("_" if all(word.isascii() for word in words) else "").join(words)


def _label(words: Words) -> str:
    is_cjk = all(len(word) == 1 and not word.isascii() for word in words)
    return ("" if is_cjk else " ").join(words).capitalize()
