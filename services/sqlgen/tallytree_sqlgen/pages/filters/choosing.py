"""Which filters a page offers, which components each one reaches, and its saved value."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import count
from typing import Any

from tallytree_sqlgen.catalog.model import Catalog, Column
from tallytree_sqlgen.catalog.naming import name_words, singular_words
from tallytree_sqlgen.pages.filters.applying import apply_value, row_plans
from tallytree_sqlgen.pages.filters.dating import date_of, tables_of
from tallytree_sqlgen.pages.filters.replacing import Statement
from tallytree_sqlgen.pages.filters.targets import (
    Target,
    Unfilterable,
    is_same_value,
    reach,
    target_shown,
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
    # Not for the filter bar. It is there for a click on a chart's group.
    hidden: bool = False


@dataclass(frozen=True)
class _Candidate:
    target: Target
    type: FilterType
    name: str
    label: str
    is_group: bool


def choose_filters(
    components: Sequence[Component], catalog: Catalog, today: date, language: str
) -> list[PageFilter]:
    dated = _date_filter(components, catalog, today, language)
    filters = [dated] if dated else []
    seen: list[Target] = []
    for candidate in _candidates(components, catalog):
        if not any(is_same_value(candidate.target, other, catalog) for other in seen):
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
    targets = {c.component_id: t for c in components if (t := date_of(c.query, catalog))}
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
    columns = {_words(target, catalog) for target in targets.values()}
    label = _DATE_LABELS.get(language.partition("-")[0], _DATE_LABELS["en"])
    if len(columns) == 1 and language == "en":
        label = " ".join(columns.pop()).capitalize() or label
    rolling = None if isinstance(period, m.Dates) else period
    return PageFilter(DATE_RANGE, "date_range", label, targets, value, rolling)


def _candidates(components: Sequence[Component], catalog: Catalog) -> Iterator[_Candidate]:
    """Groups come first, because they bring their names and labels."""
    plans = [row_plans(c.query)[0] for c in components if not isinstance(c.query, str)]
    uses: list[tuple[m.Plan, m.Expression, m.Node]] = [
        (plan, dimension.of, dimension) for plan in plans for dimension in plan.dimensions
    ]
    uses += [
        (plan, field, test)
        for plan in plans
        for test in (walk(plan.where) if plan.where else ())
        if (field := tested_field(test)) and not isinstance(test, m.IsNull)
    ]
    for plan, value, use in uses:
        target = target_shown(plan.source, value, catalog)
        if target and (filter_type := _type_for(target.column_in(catalog), use)):
            words = _words(target, catalog)
            if words in _NAMES_OF_ANYTHING:
                words = singular_words(target.table) + words
            name, label = "_".join(words), " ".join(words)
            if isinstance(use, m.Dimension) and use.bin_width is None:
                name, label = use.name, use.label or use.name.replace("_", " ")
            label = label or target.column
            label = label[:1].upper() + label[1:]
            yield _Candidate(target, filter_type, name, label, isinstance(use, m.Dimension))


def _words(target: Target, catalog: Catalog) -> tuple[str, ...]:
    return name_words(catalog.table(target.table).bare_name(target.column))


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
    """The bar has no filter that some plan has the field for, but could not take a value of."""
    target, trial = candidate.target, _TRIALS[candidate.type]
    said: dict[str, Statement] = {}
    hidden = bool(target.followed_by) or sum(not other.hidden for other in taken) == MAX_FILTERS
    for component in components:
        if isinstance(query := component.query, str):
            if any(reach(table, (), target, catalog) for table in tables_of(query, catalog)):
                said[component.component_id] = ()
            continue
        try:
            if applied := apply_value(query, target, trial, catalog, today):
                said[component.component_id] = applied.before
        except Unfilterable:
            hidden = True
    if not said or (hidden and not candidate.is_group):
        return []
    filter_id = _new_id(candidate, {DATE_RANGE, *(other.filter_id for other in taken)})
    value = _agreed(list(said.values()), candidate.type, today)
    targets = dict.fromkeys(said, target)
    return [PageFilter(filter_id, candidate.type, candidate.label, targets, value, hidden=hidden)]


def _new_id(candidate: _Candidate, taken: set[str]) -> str:
    plain = "_".join(name_words(candidate.name))[:48] or "filter"
    numbered = (f"{plain}_{number}" for number in count(2))
    return plain if plain not in taken else next(name for name in numbered if name not in taken)


def _agreed(said: Sequence[Statement], filter_type: FilterType, today: date) -> Any:
    values = [saved_value(tests, filter_type, today) for tests in said]
    return values[0] if values and all(value == values[0] for value in values) else None
