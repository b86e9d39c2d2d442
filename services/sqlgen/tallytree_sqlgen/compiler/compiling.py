"""Compiles a plan: checks it, groups its rows, then ranks, sorts and names the result."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from sqlglot import exp

from tallytree_sqlgen.catalog.model import Catalog, Column, Table
from tallytree_sqlgen.compiler.checks import CHECKS
from tallytree_sqlgen.compiler.context import Context, Nested, invalid, shortened
from tallytree_sqlgen.compiler.dialects import DIALECTS
from tallytree_sqlgen.compiler.dialects.base import Value
from tallytree_sqlgen.compiler.expressions import exact, kind_of, sortable, write
from tallytree_sqlgen.compiler.filters import filter_groups
from tallytree_sqlgen.compiler.grouping import Relation, list_rows, nest
from tallytree_sqlgen.compiler.measures import Measures
from tallytree_sqlgen.compiler.passes import PASSES
from tallytree_sqlgen.compiler.redating import DateUses
from tallytree_sqlgen.compiler.terms import NAMES, Term, as_column
from tallytree_sqlgen.plans.model import Constant, Expression, Field, Order, Plan, Step, Top

_DEEPEST = 4
# No term of a plan is a bare constant, so this stands for none of them.
_RANK = Term(Constant(value="rank"))


@dataclass(frozen=True)
class Compiled:
    tree: exp.Select
    parameters: dict[str, Value]
    notes: tuple[str, ...]
    dates: DateUses


def compile_plan(plan: Plan, catalog: Catalog, now: datetime) -> Compiled:
    now = now if now.tzinfo else now.replace(tzinfo=UTC)
    context = Context(catalog, plan.source, now, DIALECTS[catalog.dialect], _compile_nested)
    tree = _compile(plan, context).select
    used = {placeholder.name for placeholder in tree.find_all(exp.Placeholder)}
    parameters = {name: value for name, value in context.parameters.items() if name in used}
    return Compiled(tree, parameters, tuple(dict.fromkeys(context.notes)), context.dates)


def _compile_nested(plan: Plan, outer: Context) -> Nested:
    if outer.depth == _DEEPEST:
        raise invalid(f"The plan has plans inside plans over {_DEEPEST} deep. Simplify it.")
    nested = _compile(plan, replace(outer, source=plan.source, depth=outer.depth + 1))
    if len({column.name.casefold() for column in nested.columns}) < len(nested.columns):
        raise invalid("Two columns of an inner plan differ only in case. Rename one.")
    return nested


def _compile(plan: Plan, context: Context) -> Nested:
    steps = []
    for step in plan.steps:
        nested = context.nested(step.plan)
        name = exp.TableAlias(this=context.dialect.identifier(step.name))
        steps.append(exp.CTE(this=nested.select.copy(), alias=name))
        context = _with_table(context, step, nested)
    for check in CHECKS:
        check(plan, context)
    for rewrite in PASSES:
        plan = rewrite(plan, context)
    result = _Result(plan, context)
    select = result.select()
    if steps:
        select.set("with_", exp.With(expressions=steps))
    return Nested(select, result.columns())


def _with_table(context: Context, step: Step, nested: Nested) -> Context:
    tables = context.catalog.tables
    if step.name.casefold() in (table.name.casefold() for table in tables):
        raise invalid(f'A table or another step is also named "{step.name}". Rename the step.')
    catalog = replace(context.catalog, tables=(*tables, Table(step.name, nested.columns)))
    return replace(context, catalog=catalog, compiled={})


class _Result:
    def __init__(self, plan: Plan, context: Context) -> None:
        self._plan = plan
        self._context = context
        shown = plan.details or plan.dimensions
        self._columns = {c.name: Term.shown_by(c) for c in shown}
        self._columns |= {measure.name: Term(measure.of) for measure in plan.measures}
        hidden = {c.name for c in shown if c.hidden} | {m.name for m in plan.measures if m.hidden}
        self._visible = {name: term for name, term in self._columns.items() if name not in hidden}
        # The terms that tell one column's values apart: itself, then its hidden keys.
        self._keys = {c.name: [self._columns[c.name], *map(Term, c.keys)] for c in plan.dimensions}
        self._measures = Measures(plan, context, self._keys)
        if plan.details:
            primary_key = [Term(Field(column=name)) for name in context.table(()).primary_key]
            self._tie_breakers = primary_key or list(self._columns.values())
            terms = [*self._columns.values(), *primary_key]
            self._relation = list_rows(context, terms, plan.where)
        else:
            self._tie_breakers = self._measures.keys
            self._relation = self._measures.relation()

    def columns(self) -> tuple[Column, ...]:
        return tuple(as_column(self._context, name, term) for name, term in self._visible.items())

    def select(self) -> exp.Select:
        plan, context = self._plan, self._context
        if plan.having:
            having = filter_groups(context, plan.having, self._leaf)
            clause = exp.Select.having if self._measures.is_grouping else exp.Select.where
            clause(self._relation.select, having, copy=False)
        if plan.top and self._tie_breakers:
            self._keep_top(plan.top)
        select = self._relation.select
        columns = (context.named(self._shown(term), name) for name, term in self._visible.items())
        select.select(*columns, copy=False)
        if self._tie_breakers and (plan.limit or not context.depth):
            sorting = self._sorting(plan.order)
            select.set("order", self._order((self._by_name(term), down) for term, down in sorting))
        return select.limit(plan.limit, copy=False) if plan.limit else select

    def _keep_top(self, top: Top) -> None:
        context = self._context
        within = [key for name in top.per for key in self._keys.get(name, [self._columns[name]])]
        sorting = self._sorting([Order(by=top.by, descending=top.descending)])
        rank = exp.Window(
            this=exp.RowNumber(),
            partition_by=[exact(context, self._value(k), kind_of(context, k.of)) for k in within],
            order=self._order((self._sortable(term), down) for term, down in sorting),
        )
        ranked = Relation(self._relation.select, {**self._relation.values, _RANK: rank})
        self._relation = nest(context, [ranked], "ranked")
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
        return self._measures.write_leaf(leaf, self._relation)

    def _value(self, term: Term) -> exp.Expr:
        if self._plan.details or term in self._tie_breakers:
            return self._relation.value(term)
        return write(self._context, term.of, self._leaf)

    def _shown(self, term: Term) -> exp.Expr:
        value = self._value(term)
        if term.grain in NAMES:
            names = NAMES[term.grain].items()
            cases = [exp.If(this=exp.convert(n), true=exp.convert(name)) for n, name in names]
            return exp.Case(this=value, ifs=cases)
        if self._context.depth and term.grain in ("day", "week"):
            return self._context.dialect.day(value)
        return value

    def _sortable(self, term: Term) -> exp.Expr:
        context, kind = self._context, kind_of(self._context, term.of)
        return exact(context, sortable(context, self._value(term), kind), kind)

    def _by_name(self, term: Term) -> exp.Expr:
        """The name of the result column that shows `term`, where sorting by that is the same."""
        value, dialect = self._sortable(term), self._context.dialect
        if dialect.sorts_by_name and term.grain not in NAMES and value == self._value(term):
            folded = [shortened(name).casefold() for name in self._visible]
            for name, shown in self._visible.items():
                if shown == term and folded.count(shortened(name).casefold()) == 1:
                    return exp.Column(this=dialect.identifier(name))
        return value

    def _order(self, sorting: Iterable[tuple[exp.Expr, bool]]) -> exp.Order:
        ordered = self._context.dialect.ordered
        return exp.Order(expressions=[o for value, down in sorting for o in ordered(value, down)])
