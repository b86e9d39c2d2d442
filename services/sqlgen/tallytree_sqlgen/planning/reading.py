"""Says in one line what a plan does, so that a wrong reading is seen before it is believed."""

from dataclasses import dataclass
from datetime import datetime

from tallytree_sqlgen.catalog.model import Catalog, Relationship
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import walk
from tallytree_sqlgen.plans.periods import resolve

_FUNCTIONS = {
    "count": "number of",
    "count_distinct": "number of different",
    "sum": "sum of",
    "avg": "average of",
    "min": "minimum of",
    "max": "maximum of",
}
_SIGNS = {"*": "×", "!=": "≠", "<=": "≤", ">=": "≥"}
_POSITIONS = {"anywhere": "contains", "start": "starts with", "end": "ends with"}


def describe(plan: m.Plan, catalog: Catalog, now: datetime) -> str:
    say = _Describer(plan, catalog, now)
    groups = " and ".join(map(say.dimension, plan.dimensions))
    if plan.details:
        what = f"{', '.join(map(say.dimension, plan.details))} for each row of {plan.source}"
    elif plan.measures:
        what = " and ".join(say.expression(measure.of) for measure in plan.measures)
        what += f", by {groups}" if groups else ""
    else:
        what = f"the different values of {groups}"
    clauses = [what]
    if plan.where:
        clauses.append(f"where {say.predicate(plan.where)}")
    if plan.having:
        clauses.append(f"only groups where {say.predicate(plan.having)}")
    if top := plan.top:
        within = f" within each {' and '.join(map(say.output, top.per))}" if top.per else ""
        end = "top" if top.descending else "bottom"
        clauses.append(f"{end} {top.count} by {say.output(top.by)}{within}")
    if plan.limit:
        clauses.append(f"first {plan.limit} rows")
    if _seeks_the_smallest(plan):
        clauses.append("groups with no rows are left out")
    if joins := say.joins():
        clauses.append(f"joined on {joins}")
    line = "; ".join(clauses)
    return f"{line[0].upper()}{line[1:]}."


def _seeks_the_smallest(plan: m.Plan) -> bool:
    """Whoever asks for the fewest may expect those with none."""
    tests = walk(plan.having) if plan.having else ()
    below = any(isinstance(t, m.Compare) and t.operator in ("<", "<=", "=") for t in tests)
    return below or bool(plan.top and not plan.top.descending)


@dataclass(frozen=True)
class _Describer:
    plan: m.Plan
    catalog: Catalog
    now: datetime

    def table(self, path: m.Path) -> str:
        return self.catalog.destination(self.plan.source, path).name

    def output(self, name: str) -> str:
        outputs: tuple[m.Dimension | m.Measure, ...] = (*self.plan.dimensions, *self.plan.measures)
        return next((o.label for o in outputs if o.name == name and o.label), name).lower()

    def dimension(self, dimension: m.Dimension) -> str:
        if dimension.grain is None:
            return self.expression(dimension.of)
        return f"{dimension.grain} of {self.expression(dimension.of)}{self.zone(dimension.of)}"

    def zone(self, time: m.Expression) -> str:
        """Only instants depend on the user's time zone."""
        if not isinstance(time, m.Field):
            return ""
        column = self.catalog.destination(self.plan.source, time.path).column(time.column)
        return "" if column.time_storage in (None, "date", "local") else f" ({self.now.tzinfo})"

    def expression(self, node: m.Expression) -> str:
        match node:
            case m.Field():
                return f"{self.table(node.path)}.{node.column}"
            case m.Constant(value=str(text), type=None):
                return f'"{text}"'
            case m.Constant():
                return str(node.value)
            case m.Arithmetic():
                left, right = (
                    f"({self.expression(side)})" if _is_compound(side) else self.expression(side)
                    for side in (node.left, node.right)
                )
                return f"{left} {_SIGNS.get(node.operator, node.operator)} {right}"
            case m.Concat():
                return " with ".join(map(self.expression, node.parts))
            case m.Aggregate():
                of = self.expression(node.of) if node.of else f"rows in {self.table(node.root)}"
                where = f" where {self.predicate(node.where)}" if node.where else ""
                return f"{_FUNCTIONS[node.function]} {of}{where}"
            case m.Output():
                return self.output(node.name)

    def predicate(self, node: m.Predicate) -> str:
        match node:
            case m.All():
                return " and ".join(map(self.predicate, node.of))
            case m.AnyOf():
                return f"({' or '.join(map(self.predicate, node.of))})"
            case m.Not(of=m.IsNull(of=of)):
                return f"{self.expression(of)} is given"
            case m.Not(of=m.In(of=of, values=values)):
                return f"{self.expression(of)} is not {' or '.join(map(self.expression, values))}"
            case m.Not():
                return f"not ({self.predicate(node.of)})"
            case m.Compare():
                sign = _SIGNS.get(node.operator, node.operator)
                return f"{self.expression(node.left)} {sign} {self.expression(node.right)}"
            case m.In(of=of, values=values):
                return f"{self.expression(of)} is {' or '.join(map(self.expression, values))}"
            case m.Like():
                return f'{self.expression(node.of)} {_POSITIONS[node.position]} "{node.text}"'
            case m.IsNull():
                return f"{self.expression(node.of)} is empty"
            case m.During(field=field):
                return f"{self.expression(field)} is {self.days(node.period)}{self.zone(field)}"
            case m.Exists():
                where = f" with {self.predicate(node.where)}" if node.where else ""
                return f"there is a row in {self.table(node.path)}{where}"

    def days(self, period: m.Period) -> str:
        days = resolve(period, self.now.date())
        if days.start and days.last:
            return f"on {days.start}" if days.start == days.last else f"{days.start} to {days.last}"
        if days.last:
            return f"up to {days.last}"
        return f"from {days.start}" if days.start else "any date"

    def joins(self) -> str:
        names = dict.fromkeys(n.relationship for n in walk(self.plan) if isinstance(n, m.Hop))
        return ", ".join(_join(self.catalog.relationship(name)) for name in names)


def _is_compound(node: m.Expression) -> bool:
    return isinstance(node, m.Arithmetic) or bool(isinstance(node, m.Aggregate) and node.where)


def _join(link: Relationship) -> str:
    inferred = " (inferred from the data)" if link.inferred else ""
    return f"{link.table}.{'+'.join(link.columns)} → {link.target}{inferred}"
