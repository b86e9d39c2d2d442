"""Puts a condition in place of what one plan over a table says about the same field."""

from dataclasses import dataclass

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.pages.filters.targets import Unfilterable, tested_field
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import all_of, conjuncts, is_to_one, substitute, walk

# The conditions, all of which hold, that a plan sets on one field.
Statement = tuple[m.Predicate, ...]


@dataclass(frozen=True)
class Replaced:
    plan: m.Plan
    said: Statement


def replace_condition(
    plan: m.Plan, field: m.Field, new: m.Predicate | None, catalog: Catalog
) -> Replaced:
    """With no `new`, what the plan said is only taken out."""
    column = catalog.destination(plan.source, field.path).column(field.column)
    swap = _Swap(field, new, is_period=column.role == "time")
    where, on_rows = swap.within(plan.where)
    aggregates = {node for node in walk(plan) if isinstance(node, m.Aggregate)}
    if swap.is_period:
        swapped = {aggregate: swap.within(aggregate.where) for aggregate in aggregates}
        in_some = [said for _, said in swapped.values() if said]
        if in_some and not on_rows and len(in_some) < len(swapped):
            raise swap.several()
    else:
        swapped = {} if on_rows else _shared(aggregates, swap, plan, catalog)
    statements = on_rows + [one for _, said in swapped.values() for one in said]
    if len(set(map(frozenset, statements))) > 1:
        raise swap.several()
    if not on_rows and not (statements and swap.is_period):
        where = all_of([*conjuncts(where), *conjuncts(new)])

    def in_measures(node: m.Node) -> m.Node | None:
        if isinstance(node, m.Aggregate) and node in swapped:
            return node.model_copy(update={"where": swapped[node][0]})
        return None

    changed = substitute(plan, in_measures).model_copy(update={"where": where})
    return Replaced(changed, next(iter(statements), ()))


_Swapped = tuple[m.Predicate | None, list[Statement]]


@dataclass(frozen=True)
class _Swap:
    field: m.Field
    new: m.Predicate | None
    is_period: bool

    def several(self) -> Unfilterable:
        what = "periods" if self.is_period else f'conditions on "{self.field.column}"'
        return Unfilterable(f"It uses several {what}.")

    def within(self, where: m.Predicate | None) -> _Swapped:
        own = tuple(test for test in conjuncts(where) if self._is_own(test))
        tests, said = [], [own] if own else []
        for test in conjuncts(where):
            if test not in own:
                changed, inside = self._inside(test)
                tests.append(changed)
                said += inside
        return all_of(tests + conjuncts(self.new) if own else tests), said

    def _inside(self, test: m.Predicate) -> tuple[m.Predicate, list[Statement]]:
        if not any(map(self._tests_field, walk(test))):
            return test, []
        match test:
            case m.Exists(where=where):
                changed, said = self.within(where)
                return test.model_copy(update={"where": changed}), said
            # "With no order in January" becomes "with no order in May".
            case m.Not(of=inner) if self.is_period and not is_to_one(self.field.path):
                changed, said = self.within(inner)
                if changed:
                    return m.Not(of=changed), said
        raise Unfilterable(f'Its condition on "{self.field.column}" is part of a larger one.')

    def _is_own(self, test: m.Predicate) -> bool:
        match test:
            case m.All(of=parts) | m.AnyOf(of=parts):
                return all(map(self._is_own, parts))
            case m.Not(of=inner) if is_to_one(self.field.path):
                return self._is_own(inner)
        return self._tests_field(test)

    def _tests_field(self, node: m.Node) -> bool:
        field = tested_field(node)
        return bool(field and (field.path, field.column) == (self.field.path, self.field.column))


def _shared(
    aggregates: set[m.Aggregate], swap: _Swap, plan: m.Plan, catalog: Catalog
) -> dict[m.Aggregate, _Swapped]:
    """A condition on every aggregate is a filter. On some, or in a metric, it defines a measure."""
    try:
        swapped = {aggregate: swap.within(aggregate.where) for aggregate in aggregates}
    except Unfilterable:
        return {}
    statements = {tuple(map(frozenset, said)) for _, said in swapped.values()}
    if len(statements) != 1 or () in statements:
        return {}
    defined = (
        aggregate in walk(metric.at(aggregate.root))
        for aggregate in aggregates
        for metric in catalog.metrics
        if metric.table == catalog.destination(plan.source, aggregate.root).name
    )
    return {} if any(defined) else swapped
