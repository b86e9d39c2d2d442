"""Adds the group that a comparison needs: a row for each value, or for each period."""

from dataclasses import replace

from tallytree_sqlgen.planning.builtin.mentions import Mention, Misfit
from tallytree_sqlgen.planning.builtin.phrase import Phrase
from tallytree_sqlgen.planning.builtin.query import Values, Within
from tallytree_sqlgen.plans.model import Calendar, Dates, Period, Unit
from tallytree_sqlgen.plans.periods import whole

_UNITS: tuple[Unit, ...] = ("year", "quarter", "month", "week", "day")


def compare_side_by_side(phrase: Phrase) -> None:
    """ "Oslo vs Cork" has a row for each, and so has "this year vs last year"."""
    query = phrase.query
    is_charted = bool(query.cues & {"versus", "chart"} or query.sortings)
    for test in query.conditions:
        is_alone = not any(noun.kind != "amount" and noun.kind != "table" for noun in query.columns)
        if isinstance(test, Values) and len(test.values) > 1:
            is_wanted = test.joint == "versus" or (test.joint == "and" and is_alone and is_charted)
            if is_wanted and not any(noun.same_as(test.noun) for noun in query.columns):
                query.columns.append(replace(test.noun, kind="attribute", marker="split"))
                query.cues.add("by")
        elif isinstance(test, Within) and len(test.periods) > 1:
            unit = _unit_of(test.periods)
            if test.joint == "versus" or "versus" in query.cues:
                if unit is None:
                    raise Misfit(
                        "I can compare periods only if they are of one kind, such as two months.",
                        is_final=True,
                    )
                if not any(noun.grain for noun in query.columns):
                    query.columns.append(replace(test.noun, kind="grain", grain=unit, marker="by"))
                    query.cues.add("by")


def _unit_of(periods: tuple[Period, ...]) -> Unit | None:
    def is_one(period: Period, unit: Unit) -> bool:
        if isinstance(period, Dates):
            return period.first is not None and whole(unit, period.first) == period
        return isinstance(period, Calendar) and (period.unit, period.count) == (unit, 1)

    return next((unit for unit in _UNITS if all(is_one(p, unit) for p in periods)), None)


def step_through_time(phrase: Phrase) -> None:
    """A change needs two periods: the one before the period asked for, or each one in turn."""
    query, change = phrase.query, phrase.query.change
    if change is None or any(noun.grain for noun in query.columns):
        return
    test = next((test for test in query.conditions if isinstance(test, Within)), None)
    own = _unit_of(test.periods) if test else None
    unit = change.unit or own
    if test and own == unit and change.shown_as == "pair" and isinstance(test.periods[0], Calendar):
        widened = test.periods[0].model_copy(update={"count": 2})
        query.conditions[query.conditions.index(test)] = replace(test, periods=(widened,))
        query.change = None
    elif test and not ("stepwise" in query.cues and unit in _finer_than(own)):
        return
    query.columns.append(Mention(0, 0, "time", "grain", grain=unit or "auto", marker="by"))
    query.cues.add("by")


def _finer_than(unit: Unit | None) -> tuple[Unit, ...]:
    return _UNITS[_UNITS.index(unit) + 1 :] if unit else _UNITS


def draw_over_time(phrase: Phrase) -> None:
    query = phrase.query
    if not query.measures or query.columns or query.share:
        return
    if query.chart in ("line", "area"):
        query.columns.append(Mention(0, 0, "time", "grain", grain="auto", marker="by"))
    elif query.chart in ("bar", "pie", "scatter") and not (
        query.chart == "bar" and query.measures[1:]
    ):
        raise Misfit(f'A {query.chart} chart needs groups. Say what to split by, as in "by city".')
