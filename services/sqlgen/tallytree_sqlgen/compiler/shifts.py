"""Says which rows a measure had earlier: those of an earlier bucket, or of an earlier period."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import partial

from tallytree_sqlgen.compiler.context import Context, invalid
from tallytree_sqlgen.compiler.expressions import describe
from tallytree_sqlgen.compiler.terms import Term, View
from tallytree_sqlgen.plans.model import (
    Aggregate,
    Compare,
    Constant,
    Dates,
    During,
    Field,
    Grain,
    In,
    Node,
    Period,
    Predicate,
)
from tallytree_sqlgen.plans.paths import all_of, between, conjuncts, substitute, walk
from tallytree_sqlgen.plans.periods import earlier, resolve

# Finest first, as months and hours.
_LENGTHS: dict[Grain, tuple[int, int]] = {
    "hour": (0, 1),
    "day": (0, 24),
    "week": (0, 168),
    "month": (1, 0),
    "quarter": (3, 0),
    "year": (12, 0),
}
_FURTHEST_DAYS = 1000 * 366


class Timeline:
    """The finest bucket of time that a plan is grouped by."""

    def __init__(self, context: Context, field: Field, grain: Grain, year_start: int) -> None:
        self._context = context
        self._field = field
        self._grain = grain
        self.bucket = Term(field, grain, year_start=year_start)

    @classmethod
    def of(cls, context: Context, keys: Sequence[Term]) -> "Timeline | None":
        found = [
            (key.of, grain)
            for key in keys
            if isinstance(key.of, Field) and (grain := _grain(context, key))
        ]
        if not found:
            return None
        if len({field for field, _ in found}) > 1:
            raise invalid("Can't tell what is earlier: the plan has two time axes. Keep one.")
        field, grain = min(found, key=lambda pair: list(_LENGTHS).index(pair[1]))
        if grain == "week" and len(set(found)) > 1:
            raise invalid("Can't compare weeks that are split by a longer unit. Keep one of them.")
        starts = {key.year_start for key in keys if key.grain in ("quarter", "year")}
        if grain not in ("quarter", "year"):
            starts = {1}
        if len(starts) > 1:
            raise invalid("Can't compare fiscal and calendar buckets at once. Keep one kind.")
        return cls(context, field, grain, starts.pop())

    def covers(self, key: Term) -> bool:
        """Whether the bucket decides this key's value."""
        return key.of == self._field and _grain(self._context, key) is not None

    def before(self, view: View) -> Term:
        """The bucket that each row's own is compared with."""
        months, hours = (n * view.count for n in _LENGTHS[view.unit or self._grain])
        own_months, own_hours = _LENGTHS[self._grain]
        if self._grain == "week" and months and months % 3 == 0:
            months, hours = 0, months // 3 * 13 * own_hours
        if own_months:
            fits = not hours and months % own_months == 0
        else:
            fits = hours % own_hours == 0 and not (months and self._grain == "week")
        if not fits:
            raise invalid(
                f"Can't go back by {view.unit} from one {self._grain} to another. "
                f"Group by {view.unit} instead."
            )
        if months * 31 + hours // 24 > _FURTHEST_DAYS:
            raise invalid("The comparison reaches outside the calendar. Go back less far.")
        return replace(self.bucket, back=(months, hours))

    def widen(self, where: Predicate | None, view: View) -> Predicate | None:
        """`where` without its limits in time, so that each earlier bucket is there, and whole."""
        parts = self._context.column(self._field).parts
        fixed = {"year": 1, "quarter": 1, "month": 2}.get(self._grain, 3)
        own = {self._field, *(Field(path=self._field.path, column=c) for c in parts[:fixed])}
        kept: list[Predicate] = []
        for test in conjuncts(where):
            fields = {node for node in walk(test) if isinstance(node, Field)}
            if isinstance(test, During) and test.field == self._field:
                kept += self._from_before(test, view)
            elif not fields or not fields <= own:
                if any(_limits(node, self._field) for node in walk(test)):
                    raise _entangled(self._field)
                kept.append(test)
        return all_of(kept)

    def _from_before(self, test: During, view: View) -> list[Predicate]:
        """A generous start, which only saves reading all of history."""
        today = self._context.now.date()
        lengths = (self.before(view).back or (0, 0), _LENGTHS[self._grain])
        reach = timedelta(days=sum(months * 31 + hours // 24 + 1 for months, hours in lengths))

        def widened(period: Period) -> Period | None:
            start = resolve(period, today).start
            return Dates(first=start - reach) if start and start - date.min > reach else None

        period = self._context.dates.moved(test.period, widened)
        return [During(field=self._field, period=period)] if period else []


def in_earlier_period(
    context: Context, aggregate: Aggregate, where: Predicate | None, view: View
) -> tuple[Aggregate, Predicate | None]:
    """Moves the period that dates the aggregate's rows: the one on the nearest table."""
    nodes = [node for test in (where, aggregate.where) if test for node in walk(test)]
    periods = {node for node in nodes if isinstance(node, During)}
    if not periods:
        raise invalid(
            "Can't compare with an earlier period: the plan has no period and no time dimension. "
            "Add one of them."
        )
    distances = {p.field: len(between(aggregate.root, p.field.path)) for p in periods}
    field, *others = (f for f, distance in distances.items() if distance == min(distances.values()))
    if others or (view.unit is None and sum(p.field == field for p in periods) > 1):
        raise invalid("Can't tell which period to move back: the plan has several. Keep one.")
    if any(_limits(node, field) and not isinstance(node, During) for node in nodes):
        raise _entangled(field)

    def move(node: Node) -> During | None:
        if not (isinstance(node, During) and node.field == field):
            return None
        back = partial(earlier, today=context.now.date(), unit=view.unit, count=view.count)
        period = context.dates.moved(node.period, back)
        return During(field=field, period=period) if period else None

    return substitute(aggregate, move), where and (move(where) or substitute(where, move))


def _grain(context: Context, key: Term) -> Grain | None:
    if key.grain:
        return key.grain if key.grain in _LENGTHS else None
    column = context.column(key.of) if isinstance(key.of, Field) else None
    if column is None or column.time_storage != "date":
        return None
    return "month" if len(column.parts) == 2 else "day"


def _limits(test: Node, field: Field) -> bool:
    """Whether it holds `field` to fixed days."""
    if isinstance(test, Compare):
        sides = (test.left, test.right)
        return field in sides and any(isinstance(side, Constant) for side in sides)
    return (isinstance(test, During) and test.field == field) or (
        isinstance(test, In) and test.of == field
    )


def _entangled(field: Field) -> Exception:
    return invalid(
        f"Can't move the filter on {describe(field)} to an earlier time. "
        "Write it as one period, apart from the other filters."
    )
