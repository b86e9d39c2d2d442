"""Aggregates each table's rows apart, each row once in a group, and combines the results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

from sqlglot import exp

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.compiler.context import Context, Names
from tallytree_sqlgen.compiler.expressions import describe, write_in_row
from tallytree_sqlgen.compiler.filters import filter_rows
from tallytree_sqlgen.compiler.joins import Rows, is_link_table, tables_with_many
from tallytree_sqlgen.plans.model import Aggregate, Expression, Field, Grain, Path, Predicate
from tallytree_sqlgen.plans.paths import walk

_FUNCTIONS: dict[str, type[exp.Expr]] = {
    "count": exp.Count,
    "sum": exp.Sum,
    "avg": exp.Avg,
    "min": exp.Min,
    "max": exp.Max,
}


@dataclass(frozen=True)
class Term:
    """A value of a row or of a group: what a dimension, a key or an aggregate stands for."""

    of: Expression
    grain: Grain | None = None

    @property
    def hint(self) -> str:
        """What to call it in a subquery."""
        column = next((node.column for node in walk(self.of) if isinstance(node, Field)), None)
        function = self.of.function if isinstance(self.of, Aggregate) else None
        return "_".join(filter(None, (function, column, self.grain))) or "place"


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
                context.named(relation.values.get(term, exp.null()).copy(), name)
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
    values = {term: write_in_row(rows, term.of, term.grain) for term in terms}
    return Relation(rows.select(filter_rows(rows, where)), values)


def group_rows(
    context: Context, keys: Sequence[Term], aggregates: Sequence[Aggregate], where: Predicate | None
) -> Relation:
    roots = dict.fromkeys(aggregate.root for aggregate in aggregates) or {(): None}
    parts = [
        _group_root(context, root, keys, [a for a in aggregates if a.root == root], where)
        for root in roots
    ]
    if len(parts) == 1:
        return parts[0]
    # Stacking and regrouping matches null keys, and keeps groups that only one part has.
    stacked = nest(context, parts, "parts")
    values = {key: stacked.value(key) for key in keys}
    for aggregate in aggregates:
        value: exp.Expr = exp.Max(this=stacked.value(Term(aggregate)))
        if aggregate.function in ("count", "count_distinct"):
            value = exp.Coalesce(this=value, expressions=[exp.convert(0)])
        values[Term(aggregate)] = value
    return _grouped(stacked.select, keys, values)


def _group_root(
    context: Context,
    root: Path,
    keys: Sequence[Term],
    aggregates: Sequence[Aggregate],
    where: Predicate | None,
) -> Relation:
    rows = Rows(context, root)
    # The keys are joined first, so that filters on their tables test those same rows.
    values = {key: write_in_row(rows, key.of, key.grain) for key in keys}
    repeats = bool(aggregates) and _check_overlap(context, root, keys, aggregates)
    inputs = {Term(aggregate): _input(rows, aggregate) for aggregate in aggregates}
    condition = filter_rows(rows, where)
    if repeats and any(a.function in ("count", "sum", "avg") for a in aggregates):
        # First reduce to one row for each root row in each group.
        identity = rows.identity()
        values |= {term: exp.Max(this=value or exp.convert(1)) for term, value in inputs.items()}
        once = _grouped(rows.select(condition), keys, values)
        once.select.group_by(*identity, copy=False)
        reduced = nest(context, [once], "once")
        select, values = reduced.select, {key: reduced.value(key) for key in keys}
        inputs = {term: reduced.value(term) for term in inputs}
    else:
        select = rows.select(condition)
    values |= {Term(a): _apply(a, inputs[Term(a)]) for a in aggregates}
    return _grouped(select, keys, values)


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


def _apply(aggregate: Aggregate, value: exp.Expr | None) -> exp.Expr:
    if aggregate.function == "count_distinct":
        return exp.Count(this=exp.Distinct(expressions=[value]))
    return _FUNCTIONS[aggregate.function](this=value or exp.Star())


def _grouped(select: exp.Select, keys: Sequence[Term], values: dict[Term, exp.Expr]) -> Relation:
    if keys:
        select.group_by(*(values[key].copy() for key in keys), copy=False)
    return Relation(select, values)
