"""Sets beside each group's aggregates the wholes and the earlier values that its measures need.

Each of those is aggregated afresh from the rows, so that it is right for any function.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sqlglot import exp

from tallytree_sqlgen.compiler.context import Context, invalid
from tallytree_sqlgen.compiler.dialects.base import operand
from tallytree_sqlgen.compiler.empty_groups import every_group
from tallytree_sqlgen.compiler.expressions import exact, kind_of, write
from tallytree_sqlgen.compiler.grouping import Relation, combine, group_rows, nest, or_zero
from tallytree_sqlgen.compiler.shifts import Timeline, in_earlier_period
from tallytree_sqlgen.compiler.terms import Term, View
from tallytree_sqlgen.plans.model import Aggregate, Expression, Node, Plan, Predicate, Share, Shift
from tallytree_sqlgen.plans.paths import nodes_in

_OWN = View()


@dataclass(frozen=True)
class _Grouping:
    keys: tuple[Term, ...]
    where: Predicate | None
    # Pairs a key of the plan's groups with one of these. None means that they are the same groups.
    matches: tuple[tuple[Term, Term], ...] | None = None


class Measures:
    def __init__(self, plan: Plan, context: Context, keys: Mapping[str, Sequence[Term]]) -> None:
        self._plan = plan
        self._context = context
        self._keys_by_name = keys
        self.keys = self._keys_of(tuple(keys))
        # Whether the relation's own SELECT does the aggregating.
        self.is_grouping = True

    def relation(self) -> Relation:
        """One row for each group, with every term that `write_leaf` will ask for."""
        plan, context = self._plan, self._context
        needs = dict.fromkeys(self._needs(plan, _OWN))
        if not needs and not self.keys:
            self.is_grouping = False
            return Relation(exp.Select(), {})
        own = list(dict.fromkeys(term.of for term in needs if isinstance(term.of, Aggregate)))
        wanted: dict[_Grouping, dict[Term, Aggregate]] = defaultdict(dict)
        for term in (term for term in needs if term.view != _OWN):
            grouping, aggregate = self._grouping(term)
            wanted[grouping][term] = aggregate
        matched = [ours for grouping in wanted for ours, _ in grouping.matches or ()]
        keys = list(dict.fromkeys([*self.keys, *matched]))
        parts = group_rows(context, keys, own, plan.where)
        if plan.keep_empty and keys:
            parts.append(every_group(context, keys, own, plan.where))
        for grouping in [grouping for grouping in wanted if grouping.matches is None]:
            parts += self._parts(grouping, wanted.pop(grouping))
        groups = combine(context, keys, parts)
        if wanted:
            self.is_grouping = False
            groups = nest(context, [groups], "grouped")
        for grouping, aggregates in wanted.items():
            groups = self._join(groups, grouping, aggregates)
        return groups

    def write_leaf(self, leaf: Expression, relation: Relation, view: View = _OWN) -> exp.Expr:
        def seen(of: Expression, view: View) -> exp.Expr:
            return write(self._context, of, lambda inner: self.write_leaf(inner, relation, view))

        if isinstance(leaf, Share):
            part, whole = seen(leaf.of, view), seen(leaf.of, _whole(view, leaf))
            return self._context.dialect.divide(operand(part), operand(whole))
        if isinstance(leaf, Shift):
            return seen(leaf.of, _shifted(view, leaf))
        value = relation.value(Term(leaf, view=view))
        if self._plan.keep_empty and isinstance(leaf, Aggregate) and leaf.function == "sum":
            return exp.Coalesce(this=value, expressions=[exp.convert(0)])
        return value

    def _needs(self, node: Node, view: View) -> Iterator[Term]:
        if isinstance(node, Aggregate):
            yield Term(node, view=view)
            return
        if isinstance(node, Share):
            yield from self._needs(node.of, _whole(view, node))
        view = _shifted(view, node) if isinstance(node, Shift) else view
        for part in nodes_in(node):
            yield from self._needs(part, view)

    def _keys_of(self, names: Sequence[str]) -> list[Term]:
        return list(dict.fromkeys(key for name in names for key in self._keys_by_name[name]))

    @cached_property
    def _timeline(self) -> Timeline | None:
        return Timeline.of(self._context, self.keys)

    def _grouping(self, term: Term) -> tuple[_Grouping, Aggregate]:
        aggregate, view, where = term.of, term.view, self._plan.where
        assert isinstance(aggregate, Aggregate)
        keys = self.keys if view.within is None else self._keys_of(view.within)
        matches = tuple((key, key) for key in keys)
        if view.count and self._timeline:
            if view.within is not None and not Timeline.of(self._context, keys):
                # An earlier bucket is a share of the same whole.
                return _Grouping(tuple(keys), where, matches), aggregate
            line = self._timeline
            if view.within is not None and not all(k in keys for k in self.keys if line.covers(k)):
                raise invalid("Can't shift a share within part of the time axis. Use all of it.")
            others = [key for key in keys if not line.covers(key)]
            matches = ((line.before(view), line.bucket), *((key, key) for key in others))
            return _Grouping((line.bucket, *others), line.widen(where, view), matches), aggregate
        if view.count:
            aggregate, where = in_earlier_period(self._context, aggregate, where, view)
        return _Grouping(tuple(keys), where, None if view.within is None else matches), aggregate

    def _parts(self, grouping: _Grouping, aggregates: Mapping[Term, Aggregate]) -> list[Relation]:
        """The grouped rows, with each aggregate under the term that wants it."""
        distinct = list(dict.fromkeys(aggregates.values()))
        return [
            Relation(
                part.select,
                {key: part.value(key) for key in grouping.keys}
                | {t: part.value(Term(a)) for t, a in aggregates.items() if Term(a) in part.values},
            )
            for part in group_rows(self._context, grouping.keys, distinct, grouping.where)
        ]

    def _join(
        self, groups: Relation, grouping: _Grouping, aggregates: Mapping[Term, Aggregate]
    ) -> Relation:
        context = self._context
        bucket = next((ours for ours, _ in grouping.matches or () if ours.back), None)
        combined = combine(context, grouping.keys, self._parts(grouping, aggregates))
        other = nest(context, [combined], "earlier" if bucket else "whole")
        tests = []
        for ours, theirs in grouping.matches or ():
            sides = (groups.value(ours), other.value(theirs))
            # Both sides, or MariaDB may look one up by the other's collation.
            left, right = (exact(context, side, kind_of(context, ours.of)) for side in sides)
            tests.append(left.eq(right) if ours.back else context.dialect.same(left, right))
        table = other.select.args["from_"].this
        on = exp.and_(*tests, copy=False) if tests else None
        join = (
            exp.Join(this=table, side="LEFT", on=on) if on else exp.Join(this=table, kind="CROSS")
        )
        groups.select.append("joins", join)
        values = {term: other.value(term) for term in aggregates}
        for term, value in values.items():
            if bucket and (count := or_zero(term, value)) is not value:
                # Rows with no date have no earlier bucket, not an empty one.
                template = "CASE WHEN NOT bucket IS NULL THEN n END"
                values[term] = context.dialect.sql(template, bucket=groups.value(bucket), n=count)
        return Relation(groups.select, {**groups.values, **values})


def _whole(view: View, share: Share) -> View:
    if view.within is not None:
        raise invalid("Can't take a share of a share. Remove one of them.")
    return replace(view, within=share.within)


def _shifted(view: View, shift: Shift) -> View:
    if view.within is not None:
        raise invalid("Can't take a share of an earlier value. Put the share inside the shift.")
    if view.count and view.unit != shift.unit:
        raise invalid("Can't go back by two different units at once. Use one shift.")
    return replace(view, unit=shift.unit, count=view.count + shift.count)
