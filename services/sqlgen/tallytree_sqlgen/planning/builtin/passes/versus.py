"""Finds both sides of a word that compares. Such a word is never left without effect."""

from tallytree_sqlgen.planning.builtin.hints import NAME_BOTH
from tallytree_sqlgen.planning.builtin.mentions import NOUNS, Mention, Misfit
from tallytree_sqlgen.planning.builtin.passes.side_by_side import unit_of
from tallytree_sqlgen.planning.builtin.phrase import Phrase
from tallytree_sqlgen.planning.builtin.query import Values, Within
from tallytree_sqlgen.plans.model import Calendar
from tallytree_sqlgen.plans.periods import resolve

_SIDES = (*NOUNS, "grain", "cadence", "rows")


def read_links_as_versus(phrase: Phrase) -> None:
    """ "Compare with May" and "growth from May" are both "vs May"."""
    for link in phrase.each("preposition", "group:by"):
        if _links_compared(phrase, link) or _links_baseline(phrase, link):
            phrase.change(link, kind="versus", meaning="against")


def _links_compared(phrase: Phrase, link: Mention) -> bool:
    if link.text.lower() not in ("with", "to") or not phrase.earlier(link, "versus:compare"):
        return False
    if phrase.after(link, "period"):
        return True
    if phrase.before(link, "table"):
        # "Flights to Lima" and "orders with revenue over 50" only say which rows are meant.
        metric = phrase.after(link, "metric")
        return bool(metric and not phrase.after(metric, "comparison", "number", past=("is",)))
    is_of_metric = phrase.before(link, "metric") and phrase.after(link, "table")
    return bool(is_of_metric or phrase.after(link, "value", "aggregate:sum", "metric"))


def _links_baseline(phrase: Phrase, link: Mention) -> bool:
    periods = list(phrase.each("period"))
    return (
        link.text.lower() in ("from", "over")
        and [period.start for period in periods] == [link.end]
        and unit_of([periods[0].meaning]) is not None
        and bool(phrase.earlier(link, "growth", "versus:change"))
    )


def supply_the_present(phrase: Phrase) -> None:
    """ "Revenue vs last year" is this year's against last year's."""
    periods = list(phrase.each("period"))
    word = len(periods) == 1 and phrase.before(periods[0], "versus:against", past=("preposition",))
    if not word:
        return
    named, today = periods[0].meaning, phrase.today
    unit, end = unit_of([named]), resolve(named, today).end
    if unit is None or end is None or end > today or not phrase.first(*NOUNS, "rows"):
        raise Misfit(NAME_BOTH, is_final=True)
    phrase.insert_before(word, "period", Calendar(unit=unit))
    phrase.query.notes.append("One period was named, so it is compared with the present one.")


def take_versus(phrase: Phrase) -> None:
    for word in phrase.each("versus"):
        if word.meaning == "against":
            _settle_sides(phrase, word)
        phrase.query.cues |= {"versus", f"versus:{word.meaning}"}
        phrase.take(word)


def _settle_sides(phrase: Phrase, word: Mention) -> None:
    """Lists such as "Oslo vs Cork" are settled by now. What is left compares nouns."""
    left = phrase.earlier(word, *NOUNS)
    right = phrase.after(word, *_SIDES, past=("condition", "preposition"))
    if left and right and not left[0].same_as(right):
        # "Revenue vs orders" counts the orders.
        if left[0].is_measure and _is_bare_table(right):
            phrase.change(right, function="count")
        elif right.is_measure and _is_bare_table(left[0]) and len(left) == 1:
            phrase.change(left[0], function="count")
    if _has_rivals(phrase, word):
        return
    has_condition = phrase.first("condition") is not None
    if right is None:
        # "Revenue vs retail" and "online revenue vs the total".
        is_one_sided = has_condition or not phrase.later(word, *_SIDES)
    else:
        # "Online revenue vs all revenue" would have its condition on both sides.
        is_one_sided = has_condition and any(_is_repeat(n, right) for n in left)
    if is_one_sided:
        raise Misfit(NAME_BOTH, is_final=True)


def _has_rivals(phrase: Phrase, word: Mention) -> bool:
    """As in "online revenue vs retail revenue"."""
    left, right = (
        {test.target.place for test in side if isinstance(test.meaning, Values)}
        for side in (phrase.earlier(word, "condition"), phrase.later(word, "condition"))
    )
    return bool(left & right)


def _is_repeat(first: Mention, second: Mention) -> bool:
    functions = {first.function, second.function} - {None}
    return first.same_as(second) and len(functions) < 2


def _is_bare_table(noun: Mention) -> bool:
    return noun.kind == "table" and noun.plural and not (noun.function or noun.is_owner)


def require_two_figures(phrase: Phrase) -> None:
    """One figure compares nothing, and two totals show no correlation."""
    query = phrase.query
    if "versus" not in query.cues or query.columns or query.change or query.ranking:
        return
    if len(query.measures) == 1 or (query.measures and "versus:relation" in query.cues):
        # A dearer reading would take "this month" for "by month".
        raise Misfit(NAME_BOTH, is_final=any(isinstance(t, Within) for t in query.conditions))
