"""Finds shares, ratios and changes from one period to the next."""

from dataclasses import replace
from datetime import date

from tallytree_sqlgen.planning.builtin.mentions import NOUNS, Mention, Misfit
from tallytree_sqlgen.planning.builtin.passes.aggregates import counted
from tallytree_sqlgen.planning.builtin.phrase import Phrase
from tallytree_sqlgen.planning.builtin.query import Change, ShownAs
from tallytree_sqlgen.plans.model import Calendar, Dates, Function
from tallytree_sqlgen.plans.periods import whole


def take_changes(phrase: Phrase) -> None:
    query = phrase.query
    earlier = phrase.first("earlier", "stepwise")
    growth, percent = phrase.first("growth"), phrase.first("share:fraction")
    change = phrase.first("versus:change")
    is_growth = bool(growth or (percent and (change or earlier)))
    if not earlier and (is_growth or change):
        # "This year against last year" names the earlier period itself.
        periods = list(phrase.each("period"))
        if len(periods) == 2 and (pair := _consecutive(*(p.meaning for p in periods))):
            earlier = phrase.change(periods[pair[0]], kind="earlier", meaning=pair[1])
    if not earlier and not is_growth:
        return
    link = earlier and phrase.before(earlier, "versus", "preposition", "group:by", "and")
    if (
        earlier
        and earlier.kind == "earlier"
        and not (link and (is_growth or link.kind != "preposition" or change))
    ):
        raise Misfit(word=earlier)
    unit = earlier.meaning if earlier and earlier.meaning != "auto" else None
    is_stepwise = bool(earlier and earlier.kind == "stepwise")
    shown: ShownAs = "growth" if is_growth or is_stepwise else "difference" if change else "pair"
    query.change = Change(unit, shown)
    lead = percent and phrase.before(percent, "group:by")
    phrase.take(growth, percent, change, link, lead)
    if earlier and is_stepwise and not phrase.first("cadence", "grain"):
        query.cues.add("stepwise")
    phrase.take(earlier)


def _consecutive(first: object, second: object) -> tuple[int, str] | None:
    """Which of two periods is the one just before the other, and their unit."""
    if isinstance(first, Calendar) and isinstance(second, Calendar):
        if first.unit == second.unit and abs(first.offset - second.offset) == 1:
            return int(second.offset < first.offset), first.unit
    elif isinstance(first, Dates) and isinstance(second, Dates) and first.first and second.first:
        early, late = sorted((first, second), key=lambda period: period.first or date.min)
        for unit in ("month", "quarter", "year"):
            is_whole = all(p.first and whole(unit, p.first) == p for p in (early, late))
            if is_whole and early.last and late.first and (late.first - early.last).days == 1:
                return int(early is second), unit
    return None


def find_share_verb(phrase: Phrase) -> None:
    """What follows the verb in "what share of orders are online" picks the part."""
    share = phrase.first("share")
    for verb in phrase.later(share, "is", "preposition:having") if share else ():
        is_verb = verb.kind == "is" or verb.text.lower() in ("has", "have", "had")
        subject = phrase.before(verb, *NOUNS, "grain", "value", "period", past=("preposition",))
        said = phrase.after(verb, "value", "group", past=("preposition", "not"))
        # Neither "where the city is Oslo" nor "are in each city" is about the part.
        if is_verb and subject and not (said and (said.kind == "group" or said.same_as(subject))):
            phrase.query.share_verb = verb.start
            return


def take_shares(phrase: Phrase) -> None:
    for word in phrase.each("share"):
        phrase.query.share = phrase.query.share or word
        phrase.take(word, phrase.before(word, "preposition:plain"))
        # "As a share of the total".
        total = phrase.after(word, "aggregate:sum", past=("preposition:of",))
        phrase.take(total)


def take_ratios(phrase: Phrase) -> None:
    for word in phrase.each("ratio"):
        if word.meaning == "infix":
            top, bottom = phrase.before(word, *NOUNS), phrase.after(word, *NOUNS)
        else:
            top = phrase.after(word, *NOUNS)
            joint = top and phrase.after(top, "preposition:to", "and", "versus", "group:by")
            bottom = joint and phrase.after(joint, *NOUNS)
            phrase.take(joint)
        if not top or not bottom or not (_is_figure(top) and _is_figure(bottom)):
            raise Misfit(word=word)
        phrase.take(word, bottom)
        divisor = replace(bottom, function=_function(bottom))
        phrase.change(top, function=_function(top), divisor=divisor)


def _is_figure(noun: Mention) -> bool:
    is_number = noun.function or noun.kind not in ("attribute", "time")
    return bool(is_number) and not (noun.outer or noun.divisor)


def _function(noun: Mention) -> Function | None:
    """The aggregate of one side of a ratio. A metric brings its own."""
    if noun.kind == "attribute" and noun.function == "count":
        return "count_distinct"
    if noun.kind == "amount":
        return noun.function or "sum"
    return counted(noun).function
