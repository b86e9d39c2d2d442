"""Which filters a page offers, which components each one reaches, and its saved value."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import count
from typing import Any

import sqlglot
from sqlglot import exp

from tallytree_sqlgen.catalog.model import Catalog, Column
from tallytree_sqlgen.catalog.naming import name_words, singular_words
from tallytree_sqlgen.pages.filters.applying import apply_value, row_plans
from tallytree_sqlgen.pages.filters.replacing import Statement
from tallytree_sqlgen.pages.filters.targets import (
    Target,
    Unfilterable,
    grouped_fields,
    is_same,
    reach,
    target_of,
    tested_field,
)
from tallytree_sqlgen.pages.filters.values import (
    DATE_RANGE,
    FilterType,
    NumberRange,
    Selection,
    Value,
    saved_value,
)
from tallytree_sqlgen.planning.outcomes import Component
from tallytree_sqlgen.planning.times import default_time_field, time_fields
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import walk

MAX_FILTERS = 16
_DATE_LABELS = {"en": "Date range", "zh": "日期范围", "ru": "Период"}
_NAMES_OF_ANYTHING = {("id",), ("name",), ("title",), ("label",)}
# Any value shows whether a plan can take one, and what it would replace.
_TRIALS: Mapping[FilterType, Value] = {
    "date_range": m.Dates(first=date(2000, 1, 1), last=date(2000, 1, 1)),
    "select": Selection((None,)),
    "number_range": NumberRange(Decimal(), None),
}


@dataclass(frozen=True)
class PageFilter:
    filter_id: str
    type: FilterType
    label: str
    # By the id of each component that it reaches.
    targets: Mapping[str, Target]
    value: Any
    # Set where the saved dates are those of a period that rolls forward.
    period: m.Period | None = None


@dataclass(frozen=True)
class _Candidate:
    target: Target
    type: FilterType
    name: str
    label: str


def choose_filters(
    components: Sequence[Component], catalog: Catalog, today: date, language: str
) -> list[PageFilter]:
    dated = _date_filter(components, catalog, today, language)
    filters = [dated] if dated else []
    seen: list[Target] = []
    for candidate in _candidates(components, catalog):
        if len(filters) == MAX_FILTERS:
            break
        if not any(is_same(candidate.target, other, catalog) for other in seen):
            seen.append(candidate.target)
            filters += _offer(candidate, components, catalog, today, filters)
    return filters


def saved_dates(plan: m.Plan, target: Target, catalog: Catalog, today: date) -> Statement:
    """What the plan says about its date. Empty also where it says several things."""
    try:
        applied = apply_value(plan, target, _TRIALS["date_range"], catalog, today)
    except Unfilterable:
        return ()
    return applied.before if applied else ()


def _date_filter(
    components: Sequence[Component], catalog: Catalog, today: date, language: str
) -> PageFilter | None:
    targets = {c.component_id: t for c in components if (t := _date_of(c.query, catalog))}
    if not targets:
        return None
    said = [
        () if isinstance(c.query, str) else saved_dates(c.query, target, catalog, today)
        for c in components
        if (target := targets.get(c.component_id))
    ]
    value = _agreed(said, "date_range", today)
    periods = {test.period for tests in said for test in tests if isinstance(test, m.During)}
    period = periods.pop() if value and len(periods) == 1 else None
    columns = {target.column for target in targets.values()}
    label = _DATE_LABELS.get(language.partition("-")[0], _DATE_LABELS["en"])
    if len(columns) == 1 and language == "en":
        label = " ".join(name_words(columns.pop())).capitalize() or label
    rolling = None if isinstance(period, m.Dates) else period
    return PageFilter(DATE_RANGE, "date_range", label, targets, value, rolling)


def _date_of(query: m.Plan | str, catalog: Catalog) -> Target | None:
    """The field of the plan's period, else of its time dimension, else the date of its rows."""
    if isinstance(query, str):
        return _date_of_sql(query, catalog)
    main, *others = row_plans(query)

    def times(plan: m.Plan, fields: Sequence[m.Field | None]) -> list[Target]:
        targets = (target_of(plan.source, field, catalog) for field in fields if field)
        return [target for target in targets if target.column_in(catalog).role == "time"]

    def bounded(plan: m.Plan) -> list[Target]:
        return times(plan, [tested_field(n) for n in walk(plan) if not isinstance(n, m.IsNull)])

    usual = times(main, [*grouped_fields(main), default_time_field(main, catalog)])
    periods = bounded(main) or [target for plan in others for target in bounded(plan)]
    return next(iter([target for target in usual if target in periods] + periods + usual), None)


def _date_of_sql(sql: str, catalog: Catalog) -> Target | None:
    """A date that the SQL names, else that of the first dated table that it reads."""
    tree = sqlglot.parse_one(sql, dialect=catalog.dialect)
    tables = _tables_of(sql, catalog)
    conditions = [
        column for where in tree.find_all(exp.Where) for column in where.find_all(exp.Column)
    ]
    named = [
        Target(table=table, column=column.name)
        for mention in [*conditions, *tree.find_all(exp.Column)]
        for table in tables
        for column in catalog.table(table).columns
        if column.role == "time" and column.name.lower() == mention.name.lower()
    ]
    usual = [target_of(t, field, catalog) for t in tables for field in time_fields(catalog, t)]
    return next(iter(named + usual), None)


def _tables_of(sql: str, catalog: Catalog) -> list[str]:
    known = {table.name.lower(): table.name for table in catalog.tables}
    tree = sqlglot.parse_one(sql, dialect=catalog.dialect)
    names = (table.name.lower() for table in tree.find_all(exp.Table))
    return list(dict.fromkeys(known[name] for name in names if name in known))


def _candidates(components: Sequence[Component], catalog: Catalog) -> Iterator[_Candidate]:
    """Groups come first, because they bring their names and labels."""
    plans = [row_plans(c.query)[0] for c in components if not isinstance(c.query, str)]
    uses: list[tuple[m.Plan, m.Field, m.Node]] = [
        (plan, dimension.of, dimension)
        for plan in plans
        for dimension in plan.dimensions
        if isinstance(dimension.of, m.Field)
    ]
    uses += [
        (plan, field, test)
        for plan in plans
        for test in (walk(plan.where) if plan.where else ())
        if (field := tested_field(test)) and not isinstance(test, m.IsNull)
    ]
    for plan, field, use in uses:
        target = target_of(plan.source, field, catalog)
        if filter_type := _type_for(target.column_in(catalog), use):
            words = name_words(target.column)
            if words in _NAMES_OF_ANYTHING:
                words = singular_words(target.table) + words
            name, label = "_".join(words), " ".join(words)
            if isinstance(use, m.Dimension) and use.bin_width is None:
                name, label = use.name, use.label or use.name.replace("_", " ")
            label = label or target.column
            yield _Candidate(target, filter_type, name, label[:1].upper() + label[1:])


def _type_for(column: Column, use: m.Node) -> FilterType | None:
    if column.role == "time" or column.type in ("binary", "date", "timestamp"):
        return None
    is_ranged = isinstance(use, m.Compare) and use.operator not in ("=", "!=")
    if is_ranged or (isinstance(use, m.Dimension) and use.bin_width):
        return "number_range" if column.is_numeric else None
    return "number_range" if column.is_numeric and column.role == "measure" else "select"


def _offer(
    candidate: _Candidate,
    components: Sequence[Component],
    catalog: Catalog,
    today: date,
    taken: Sequence[PageFilter],
) -> list[PageFilter]:
    """Nothing if some plan has the field and could not take a value: it would fail the page."""
    target, trial = candidate.target, _TRIALS[candidate.type]
    said: dict[str, Statement] = {}
    for component in components:
        if isinstance(query := component.query, str):
            if any(reach(table, (), target, catalog) for table in _tables_of(query, catalog)):
                said[component.component_id] = ()
            continue
        try:
            if applied := apply_value(query, target, trial, catalog, today):
                said[component.component_id] = applied.before
        except Unfilterable:
            return []
    filter_id = _new_id(candidate, {DATE_RANGE, *(other.filter_id for other in taken)})
    value = _agreed(list(said.values()), candidate.type, today)
    targets = dict.fromkeys(said, target)
    return [PageFilter(filter_id, candidate.type, candidate.label, targets, value)] if said else []


def _new_id(candidate: _Candidate, taken: set[str]) -> str:
    plain = "_".join(name_words(candidate.name))[:48] or "filter"
    numbered = (f"{plain}_{number}" for number in count(2))
    return plain if plain not in taken else next(name for name in numbered if name not in taken)


def _agreed(said: Sequence[Statement], filter_type: FilterType, today: date) -> Any:
    values = [saved_value(tests, filter_type, today) for tests in said]
    return values[0] if values and all(value == values[0] for value in values) else None
