"""Marks the nouns that a request groups by, and cuts times into units."""

import re

from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.mentions import COLUMNS, NOUNS, Mention, Misfit
from tallytree_sqlgen.planning.builtin.phrase import Phrase
from tallytree_sqlgen.planning.builtin.query import Values
from tallytree_sqlgen.planning.builtin.schema import is_step, is_year

_YEAR = re.compile(r"(1[5-9]|20)[0-9]{2}(\.0)?")
_GROUPABLE = ("table", "grain", *COLUMNS)
_BEFORE_NOUN = ("distinct", "preposition:of", "condition", "group", "verb", "preposition:plain")


def take_groups(phrase: Phrase) -> None:
    cues = phrase.query.cues
    for word in phrase.each("distinct"):
        # "For different cities" means "for each city".
        if (
            phrase.before(word, "preposition")
            and phrase.earlier(word, *NOUNS, "rows")
            and phrase.after(word, *_GROUPABLE)
        ):
            phrase.change(word, kind="group", meaning="by")
        elif not phrase.before(word, "group"):
            cues.add("distinct")
    phrase.take(*phrase.each("distinct"))
    for word in phrase.each("group"):
        _mark_groups(phrase, word)


def _mark_groups(phrase: Phrase, word: Mention) -> None:
    query, said = phrase.query, word.text.lower()
    is_one_word = word.end - word.start == 1
    if word.meaning == "split" and is_one_word and phrase.after(word, "preposition:of"):
        raise Misfit(word=word)  # "The color of…" is a noun.
    noun = phrase.after(word, *_GROUPABLE, "metric", "rows", past=_BEFORE_NOUN)
    is_before_condition = phrase.after(word, "condition") or (
        noun and word.meaning == "by" and _is_one_named_row(phrase, noun)
    )
    phrase.take(word)
    if is_before_condition and said == "by":
        return  # "Written by Ada".
    if is_before_condition and not (noun and noun.kind == "table"):
        query.cost += Cost.STRAY
    if said == "group" and noun and phrase.after(noun, "group:by"):
        return  # "Group the orders by city".
    query.cues |= {"by", f"group:{word.meaning}"}
    if said == "per" and noun is None and any(s.by for s in query.sortings):
        raise Misfit(word=word)  # "Per order by channel" does not order by channel.
    if said == "per" and noun and noun.kind == "table":
        query.cues.add(f"per:{noun.table}")
    if noun is None and word.meaning == "each":
        # "Which cities are there, and how many shops are in each?"
        noun = next((m for m in phrase.each("table", "attribute") if not m.function), None)
    elif (
        noun is None and said == "by" and not phrase.later(word, *NOUNS, "grain", "cadence", "rows")
    ):
        raise Misfit(word=phrase.after(word, "group") or word)
    elif noun is None:
        query.cost += Cost.LOOSE_END
    while noun and not noun.is_measure:
        noun = phrase.change(noun, marker=word.meaning)
        noun = _next_in_list(phrase, noun)


def _is_one_named_row(phrase: Phrase, noun: Mention) -> bool:
    """As in "by the author Ada"."""
    named = phrase.after(noun, "condition", past=("preposition",))
    if named is None or noun.kind != "table" or noun.plural or named.table != noun.table:
        return False
    return isinstance(named.meaning, Values) and len(named.meaning.values) == 1


def _next_in_list(phrase: Phrase, noun: Mention) -> Mention | None:
    joint = phrase.after(noun, "and", "comma")
    other = joint and phrase.after(joint, *_GROUPABLE, past=("and",))
    if not joint or not other or other.start - joint.end > 1:
        return None
    if (
        other.kind == "amount"
        and noun.kind != "amount"
        and not is_step(other, phrase.catalog, phrase.language)
    ):
        phrase.query.cost += Cost.NO_MODIFIER * (noun.marker != "each" or joint.kind == "and")
        return None
    if (other.kind == "amount" and noun.kind == "amount") or (
        noun.marker == "each" and joint.kind == "comma"
    ):
        return None
    # In "revenue by month and orders by city", the orders are a second question.
    return None if other.plural and phrase.after(other, "group") else other


def _holds_years(phrase: Phrase, noun: Mention) -> bool:
    column = phrase.column(noun) if noun.target.column else None
    values = column and (column.values[:20] or (column.minimum, column.maximum))
    return bool(values) and all(_YEAR.fullmatch(str(value)) for value in values or ())


def take_grains(phrase: Phrase) -> None:
    """A unit of time cuts the time column that the request names, if it names one."""
    for word in phrase.each("cadence"):
        phrase.change(word, kind="grain", marker="by")
        phrase.query.cues.add("by")
    is_binned = any(phrase.each("bin"))
    phrase.take(*phrase.each("bin"))
    for grain in phrase.each("grain:year"):
        # "Creation year" names one column, which holds years.
        column = phrase.before(grain, "amount", "attribute")
        if (
            column
            and column.end == grain.start
            and not (column.function or grain.marker)
            and _holds_years(phrase, column)
        ):
            phrase.take(grain)
    grains = list(phrase.each("grain"))
    if is_binned:
        phrase.query.cues.add("by")
    named = [grain for grain in grains if grain.meaning != "auto"]
    times = [m for m in phrase.each("time") if m.function in (None, "count")]
    if len(named) > 1 and (is_binned or times):
        named = [next((g for g in reversed(named) if g.meaning != "day"), named[-1])]
    has_year = any(
        m.target.column and is_year(phrase.column(m), phrase.language)
        for m in phrase.each(*COLUMNS)
    )
    kept = named or ([] if has_year else grains[:1])
    if has_year and [grain.meaning for grain in kept] == ["year"]:
        kept = []
    phrase.take(*(grain for grain in grains if grain not in kept))
    for grain in kept:
        table = phrase.before(grain, "table")
        if times:
            nearest = min(times, key=lambda time: abs(time.start - grain.start))
            phrase.change(
                grain,
                target=nearest.target,
                grain=grain.meaning,
                marker=grain.marker or nearest.marker,
            )
        elif table and table.end == grain.start and not table.is_measure and not table.plural:
            phrase.change(grain, target=table.target, grain=grain.meaning, marker=table.marker)
            phrase.take(table)  # "By order year".
        else:
            phrase.change(grain, grain=grain.meaning)
    cut = list(phrase.each("grain"))
    for time in (time for time in times if any(time.same_as(grain) for grain in cut)):
        if time.function:
            phrase.change(time, kind="rows")
        else:
            phrase.take(time)
    if is_binned and not cut and not has_year and not times:
        raise Misfit('Say what unit to bin by, as in "by month".')
