"""Compiles a plan: checks it, groups its rows, then ranks, sorts and names the result."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlglot import exp

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.compiler.checks import CHECKS
from tallytree_sqlgen.compiler.context import Context, Value
from tallytree_sqlgen.compiler.dialect import DIALECTS
from tallytree_sqlgen.compiler.expressions import write
from tallytree_sqlgen.compiler.filters import filter_groups
from tallytree_sqlgen.compiler.grouping import Relation, Term, group_rows, list_rows, nest
from tallytree_sqlgen.compiler.passes import PASSES
from tallytree_sqlgen.plans.model import Aggregate, Constant, Expression, Field, Order, Plan, Top
from tallytree_sqlgen.plans.paths import walk

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
# No term of a plan is a bare constant, so this stands for none of them.
_RANK = Term(Constant(value="rank"))


@dataclass(frozen=True)
class Compiled:
    tree: exp.Select
    parameters: dict[str, Value]
    notes: tuple[str, ...]


def compile_plan(plan: Plan, catalog: Catalog, now: datetime) -> Compiled:
    now = now if now.tzinfo else now.replace(tzinfo=UTC)
    context = Context(catalog, plan.source, now, DIALECTS[catalog.dialect])
    for check in CHECKS:
        check(plan, context)
    for rewrite in PASSES:
        plan = rewrite(plan, context)
    tree = _Result(plan, context).select()
    return Compiled(tree, context.parameters, tuple(dict.fromkeys(context.notes)))


class _Result:
    def __init__(self, plan: Plan, context: Context) -> None:
        self._plan = plan
        self._context = context
        shown = plan.details or plan.dimensions
        self._columns = {column.name: Term(column.of, column.grain) for column in shown}
        self._columns |= {measure.name: Term(measure.of) for measure in plan.measures}
        # The terms that tell one column's values apart: itself, then its hidden keys.
        self._keys = {c.name: [self._columns[c.name], *map(Term, c.keys)] for c in plan.dimensions}
        if plan.details:
            primary_key = [Term(Field(column=name)) for name in context.table(()).primary_key]
            self._tie_breakers = primary_key or list(self._columns.values())
            terms = [*self._columns.values(), *primary_key]
            self._relation = list_rows(context, terms, plan.where)
        else:
            keys = list(dict.fromkeys(key for keys in self._keys.values() for key in keys))
            aggregates = dict.fromkeys(node for node in walk(plan) if isinstance(node, Aggregate))
            self._tie_breakers = keys
            self._relation = group_rows(context, keys, list(aggregates), plan.where)

    def select(self) -> exp.Select:
        plan, context = self._plan, self._context
        if plan.having:
            having = filter_groups(context, plan.having, self._leaf)
            self._relation.select.having(having, copy=False)
        if plan.top and self._tie_breakers:
            self._keep_top(plan.top)
        select = self._relation.select
        columns = (context.named(self._shown(term), name) for name, term in self._columns.items())
        select.select(*columns, copy=False)
        if self._tie_breakers:
            sorting = self._sorting(plan.order)
            select.set("order", _order((self._by_name(term), down) for term, down in sorting))
        return select.limit(plan.limit, copy=False) if plan.limit else select

    def _keep_top(self, top: Top) -> None:
        within = [key for name in top.per for key in self._keys.get(name, [self._columns[name]])]
        sorting = self._sorting([Order(by=top.by, descending=top.descending)])
        rank = exp.Window(
            this=exp.RowNumber(),
            partition_by=[self._value(key) for key in within],
            order=_order((self._value(term), down) for term, down in sorting),
        )
        ranked = Relation(self._relation.select, {**self._relation.values, _RANK: rank})
        self._relation = nest(self._context, [ranked], "ranked")
        self._relation.select.where(self._relation.value(_RANK) <= top.count, copy=False)

    def _sorting(self, order: Sequence[Order]) -> list[tuple[Term, bool]]:
        """Each term with whether it descends. No two rows tie on all of them."""
        sorting: dict[Term, bool] = {}
        for one in order:
            sorting.setdefault(self._columns[one.by], one.descending)
            if self._plan.top and one.by in self._plan.top.per:
                # Two customers who share a name each keep their own ranking together.
                for key in self._keys.get(one.by, []):
                    sorting.setdefault(key, False)
        for key in self._tie_breakers:
            sorting.setdefault(key, False)
        return list(sorting.items())

    def _leaf(self, leaf: Expression) -> exp.Expr:
        return self._relation.value(Term(leaf))

    def _value(self, term: Term) -> exp.Expr:
        if term in self._relation.values:
            return self._relation.value(term)
        return write(self._context, term.of, self._leaf)

    def _shown(self, term: Term) -> exp.Expr:
        if term.grain != "weekday":
            return self._value(term)
        days = [exp.If(this=exp.convert(n), true=exp.convert(d)) for n, d in enumerate(_WEEKDAYS)]
        return exp.Case(this=self._value(term), ifs=days)

    def _by_name(self, term: Term) -> exp.Expr:
        """The name of the result column that shows `term`, where sorting by that is the same."""
        folded = [name.casefold() for name in self._columns]
        for name, shown in self._columns.items():
            if shown == term and term.grain != "weekday" and folded.count(name.casefold()) == 1:
                return exp.Column(this=self._context.dialect.identifier(name))
        return self._value(term)


def _order(sorting: Iterable[tuple[exp.Expr, bool]]) -> exp.Order:
    return exp.Order(
        expressions=[
            exp.Ordered(this=value, desc=descending or None, nulls_first=False)
            for value, descending in sorting
        ]
    )
