"""The `date_range` filter: which field it acts on, and how its value replaces a plan's period."""

from collections.abc import Callable
from datetime import date
from typing import Any

import sqlglot
from sqlglot import exp

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.times import default_time_field
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import all_of, conjuncts, is_to_one, walk

DATE_RANGE = "date_range"


def read_dates(start_date: str, end_date: str) -> m.Dates | None:
    """None if neither end is given."""
    first, last = (_day(text) if text else None for text in (start_date, end_date))
    if first and last and first > last:
        raise InvalidArgument(
            "INVALID_FILTER_VALUE", f"The range starts on {first}, after its end on {last}."
        )
    return m.Dates(first=first, last=last) if first or last else None


def filtered_field(plan: m.Plan, catalog: Catalog) -> m.Field | None:
    """The field of the plan's period, else of its time dimension, else the date of its rows."""

    def is_time(field: m.Field) -> bool:
        return catalog.destination(plan.source, field.path).column(field.column).role == "time"

    bounded = [field for field in map(_bounded_field, walk(plan)) if field and is_time(field)]
    grouped = [d.of for d in plan.dimensions if isinstance(d.of, m.Field) and is_time(d.of)]
    default = default_time_field(plan, catalog)
    usual = [*grouped, default]
    return next(iter([field for field in usual if field in bounded] + bounded + usual))


def reads_dated_rows(sql: str, catalog: Catalog) -> bool:
    tree = sqlglot.parse_one(sql, dialect=catalog.dialect)
    names = {table.name.lower() for table in tree.find_all(exp.Table)}
    tables = (table for table in catalog.tables if table.name.lower() in names)
    return any(column.role == "time" for table in tables for column in table.columns)


def with_dates(plan: m.Plan, field: m.Field, dates: m.Dates) -> m.Plan | None:
    """None if the plan has several periods on `field`, as a comparison of two years has."""
    during = m.During(field=field, period=dates)
    replaced: set[frozenset[m.Node]] = set()

    def is_period(node: m.Node) -> bool:
        match node:
            case m.All(of=parts) | m.AnyOf(of=parts):
                return all(map(is_period, parts))
            # "With no order in January" must stay a negation.
            case m.Not(of=inner) if is_to_one(field.path):
                return is_period(inner)
        return _bounded_field(node) == field

    def rewrite(node: m.Node) -> m.Node:
        tests = list(conjuncts(node)) if isinstance(node, m.All) else [node]
        periods = frozenset(filter(is_period, tests))
        if not periods:
            return _map_children(node, rewrite)
        replaced.add(periods)
        others: list[Any] = [rewrite(test) for test in tests if test not in periods]
        return m.All(of=(*others, during)) if others else during

    changed = rewrite(plan)
    if not replaced:
        return plan.model_copy(update={"where": all_of([*conjuncts(plan.where), during])})
    assert isinstance(changed, m.Plan)
    return changed if len(replaced) == 1 else None


def _bounded_field(node: m.Node) -> m.Field | None:
    match node:
        case (
            m.During(field=field)
            | m.In(of=m.Field() as field)
            | m.Compare(left=m.Field() as field, right=m.Constant())
            | m.Compare(left=m.Constant(), right=m.Field() as field)
        ):
            return field
    return None


def _map_children(node: m.Node, change: Callable[[m.Node], m.Node]) -> m.Node:
    def copy(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(copy, value))
        return change(value) if isinstance(value, m.Node) else value

    return node.model_copy(update={name: copy(value) for name, value in vars(node).items()})


def _day(text: str) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        day = None
    if day is None or day.isoformat() != text:
        raise InvalidArgument(
            "INVALID_FILTER_VALUE", f"Can't read {text[:40]!r} as a day. Write it as 2024-03-31."
        )
    return day
