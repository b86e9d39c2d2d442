"""Says in one line what a plan does, so that a wrong reading is seen before it is believed."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import partial

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.fields import (
    column_of,
    is_earlier_value,
    is_timeline,
    metric_of,
    table_at,
)
from tallytree_sqlgen.planning.period_names import resolved_days
from tallytree_sqlgen.planning.unfinished import ComparedPeriods
from tallytree_sqlgen.planning.wording import Wording, capitalised, within_a_sentence, wording
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import conjuncts, walk
from tallytree_sqlgen.plans.periods import earlier, resolve

# How far back from a period, as in a Shift. None is the period itself.
_Back = tuple[m.Unit | None, int] | None

_SIGNS = {"*": "×", "!=": "≠", "<=": "≤", ">=": "≥"}


def describe(plan: m.Plan, catalog: Catalog, now: datetime, language: str = "en") -> str:
    say = wording(language)
    sentence = _Describer(plan, catalog, now, say, partial(_days, now.date(), say)).sentence()
    return ComparedPeriods.of(plan, catalog, now.date()).owned_up_to(sentence, say)


def describe_for_other_dates(
    plan: m.Plan, dates: m.Dates, catalog: Catalog, now: datetime, language: str
) -> Callable[[m.Dates], str] | None:
    """A quick `describe` of the plan with other days in place of `dates`."""
    if "\\u0000" in plan.model_dump_json():
        return None
    say = wording(language)
    write, gaps = partial(_days, now.date(), say), list[_Back]()

    def leave_gap(period: m.Period, back: _Back) -> str:
        if period != dates:
            return write(period, back)
        gaps.append(back)
        return f"\0{gaps.index(back)}\0"

    parts = _Describer(plan, catalog, now, say, leave_gap).sentence().split("\0")
    comparison = ComparedPeriods.of(plan, catalog, now.date())

    def fill_gaps(new: m.Dates) -> str:
        sentence = "".join(write(new, gaps[int(p)]) if n % 2 else p for n, p in enumerate(parts))
        return comparison.with_days(dates, new).owned_up_to(sentence, say)

    return fill_gaps


def _days(today: date, say: Wording, period: m.Period, back: _Back) -> str:
    if back:
        return resolved_days(earlier(period, today, *back), today, say)
    days = resolve(period, today)
    if days.start and days.start == days.last:
        return say("reading.one_day", day=days.start)
    return resolved_days(period, today, say)


@dataclass(frozen=True)
class _Describer:
    plan: m.Plan
    catalog: Catalog
    now: datetime
    say: Wording
    # All that is said of a period goes through this.
    days: Callable[[m.Period, _Back], str]

    def sentence(self) -> str:
        line = self.line()
        # A table's name is written as it is.
        opens_with_a_name = any(line.startswith(f"{table.name}.") for table in self.catalog.tables)
        return self.say("joints.sentence", text=line if opens_with_a_name else capitalised(line))

    def line(self) -> str:
        return self.say("joints.clause").join(self.clauses())

    def inner(self, plan: m.Plan) -> str:
        return replace(self, plan=plan).line()

    def clauses(self) -> Iterator[str]:
        plan, say = self.plan, self.say
        yield self.subject()
        if plan.where:
            yield say("reading.where", test=self.predicate(plan.where))
        beside = (x.of for x in plan.measures if is_earlier_value(x, plan))
        for when in dict.fromkeys(self.when(x) for x in beside if isinstance(x, m.Shift)):
            yield say("reading.compared", when=when)
        if plan.having:
            yield say("reading.having", test=self.predicate(plan.having))
        if top := plan.top:
            key = "reading.top" if top.descending else "reading.bottom"
            ranking = say(key, count=top.count, by=self.outputs([top.by]))
            yield (
                say("reading.per", top=ranking, groups=self.outputs(top.per))
                if top.per
                else ranking
            )
        for order in plan.order if plan.limit else ():
            key = "reading.sorted_down" if order.descending else "reading.sorted_up"
            yield say(key, by=self.outputs([order.by]))
        if plan.limit:
            yield say("reading.limit", count=plan.limit)
        if plan.keep_empty:
            yield say("reading.empty_groups")
        elif _seeks_the_smallest(plan):
            yield say("reading.no_empty_groups")
        if joins := say.listed(self.joins(), "comma"):
            yield say("reading.joins", joins=joins)
        for step in plan.steps:
            yield say("reading.step", name=step.name, plan=f"({self.inner(step.plan)})")

    def subject(self) -> str:
        plan, say = self.plan, self.say
        if plan.details:
            columns = say.listed(map(self.dimension, plan.details), "comma")
            return say("reading.details", columns=columns, table=plan.source)
        groups = say.listed(map(self.dimension, plan.dimensions))
        if not plan.measures:
            return say("reading.distinct", groups=groups)
        what = say.listed(self.measure(x) for x in plan.measures if not is_earlier_value(x, plan))
        return say("reading.by", what=what, groups=groups) if groups else what

    def measure(self, measure: m.Measure) -> str:
        definition = self.expression(measure.of)
        if metric_of(measure.of, self.plan, self.catalog) is None:
            return definition
        return self.say("reading.metric", name=self.outputs([measure.name]), definition=definition)

    def table(self, path: m.Path) -> str:
        table = table_at(path, self.plan, self.catalog)
        return table.name if table else self.plan.source

    def outputs(self, names: Iterable[str]) -> str:
        plan = self.plan
        outputs: list[m.Dimension | m.Measure] = [*plan.dimensions, *plan.details, *plan.measures]
        labels = {output.name: output.label for output in outputs}
        return self.say.listed(
            within_a_sentence(labels.get(name) or name.replace("_", " ")) for name in names
        )

    def dimension(self, dimension: m.Dimension) -> str:
        of = self.expression(dimension.of)
        if dimension.bin_width:
            return self.say("reading.bins", of=of, width=f"{dimension.bin_width:.12g}")
        if dimension.grain is None:
            return of
        grain = self.say(f"grains.{dimension.grain}")
        if dimension.year_start != 1:
            month = self.say("periods.months").split()[dimension.year_start - 1]
            grain = self.say("reading.fiscal", grain=grain, month=month)
        return self.say("reading.grain", grain=grain, of=of) + self.zone(dimension.of)

    def zone(self, time: m.Expression) -> str:
        column = column_of(time, self.plan, self.catalog)
        return f" ({self.now.tzinfo})" if column and column.holds_instants else ""

    def when(self, shift: m.Shift) -> str:
        name = self.how_long_ago(shift)
        periods = [test.period for test in conjuncts(self.plan.where) if isinstance(test, m.During)]
        if len(periods) != 1 or any(map(is_timeline, self.plan.dimensions)):
            return name
        days = self.days(periods[0], (shift.unit, shift.count))
        return self.say("periods.resolved", name=name, days=days)

    def how_long_ago(self, shift: m.Shift) -> str:
        if shift.unit:
            return self.say("reading.compared_span", span=self.say.counted(shift.count, shift.unit))
        if shift.count > 1:
            return self.say("reading.compared_periods", count=shift.count)
        return self.say("reading.compared_period")

    def expression(self, node: m.Expression) -> str:
        say = self.say
        match node:
            case m.Field():
                return f"{self.table(node.path)}.{node.column}"
            case m.Constant(value=str(text), type=None):
                return say.quoted([text])
            case m.Constant():
                return str(node.value)
            case m.Arithmetic():
                sign = _SIGNS.get(node.operator, node.operator)
                return f"{self.operand(node.left)} {sign} {self.operand(node.right)}"
            case m.Concat():
                return say("reading.concat").join(map(self.expression, node.parts))
            case m.Aggregate():
                rows = say("reading.rows", table=self.table(node.root))
                of = self.expression(node.of) if node.of else rows
                what = say(f"reading.{node.function}", of=of)
                if node.where is None:
                    return what
                return say("reading.narrowed", what=what, test=self.predicate(node.where))
            case m.Output():
                return self.outputs([node.name])
            case m.Share():
                key = "reading.share_within" if node.within else "reading.share"
                return say(key, of=self.operand(node.of), groups=self.outputs(node.within))
            case m.Shift():
                return say("reading.shift", of=self.operand(node.of), when=self.when(node))
            case m.Scalar():
                return f"({self.inner(node.plan)})"

    def operand(self, node: m.Expression) -> str:
        is_compound = isinstance(node, m.Arithmetic | m.Share | m.Shift) or bool(
            isinstance(node, m.Aggregate) and (node.where or isinstance(node.of, m.Arithmetic))
        )
        return f"({self.expression(node)})" if is_compound else self.expression(node)

    def predicate(self, node: m.Predicate) -> str:
        say, text = self.say, self.expression
        match node:
            case m.All():
                return say("reading.both").join(map(self.predicate, node.of))
            case m.AnyOf():
                return f"({say('reading.either').join(map(self.predicate, node.of))})"
            case m.Not(of=m.IsNull(of=of)):
                return say("reading.given", of=text(of))
            case m.Not(of=m.In(of=of, values=values)):
                listed = say.listed(map(text, values), "or")
                return say("reading.is_not", of=text(of), values=listed)
            case m.Not():
                return say("reading.not", test=self.predicate(node.of))
            case m.Compare():
                sign = _SIGNS.get(node.operator, node.operator)
                return f"{text(node.left)} {sign} {text(node.right)}"
            case m.In(of=of, values=values):
                return say("reading.is", of=text(of), values=say.listed(map(text, values), "or"))
            case m.Among():
                return say("reading.among", of=text(node.of), plan=self.inner(node.plan))
            case m.Like():
                wanted = say.quoted([node.text])
                return say(f"reading.{node.position}", of=text(node.of), text=wanted)
            case m.IsNull():
                return say("reading.empty", of=text(node.of))
            case m.During(field=field):
                days = self.days(node.period, None)
                return say("reading.during", of=text(field), days=days) + self.zone(field)
            case m.Exists(where=None):
                return say("reading.exists", table=self.table(node.path))
            case m.Exists():
                test = self.predicate(node.where) if node.where else ""
                return say("reading.exists_where", table=self.table(node.path), test=test)

    def joins(self) -> Iterator[str]:
        names = dict.fromkeys(n.relationship for n in walk(self.plan) if isinstance(n, m.Hop))
        for link in map(self.catalog.relationship, names):
            join = f"{link.table}.{'+'.join(link.columns)} → {link.target}"
            yield self.say("reading.inferred", join=join) if link.inferred else join


def _seeks_the_smallest(plan: m.Plan) -> bool:
    """Whoever asks for the fewest may expect those with none."""
    tests = walk(plan.having) if plan.having else ()
    below = any(isinstance(t, m.Compare) and t.operator in ("<", "<=", "=") for t in tests)
    return below or bool(plan.top and not plan.top.descending)
