"""Chooses what a themed page measures."""

from collections.abc import Iterator

from tallytree_sqlgen.catalog.model import Catalog, Column, Metric, Table
from tallytree_sqlgen.planning.themes.names import (
    column_words,
    has,
    is_averaged,
    many_of,
    one_of,
    output,
    rank_in,
    words_of,
)
from tallytree_sqlgen.planning.times import time_fields
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import walk

_KEY_FIGURES = 4
_A_HANDFUL = 6


def main_subject(catalog: Catalog) -> m.Plan:
    """What the data is mostly about: its first metric, or else its largest table of events."""
    for metric in catalog.metrics:
        return m.Plan(source=metric.table, measures=(_metric(metric, ()),))
    table = max(catalog.tables, key=lambda t: (bool(time_fields(catalog, t.name)), t.row_count))
    money = (_column(table, c) for c in _figures(table) if has("money", words_of(c.name)))
    return m.Plan(source=table.name, measures=(next(money, _count(table, ())),))


def key_measures(subject: m.Plan, catalog: Catalog) -> list[m.Measure]:
    """Those that were asked for, and then those that are usually read beside them."""
    chosen = list(subject.measures)
    for measure in _companions(subject, catalog):
        is_new = all(measure.of != x.of and measure.name != x.name for x in chosen)
        if is_new and len(chosen) < _KEY_FIGURES:
            chosen.append(measure)
    return chosen


def with_plain_counts(plan: m.Plan, catalog: Catalog) -> m.Plan:
    """Calls a count of rows by the rows' name, however it was asked for."""
    rows = _count(catalog.table(plan.source), ())
    measures = tuple(rows if measure.of == rows.of else measure for measure in plan.measures)
    return plan.model_copy(update={"measures": measures})


def adds_up(measure: m.Measure) -> bool:
    return isinstance(measure.of, m.Aggregate) and measure.of.function in ("sum", "count")


def is_average(measure: m.Measure) -> bool:
    return isinstance(measure.of, m.Aggregate) and measure.of.function == "avg"


def _companions(subject: m.Plan, catalog: Catalog) -> Iterator[m.Measure]:
    table, main = catalog.table(subject.source), subject.measures[0]
    # An order is the event, and its lines are only its parts.
    path = next((field.path for field in time_fields(catalog, table.name)), ())
    event = catalog.destination(table.name, path)
    metrics = [_metric(metric, ()) for metric in catalog.metrics if metric.table == table.name]
    for hop in (hop for hop in catalog.hops_from(table.name) if hop.reverse):
        part = catalog.destination(table.name, (hop,)).name
        if any(len(field.path) == 1 for field in time_fields(catalog, part)) and not path:
            metrics += [_metric(x, (hop,)) for x in catalog.metrics if x.table == part]
    events = _count(event, path)
    figures = [_column(table, column) for column in _figures(table)]
    # The rows of a table called "sales" are no money.
    totals = (x for x in (main, *metrics, *figures) if adds_up(x) and x.of != events.of)
    money = [x for x in totals if has("money", words_of(x.name))]

    yield from (events, *metrics, *money[:1])
    for total in money[:1]:
        words = ("average", *words_of(total.name), "per", *one_of(event.name))
        ratio: m.Expression = m.Arithmetic(operator="/", left=total.of, right=events.of)
        match total.of, events.of:
            # A row with no total is not a row with a total of zero.
            case m.Aggregate(function="sum", where=None) as one, m.Aggregate(of=None) as rows if (
                one.root == rows.root
            ):
                ratio = one.model_copy(update={"function": "avg"})
        yield m.Measure(**output(words), of=ratio)
    if money:
        yield from _parties(catalog, event, path)
    used = {node for x in (main, *metrics) for node in walk(x) if isinstance(node, m.Field)}
    yield from (x for x in figures if used.isdisjoint(walk(x)))
    if time_fields(catalog, table.name):
        yield from _parties(catalog, event, path)


def _parties(catalog: Catalog, event: Table, path: m.Path) -> Iterator[m.Measure]:
    """How many customers, say, took part."""
    for hop in catalog.hops_from(event.name):
        link = catalog.relationship(hop.relationship)
        is_only = len(catalog.links_between(link.table, link.target)) == 1
        if hop.reverse or not is_only or len(link.columns) > 1 or link.target == event.name:
            continue
        if event.column(link.columns[0]).distinct_count > _A_HANDFUL:
            key = m.Field(path=path, column=link.columns[0])
            of = m.Aggregate(function="count_distinct", root=path, of=key)
            yield m.Measure(**output(("active", *many_of(link.target))), of=of)


def _figures(table: Table) -> list[Column]:
    """Money first, then rates and delays, then other amounts."""

    def rank(column: Column) -> tuple[bool, int, bool]:
        words = words_of(column.name)
        return not has("money", words), rank_in("money", words) or 0, not is_averaged(words)

    numbers = (c for c in table.columns if c.role == "measure" and c.is_numeric)
    return sorted((c for c in numbers if not has("no_figure", words_of(c.name))), key=rank)


def _column(table: Table, column: Column) -> m.Measure:
    words, field = column_words(table, column.name), m.Field(column=column.name)
    # Whether an unknown number adds up is not known, but its average always means something.
    if not is_averaged(words) and (has("money", words) or has("amount", words)):
        return m.Measure(**output(words), of=m.Aggregate(function="sum", of=field))
    named = words if words[0] in ("average", "avg", "mean") else ("average", *words)
    return m.Measure(**output(named), of=m.Aggregate(function="avg", of=field))


def _count(table: Table, root: m.Path) -> m.Measure:
    return m.Measure(**output(many_of(table.name)), of=m.Aggregate(function="count", root=root))


def _metric(metric: Metric, root: m.Path) -> m.Measure:
    return m.Measure(**output(words_of(metric.name)), of=metric.at(root))
