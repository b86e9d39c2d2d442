"""Adds the group that a comparison needs: a row for each value, or for each period."""

from collections.abc import Sequence
from dataclasses import replace

from tallytree_sqlgen.planning.builtin.hints import ASK_ONE_AT_A_TIME, NAME_BOTH
from tallytree_sqlgen.planning.builtin.mentions import Mention, Misfit
from tallytree_sqlgen.planning.builtin.phrase import Phrase
from tallytree_sqlgen.planning.builtin.query import Condition, Query, Values, Within
from tallytree_sqlgen.plans.model import Calendar, Dates, Period, Unit
from tallytree_sqlgen.plans.periods import resolve, whole

_UNITS: tuple[Unit, ...] = ("year", "quarter", "month", "week", "day")


def join_rivals(phrase: Phrase) -> None:
    """ "Online revenue vs retail revenue" is "online vs retail revenue"."""
    query = phrase.query
    if "versus" not in query.cues:
        return
    kept: dict[object, Condition] = {}
    for test in query.conditions:
        key = test.noun.target.place if isinstance(test, Values) else test
        first = kept.setdefault(key, test)
        if isinstance(first, Values) and isinstance(test, Values) and first.values != test.values:
            if len(query.measures) > 1:
                raise Misfit(ASK_ONE_AT_A_TIME, is_final=True)
            kept[key] = replace(first, values=first.values + test.values, joint="versus")
    query.conditions = list(kept.values())


def _is_compared(test: Within, query: Query) -> bool:
    return len(test.periods) > 1 and (test.joint == "versus" or "versus" in query.cues)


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
        elif isinstance(test, Within) and _is_compared(test, query):
            _split_periods(test, phrase)


def _split_periods(test: Within, phrase: Phrase) -> None:
    query, unit = phrase.query, unit_of(test.periods)
    if unit is None:
        raise Misfit(
            "I can compare periods only if they are of one kind, such as two months.", is_final=True
        )
    if query.change:
        raise Misfit("I can take a change only from one period to the next.", is_final=True)
    if len({resolve(period, phrase.today) for period in test.periods}) == 1:
        raise Misfit(NAME_BOTH, is_final=True)
    if any(map(_is_to_date, test.periods)):
        # "Year to date vs last year" is against the same days of last year.
        periods = tuple(
            p.model_copy(update={"to_date": True}) if isinstance(p, Calendar) else p
            for p in test.periods
        )
        query.conditions[query.conditions.index(test)] = replace(test, periods=periods)
    # Weekdays and longer units would add the periods together.
    telling = (unit, *_finer_than(unit), "hour", *(["auto"] if unit == "year" else []))
    if not any(noun.grain in telling for noun in query.columns):
        query.columns = [noun for noun in query.columns if noun.grain != "auto"]
        query.columns.append(replace(test.noun, kind="grain", grain=unit, marker="by"))
        query.cues.add("by")


def _is_to_date(period: Period) -> bool:
    return isinstance(period, Calendar) and period.to_date


def unit_of(periods: Sequence[Period]) -> Unit | None:
    """The unit that each of the periods is one of."""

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
    own = unit_of(test.periods) if test else None
    unit = change.unit or own
    period = test.periods[0] if test else None
    is_pair = own and own == unit and change.shown_as == "pair"
    if test and is_pair and isinstance(period, Calendar) and not period.to_date:
        before = period.model_copy(update={"offset": period.offset - 1})
        query.conditions[query.conditions.index(test)] = replace(test, periods=(period, before))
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
