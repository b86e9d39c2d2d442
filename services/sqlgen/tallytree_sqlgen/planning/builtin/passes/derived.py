"""Finds shares, ratios and changes from one period to the next."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from tallytree_sqlgen.planning.builtin.hints import NAME_BOTH
from tallytree_sqlgen.planning.builtin.mentions import NOUNS, Mention, Misfit
from tallytree_sqlgen.planning.builtin.passes.aggregates import counted
from tallytree_sqlgen.planning.builtin.passes.side_by_side import unit_of
from tallytree_sqlgen.planning.builtin.phrase import Phrase
from tallytree_sqlgen.planning.builtin.query import Change, ShownAs
from tallytree_sqlgen.plans.model import Dates, Function, Period
from tallytree_sqlgen.plans.periods import LENGTH, resolve, start_of

_ASK_FOR_A_SHARE = 'Ask for a part of a figure as in "what share of orders are online".'
_OF = ("preposition:of",)
_RANGE = re.compile(r" (to|and) ", re.IGNORECASE)


def take_changes(phrase: Phrase) -> None:
    query = phrase.query
    earlier = phrase.first("earlier", "stepwise")
    growth, change = phrase.first("growth"), phrase.first("versus:change")
    percent = next((w for w in phrase.each("share:fraction") if not _is_of_whole(phrase, w)), None)
    is_growth = bool(growth or (percent and (change or earlier)))
    is_difference = bool(change and _asks_how_much(phrase, change))
    if is_growth or is_difference:
        _refuse_ranges(phrase)
    if not earlier and (is_growth or change):
        # "This year against last year" names the earlier period itself.
        periods = list(phrase.each("period"))
        if pair := _consecutive([period.meaning for period in periods], phrase.today):
            earlier = phrase.change(periods[pair[0]], kind="earlier", meaning=pair[1])
    if not (earlier or is_growth or is_difference):
        return
    link = earlier and _link_of(phrase, earlier)
    if (
        earlier
        and earlier.kind == "earlier"
        and not (link and (is_growth or link.kind != "preposition" or change))
    ):
        raise Misfit(word=earlier)
    unit = earlier.meaning if earlier and earlier.meaning != "auto" else None
    is_stepwise = bool(earlier and earlier.kind == "stepwise")
    # "The online share year over year" shows the shares, and not how much they grew.
    is_growth = is_growth or (is_stepwise and not phrase.first("share"))
    shown: ShownAs = "growth" if is_growth else "difference" if change else "pair"
    words = (*phrase.each("growth"),) or (*phrase.each("versus:change"),)
    keeps_figure = shown == "pair" or bool(words and _follows_its_figure(phrase, words))
    for word in words:
        _count_listed_table(phrase, word)
    query.change = Change(unit, shown, keeps_figure, words)
    lead = percent and phrase.before(percent, "group:by")
    phrase.take(*words, percent, change, link, lead)
    if earlier and is_stepwise and not phrase.first("cadence", "grain"):
        query.cues.add("stepwise")
    phrase.take(earlier)


def _link_of(phrase: Phrase, earlier: Mention) -> Mention | None:
    joint = phrase.after(earlier, "versus:against")
    if joint and phrase.after(joint, "period", past=("preposition",)):
        return joint  # "Growth 2023 vs 2024".
    return phrase.before(earlier, "versus", "preposition", "group:by", "and")


def _is_of_whole(phrase: Phrase, percent: Mention) -> bool:
    """ "The percentage of revenue" is a share, where "the percentage change" is growth."""
    if phrase.after(percent, "growth", "versus:change", past=_OF):
        return False
    said = percent.text.lower()
    return bool(
        said.startswith("share")
        or said.endswith(" of")
        or phrase.after(percent, "preposition:of")
        or phrase.before(percent, "value")
    )


def _asks_how_much(phrase: Phrase, change: Mention) -> bool:
    """ "The change last month" is a difference, where "how it changed by month" is a trend."""
    if not change.text.lower().startswith("change"):
        return False
    is_trend = phrase.first("cadence", "grain", "chart") or phrase.query.chart
    is_dated = len(list(phrase.each("period"))) == 1
    return bool((is_dated and not is_trend) or phrase.before(change, "cadence", past=("metric",)))


def _refuse_ranges(phrase: Phrase) -> None:
    """ "Growth from 2023 to 2024" is not that of both years over the two before them."""
    for period in phrase.each("period") if not phrase.first("cadence", "grain") else ():
        is_range = isinstance(period.meaning, Dates) and _RANGE.search(period.text)
        if is_range and not phrase.first("earlier"):
            raise Misfit(NAME_BOTH)


def _consecutive(periods: list[Period], today: date) -> tuple[int, str] | None:
    """Which of two periods is the one just before the other, and their unit."""
    unit = unit_of(periods) if len(periods) == 2 else None
    if unit is None:
        return None
    starts = [start_of(unit, resolve(period, today).start or today) for period in periods]
    is_next = min(starts) + LENGTH[unit] == max(starts)
    return (starts.index(min(starts)), unit) if is_next else None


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
    words = phrase.query.shares = list(phrase.each("share"))
    if words and _follows_its_figure(phrase, words):
        phrase.query.cues.add("figure_and_share")
    for word in words:
        _count_listed_table(phrase, word)
        phrase.take(word, phrase.before(word, "preposition:plain"))
        # "As a share of the total".
        total = phrase.after(word, "aggregate:sum", past=_OF)
        phrase.take(total)


def _count_listed_table(phrase: Phrase, word: Mention) -> None:
    """ "Revenue and order growth" and "revenue and growth of orders" both count the orders."""
    noun = phrase.after(word, *NOUNS, past=_OF)
    table = noun or phrase.before(word, "table")
    if table and table.kind == "table" and phrase.before(word if noun else table, "and"):
        phrase.change(table, function=table.function or "count")


def _follows_its_figure(phrase: Phrase, words: Sequence[Mention]) -> bool:
    """ "Revenue and its share" and "revenue and revenue growth" each ask for two figures."""
    word = words[0]
    noun = phrase.before(word, *NOUNS) or phrase.after(word, *NOUNS, past=_OF)
    others = [other for other in phrase.earlier(word, *NOUNS) if other is not noun]
    if noun and any(map(noun.same_as, others)):
        return bool(phrase.earlier(word, "and"))
    joint = phrase.before(word, "and", "preposition:having", past=("share", "stepwise"))
    return bool(joint and phrase.earlier(joint, *NOUNS, "aggregate") and not (noun and others))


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
        if top.same_as(bottom) and _function(top) == _function(bottom):
            # A condition would hold for both sides of "returned orders / orders".
            raise Misfit(_ASK_FOR_A_SHARE, is_final=True)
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
