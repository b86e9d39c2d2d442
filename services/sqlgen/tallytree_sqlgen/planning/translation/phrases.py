"""Passes and wordings that Chinese and Russian share."""

import re
from dataclasses import replace

from tallytree_sqlgen.planning.builtin.language import english
from tallytree_sqlgen.planning.translation.words import Word, Words, english_of, has, phrase, rule

_OPPOSITES = {
    "more than": "at most",
    "less than": "at least",
    "at least": "less than",
    "at most": "more than",
    "equal to": "not equal to",
}
AS_AGGREGATE = {
    "highest": "maximum",
    "largest": "maximum",
    "lowest": "minimum",
    "smallest": "minimum",
}
_HIGH = re.compile("expensive|high|larg|most|more|old|long|heav|late|fast|far|best")
_BY_COUNT = {"highest": "most", "largest": "most", "lowest": "fewest", "smallest": "fewest"}
_BY_SIZE = {"most": "highest", "fewest": "lowest"}


def plural(words: Words) -> Words:
    """Neither language's nouns are read for number, so what is counted is made plural."""
    if not words or words[-1].kind not in ("table", "attribute", "term"):
        return words
    *leading, last = words[-1].english.split()
    language = english()
    many = language.plural(last) if language.singular(last) == last != "people" else last
    return [*words[:-1], replace(words[-1], english=" ".join([*leading, many]))]


def singular(words: Words) -> Words:
    if not words or words[-1].kind != "table":
        return words
    *leading, last = words[-1].english.split()
    return [*words[:-1], replace(words[-1], english=" ".join([*leading, english().singular(last)]))]


def extreme(superlative: Word, nouns: Words) -> Words:
    """ "The most orders" counts rows, and "the highest price" compares a number."""
    name = superlative.english
    if has(nouns[-1:], "table", "attribute") and name in _BY_SIZE:
        return phrase("term", name, plural(nouns))
    return phrase("term", _BY_SIZE.get(name, name), singular(nouns))


def by_count(superlative: Word) -> Word:
    return replace(superlative, english=_BY_COUNT.get(superlative.english, superlative.english))


def drop_fillers(words: Words) -> Words:
    return [
        replace(word, follows_gap=has(words[:n][-1:], "filler"))
        for n, word in enumerate(words)
        if word.kind != "filler"
    ]


@rule("not (comparison)")
def negate_comparison(comparison: Words) -> Words | None:
    opposite = _OPPOSITES.get(comparison[0].english)
    return phrase("comparison", opposite) if opposite else None


@rule("(number) (percent | money)")
def number_with_sign(number: Words, sign: Words) -> Words:
    return [replace(number[0], english=number[0].english + "%" * has(sign, "percent"))]


@rule("(percent_of) (number)")
def percent_first(_sign: Words, number: Words) -> Words:
    return phrase("number", f"{number[0].english}%")


@rule("(ordinal)")
def spell_ordinal(ordinal: Words) -> Words:
    names = {"1": "first", "2": "second", "3": "third"}
    return phrase("plain", names.get(ordinal[0].english, f"{ordinal[0].english}th"))


@rule("(how_many | count) measure? (term) (table)")
def people_of_table(asked: Words, term: Words, table: Words) -> Words | None:
    """多少人入境 counts entries, where the data has no people but these."""
    return asked + table if term[0].english == "people" else None


@rule("(value) (term) (?= of) | (?<= table) (term) (value)")
def drop_nationals(*groups: Words) -> Words | None:
    """日本人的订单 and заказы граждан Японии name only a country."""
    words = [word for group in groups for word in group]
    kept = [word for word in words if word.english not in ("people", "citizen")]
    return kept if has(kept, "value") and len(kept) == 1 else None


@rule("(value) (value)")
def drop_gloss(value: Words, gloss: Words) -> Words | None:
    """A value may be given twice: in the user's language, and as the data has it."""
    return value if value[0].english.lower() == gloss[0].english.lower() else None


@rule("(attribute) ((?: (?: owner | prep | of)? table)?) that? is? (superlative) (?! noun | of)")
def commonest_first(attribute: Words, owner: Words, superlative: Words) -> Words | None:
    is_common = superlative[0].english.endswith(("common", "popular"))
    return superlative + attribute + owner if is_common else None


@rule(
    "((?: (?: aggregate | summary | superlative) of? (?: and | comma))+"
    "(?: aggregate | superlative)) of? (noun)"
)
def listed_aggregates(listed: Words, noun: Words) -> Words:
    """In "average, lowest and highest age", all three are aggregates."""
    names = english_of(*(AS_AGGREGATE.get(word.english, word.english) for word in listed))
    return phrase("amount", names.replace(" ,", ","), noun)


@rule(
    "(?: from | prep) (comparative | superlative | degree) to"
    "(?: comparative | superlative | degree)"
)
def from_most_to_least(first: Words) -> Words:
    return phrase("direction", "descending" if _HIGH.search(first[0].english) else "ascending")


def compare_periods(words: Words) -> Words:
    """To compare two periods is "A vs B"."""
    pairs = [w for w in words if w.kind == "period" and " and " in w.english]
    if len(pairs) != 1 or not has(words, "compare", "versus") or "between" in pairs[0].english:
        return words
    against = Word("period", pairs[0].english.replace(" and ", " vs "))
    rest = [word for word in words if word.kind not in ("compare", "versus")]
    return [against if word is pairs[0] else word for word in rest]


def baseline_last(words: Words) -> Words:
    """与去年相比，今年… is "this year vs last year"."""
    periods = [word for word in words if word.kind == "period"]
    baselines = [word for word in periods if word.english.startswith("vs ")]
    if len(periods) != 2 or len(baselines) != 1:
        return words
    own = next(word for word in periods if word not in baselines)
    both = Word("period", english_of(own, baselines))
    return [both if word is own else word for word in words if word not in baselines]


@rule("(edit) (plain? graph?) plain? (drawing)")
def edited_chart(edit: Words, chart: Words, drawing: Words) -> Words:
    name = drawing[0].english.removeprefix("as a ")
    if edit[0].english.startswith("change"):
        return (
            edit
            + chart
            + phrase("drawing", "" if edit[0].english.endswith("to") else "to", "a", name)
        )
    return edit + chart + phrase("drawing", "a" if edit[0].english == "add" else "the", name)


@rule(
    "(comparative | than | bound | affix | occupies | percent_of | each | degree | most | sameness)"
)
def unplaced(word: Words) -> Words:
    """These mean nothing without the phrase that they should have been part of."""
    return [Word("unknown", word[0].said, word[0].said)]


@rule("(superlative) (graph)")
def last_chart(superlative: Words, graph: Words) -> Words | None:
    return phrase("plain", "last") + graph if superlative[0].english == "latest" else None


CLOSING_PASSES = (last_chart, unplaced, compare_periods, baseline_last, edited_chart)
