"""Writes a plan as a form, so that a model can change the last page rather than start again."""

from collections.abc import Iterator
from dataclasses import dataclass

import pydantic

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.by_model import form
from tallytree_sqlgen.planning.by_model.conditions import POSITIONS
from tallytree_sqlgen.planning.by_model.lowering import lower
from tallytree_sqlgen.planning.by_model.names import Reference, shortest, spell
from tallytree_sqlgen.planning.by_model.period_text import write_period
from tallytree_sqlgen.planning.fields import fields_of, is_earlier_value
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import between, conjuncts, walk

_OPPOSITES = {"is": "is_not", "is_empty": "is_not_empty", "has_rows": "has_no_rows"}
_COMPARISONS = {"=": "is", "!=": "is_not"}


class _DoesNotFit(Exception):
    pass


def lift(plan: m.Plan, catalog: Catalog) -> form.Query | None:
    """None for a plan that says more than a form can."""
    if _says_too_much(plan):
        return None
    first = next((node for node in walk(plan) if isinstance(node, m.Aggregate)), None)
    try:
        query = _Lifting(plan, catalog, first.root if first else (), {}).query()
        again = lower(query, catalog)
    except (_DoesNotFit, pydantic.ValidationError, InvalidArgument):
        return None
    # A form has no way to keep a filter outside a "has_rows" on the same table.
    return query if len(conjuncts(again.where)) == len(conjuncts(plan.where)) else None


def _says_too_much(plan: m.Plan) -> bool:
    parts = list(walk(plan))
    outputs = (part for part in parts if isinstance(part, m.Dimension | m.Measure))
    return bool(
        plan.steps
        or plan.keep_empty
        or len(plan.order) > 1
        or any(output.hidden for output in outputs)
        or any(dimension.bin_width for dimension in plan.dimensions)
        or any(isinstance(x, m.Dimension | m.Calendar) and x.year_start != 1 for x in parts)
        or any(isinstance(part, m.Field) and part.as_number for part in parts)
        or any(isinstance(part, m.Shift) and (part.unit or part.count > 1) for part in parts)
    )


@dataclass(frozen=True)
class _Lifting:
    plan: m.Plan
    catalog: Catalog
    # Where a form's names are reached from: the first measure's table.
    origin: m.Path
    measures: dict[m.Expression, form.Measure]

    def query(self) -> form.Query:
        plan = self.plan
        compared = {x.name for x in plan.measures if is_earlier_value(x, plan)}
        for measure in (x for x in plan.measures if x.name not in compared):
            of, shown_as = measure.of, "value"
            if isinstance(of, m.Share) and not of.within:
                of, shown_as = of.of, "share"
            elif f"{measure.name}_previous" in compared:
                shown_as = "with_previous"
            if of in self.measures and not self.measures[of].hidden:
                raise _DoesNotFit
            self.measure(of, measure.name)
            self.measures[of] = self.measures[of].model_copy(update={"shown_as": shown_as})
        outputs = {d.name: self.shown(d) for d in (*plan.dimensions, *plan.details)}
        filters = [f for t in conjuncts(plan.where) + conjuncts(plan.having) for f in self.test(t)]
        sort = plan.top or next(iter(plan.order), None)
        per = plan.top.per if plan.top else ()
        if len(per) > 1 or (plan.top and plan.limit):
            raise _DoesNotFit
        return form.Query(
            measures=tuple(self.measures.values()),
            group_by=tuple(
                form.Group(column=outputs[d.name], grain=d.grain or "none") for d in plan.dimensions
            ),
            list_columns=tuple(outputs[detail.name] for detail in plan.details),
            filters=tuple(filters),
            sort_by=outputs.get(sort.by, sort.by) if sort else "",
            descending=bool(sort and sort.descending),
            limit=plan.top.count if plan.top else plan.limit or 0,
            limit_per=outputs[per[0]] if per else "",
        )

    def name(self, path: m.Path, column: str | None = None) -> str:
        start = self.catalog.destination(self.plan.source, self.origin).name
        table = self.catalog.destination(self.plan.source, path)
        way, target = between(self.origin, path), Reference(table, None)
        usual = shortest(self.catalog, start, target, True) or shortest(self.catalog, start, target)
        name = f"{table.name}.{column}" if column else table.name
        return name if usual == [way] else spell(self.catalog, name, way)

    def shown(self, dimension: m.Dimension) -> str:
        match dimension.of:
            case m.Concat(parts=(field, *_)):
                return self.name(field.path)
            case m.Field(path=path, column=column):
                labels = self.catalog.destination(self.plan.source, path).label_columns
                return self.name(path, None if dimension.keys and labels == (column,) else column)
        raise _DoesNotFit

    def measure(self, node: m.Expression, name: str = "") -> str:
        """Adds the measure, hidden unless it is given a name, and returns its name."""
        if node in self.measures and not name:
            return self.measures[node].name
        fields: dict[str, object]
        if isinstance(node, m.Aggregate):
            of = self.arithmetic(node.of) if node.of else self.name(node.root)
            paths = [field.path for field in fields_of(node.of)] if node.of else []
            if paths and node.root not in paths:
                raise _DoesNotFit
            filters = [f for test in conjuncts(node.where) for f in self.test(test)]
            fields = {"function": node.function, "of": of, "filters": filters}
        else:
            fields = {"function": "formula", "of": self.arithmetic(node)}
        fields |= {"name": name or f"part_{len(self.measures) + 1}", "hidden": not name}
        self.measures[node] = form.Measure.model_validate(fields)
        return self.measures[node].name

    def arithmetic(self, node: m.Expression) -> str:
        match node:
            case m.Field():
                return self.name(node.path, node.column)
            case m.Constant():
                return str(node.value)
            case m.Output():
                return node.name
            case m.Aggregate():
                named = (other.name for other in self.plan.measures if other.of == node)
                return next(named, None) or self.measure(node)
            case m.Arithmetic():
                left, right = (
                    f"({self.arithmetic(s)})" if isinstance(s, m.Arithmetic) else self.arithmetic(s)
                    for s in (node.left, node.right)
                )
                return f"{left} {node.operator} {right}"
        raise _DoesNotFit

    def test(self, node: m.Predicate) -> Iterator[form.Filter]:
        match node:
            case m.In():
                yield self.filter(node.of, "is", *(str(value.value) for value in node.values))
            case m.Compare(right=m.Constant(value=value)):
                operator = _COMPARISONS.get(node.operator, node.operator)
                yield self.filter(node.left, operator, str(value))
            case m.Like():
                operator = next(name for name, at in POSITIONS.items() if at == node.position)
                yield self.filter(node.of, operator, node.text)
            case m.IsNull():
                yield self.filter(node.of, "is_empty")
            case m.During() if period := write_period(node.period):
                yield self.filter(node.field, "during", period)
            case m.Exists():
                yield form.Filter(column=self.name(node.path), operator="has_rows")
                for inner in conjuncts(node.where):
                    yield from self.test(inner)
            case m.Not():
                first, *rest = self.test(node.of)
                if first.operator not in _OPPOSITES:
                    raise _DoesNotFit
                yield first.model_copy(update={"operator": _OPPOSITES[first.operator]})
                yield from rest
            case _:
                raise _DoesNotFit

    def filter(self, subject: m.Expression, operator: str, *values: str) -> form.Filter:
        if isinstance(subject, m.Arithmetic):
            raise _DoesNotFit
        fields = {"column": self.arithmetic(subject), "operator": operator, "values": values}
        return form.Filter.model_validate(fields)
