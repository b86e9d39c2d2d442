"""Aggregates each table's rows apart, each row once in a group, and combines the results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

from sqlglot import exp

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.compiler.context import Context, Names
from tallytree_sqlgen.compiler.expressions import describe, exact, kind_of, sortable, write_in_row
from tallytree_sqlgen.compiler.filters import filter_rows
from tallytree_sqlgen.compiler.joins import Rows, is_link_table, tables_with_many
from tallytree_sqlgen.compiler.terms import Term, write_term
from tallytree_sqlgen.plans.model import Aggregate, Field, Path, Predicate
from tallytree_sqlgen.plans.paths import walk

_FUNCTIONS: dict[str, type[exp.Expr]] = {"count": exp.Count, "sum": exp.Sum}
_EXTREMES: dict[str, type[exp.Expr]] = {"min": exp.Min, "max": exp.Max}


@dataclass(frozen=True)
class Relation:
    """A SELECT that has no columns yet, and the SQL that stands for each term in it."""

    select: exp.Select
    values: Mapping[Term, exp.Expr]

    def value(self, term: Term) -> exp.Expr:
        return self.values[term].copy()


def nest(context: Context, relations: Sequence[Relation], alias: str) -> Relation:
    """Selects from the rows of all the relations. A term that one of them lacks is null there."""
    names = Names()
    terms = dict.fromkeys(term for relation in relations for term in relation.values)
    columns = {term: names.take(term.hint) for term in terms}
    selects: list[exp.Query] = [
        relation.select.select(
            *(
                context.named(
                    relation.value(term)
                    if term in relation.values
                    else context.dialect.null(term.kind(context)),
                    name,
                )
                for term, name in columns.items()
            ),
            copy=False,
        )
        for relation in relations
    ]
    union = reduce(lambda a, b: exp.Union(this=a, expression=b, distinct=False), selects)
    alias = context.aliases.take(alias)
    return Relation(
        exp.Select(from_=exp.From(this=context.subquery(union, alias))),
        {term: context.reference(alias, name) for term, name in columns.items()},
    )


def list_rows(context: Context, terms: Sequence[Term], where: Predicate | None) -> Relation:
    rows = Rows(context, ())
    values = {term: write_term(rows, term) for term in terms}
    return Relation(rows.select(filter_rows(rows, where)), values)


def group_rows(
    context: Context, keys: Sequence[Term], aggregates: Sequence[Aggregate], where: Predicate | None
) -> list[Relation]:
    """One relation for each table that is measured, for `combine`."""
    roots = dict.fromkeys(aggregate.root for aggregate in aggregates) or {(): None}
    return [
        group_root(context, root, keys, [a for a in aggregates if a.root == root], where)
        for root in roots
    ]


def combine(context: Context, keys: Sequence[Term], parts: Sequence[Relation]) -> Relation:
    """Stacking and regrouping matches null keys, and keeps groups that only one part has."""
    if len(parts) == 1:
        return parts[0]
    stacked = nest(context, parts, "parts")
    values = {key: stacked.value(key) for key in keys}
    for term in (term for term in stacked.values if term not in keys):
        values[term] = or_zero(term, exp.Max(this=stacked.value(term)))
    return _grouped(context, stacked.select, keys, values)


def or_zero(term: Term, value: exp.Expr) -> exp.Expr:
    """The count of a group that has no rows is 0."""
    counts = isinstance(term.of, Aggregate) and term.of.function in ("count", "count_distinct")
    return exp.Coalesce(this=value, expressions=[exp.convert(0)]) if counts else value


def group_root(
    context: Context,
    root: Path,
    keys: Sequence[Term],
    aggregates: Sequence[Aggregate],
    where: Predicate | None,
) -> Relation:
    rows = Rows(context, root)
    # The keys are joined first, so that filters on their tables test those same rows.
    values = {key: write_term(rows, key) for key in keys}
    repeats = bool(aggregates) and _check_overlap(context, root, keys, aggregates)
    inputs = {Term(aggregate): _input(rows, aggregate) for aggregate in aggregates}
    condition = filter_rows(rows, where)
    if repeats and any(a.function in ("count", "sum", "avg") for a in aggregates):
        # First reduce to one row for each root row in each group.
        identity = rows.identity()
        values |= {term: exp.Max(this=value or exp.convert(1)) for term, value in inputs.items()}
        once = _grouped(context, rows.select(condition), keys, values)
        once.select.group_by(*identity, copy=False)
        reduced = nest(context, [once], "once")
        select, values = reduced.select, {key: reduced.value(key) for key in keys}
        inputs = {term: reduced.value(term) for term in inputs}
    else:
        select = rows.select(condition)
    values |= {Term(a): _apply(context, a, inputs[Term(a)]) for a in aggregates}
    return _grouped(context, select, keys, values)


def _check_overlap(
    context: Context, root: Path, keys: Sequence[Term], aggregates: Sequence[Aggregate]
) -> bool:
    """Whether a root row can fall in several groups. Refuses a sum that this would inflate."""
    table = context.table(root).name
    crossed = [
        (field, many)
        for key in keys
        for field in walk(key.of)
        if isinstance(field, Field)
        for many in tables_with_many(context, root, field.path)
    ]
    summed = next((aggregate for aggregate in aggregates if aggregate.function == "sum"), None)
    for field, many in crossed:
        if summed and not is_link_table(context.catalog, many):
            raise InvalidArgument(
                "DOUBLE_COUNTING",
                f'Can\'t split {describe(summed)} by {describe(field)}: one row of "{table}" can '
                f'have several rows of "{many.name}", so it would be added more than once. '
                f'Sum a column of "{many.name}" instead, or group by something else.',
            )
    if crossed:
        context.notes.append(
            f'One row of "{table}" can belong to several groups of {describe(crossed[0][0])}. '
            "It counts once in each, so the groups overlap and do not add up to a total."
        )
    return bool(crossed)


def _input(rows: Rows, aggregate: Aggregate) -> exp.Expr | None:
    """What a row gives to the aggregate. None stands for the row itself."""
    value = write_in_row(rows, aggregate.of) if aggregate.of else None
    if condition := filter_rows(rows, aggregate.where):
        return exp.Case(ifs=[exp.If(this=condition, true=value or exp.convert(1))])
    return value


def _apply(context: Context, aggregate: Aggregate, value: exp.Expr | None) -> exp.Expr:
    function = aggregate.function
    if function in _FUNCTIONS:
        return _FUNCTIONS[function](this=value or exp.Star())
    assert value
    assert aggregate.of
    kind = kind_of(context, aggregate.of)
    if function in _EXTREMES:
        return _EXTREMES[function](this=sortable(context, value, kind))
    if function == "avg":
        return context.dialect.average(value)
    return exp.Count(this=exp.Distinct(expressions=[exact(context, value, kind)]))


def _grouped(
    context: Context, select: exp.Select, keys: Sequence[Term], values: dict[Term, exp.Expr]
) -> Relation:
    for key in keys:
        select.group_by(values[key].copy(), copy=False)
        is_text = kind_of(context, key.of) == "text"
        if is_text and (finer := context.dialect.exact(values[key])):
            select.group_by(finer, copy=False)
    return Relation(select, values)
