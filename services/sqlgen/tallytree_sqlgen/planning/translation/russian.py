"""Russian is nearly in English order. These passes supply what its endings say."""

import re

from tallytree_sqlgen.planning.translation.phrases import (
    by_count,
    extreme,
    negate_comparison,
    plural,
)
from tallytree_sqlgen.planning.translation.words import Word, Words, has, phrase, rule

_ADJECTIVE = re.compile("(?:ый|ий|ая|ое|ые|ых|ым|ыми|ого|ому|ую|[кн]ой|[кн]их|[кн]ие)$")
_PLURAL = re.compile("(?:[ыи]|ов|ев|ей|ам|ям|ах|ях)$")


@rule("comma (?= that | with | and | or | by | each | prep | has | verb | without | not | order)")
def drop_clause_comma() -> Words:
    """Russian sets off every clause by commas, which in English would start another request."""
    return []


@rule("(most) (degree | superlative)")
def superlative_of(most: Words, degree: Words) -> Words | None:
    if most[0].english == "most":
        return [degree[0].as_kind("superlative")]
    return phrase("superlative", "least", degree[0].english.removeprefix("most "))


@rule("(degree)")
def plain_adjective(degree: Words) -> Words:
    """Without "самый", nothing says how large "large" is."""
    return [Word("unknown", degree[0].said, degree[0].said)]


@rule("(comparison) (number) years_old")
def age_in_years(comparison: Words, number: Words) -> Words:
    is_said = comparison[0].english.startswith(("older", "younger"))
    return comparison + number + ([] if is_said else phrase("plain", "years old"))


@rule("(unit | years_old)")
def unit_as_noun(unit: Words) -> Words:
    return phrase("time", unit[0].english or "year")


@rule("(?: from | with) (number) (?: to | by) (number)")
def number_range(low: Words, high: Words) -> Words:
    return phrase("comparison", "between", low, "and") + high


@rule("(comparison) comma? than")
def drop_than(comparison: Words) -> Words:
    return comparison


@rule("(superlative) (count)? (distinct? noun)")
def superlative_noun(superlative: Words, count: Words, noun: Words) -> Words:
    if count and not has(noun, "amount"):
        return phrase("term", by_count(superlative[0]), plural(noun))
    return phrase(noun[-1].kind, extreme(superlative[0], noun))


@rule("(aggregate)? (count | how_many) (?: is | has | verb)* (distinct? value* noun)")
def counted_noun(aggregate: Words, count: Words, noun: Words) -> Words:
    if has(noun[-1:], "amount"):
        return phrase("amount", aggregate or "total" * has(count, "how_many"), noun)
    kept = [word for word in aggregate if word.english != "total"]
    return phrase("tally", kept, count, plural(noun))


@rule("(number | distinct) (table | attribute | term)")
def numbered_noun(number: Words, noun: Words) -> Words:
    return number + (noun if number[0].english == "1" else plural(noun))


@rule("(table)")
def plural_table(table: Words) -> Words | None:
    return plural(table) if _PLURAL.search(table[0].said) else None


@rule("sort? (?: by | prep)? (direction) (?: by | prep)? (aggregate? noun+)")
def direction_then_key(direction: Words, key: Words) -> Words:
    """ "По убыванию цены" is "sorted by price descending"."""
    return phrase(
        "order",
        "sorted by",
        key[:1],
        genitive(key[1:]) if key[0].kind == "aggregate" else [],
        direction,
    )


@rule("sort? by (aggregate? noun+) comma? (?: by | prep)? (direction)")
def key_then_direction(key: Words, direction: Words) -> Words:
    return phrase("order", "sorted by", genitive(key), direction)


@rule("sort (noun*) (?= order | by)")
def sort_verb_last(nouns: Words) -> Words:
    return [*nouns, Word("sort", "sorted")]


@rule("sort (order)")
def sorted_once(order: Words) -> Words:
    return order


@rule("(?: by | prep)? (direction)")
def lone_direction(direction: Words) -> Words:
    return direction


@rule("(?: prep | by | with | from)? (each)")
def each_needs_no_preposition(each: Words) -> Words:
    return each


@rule("(?: prep | by | with | becomes)? (chart)")
def chart_phrase(chart: Words) -> Words:
    return phrase("drawing", "as a", chart)


@rule("(?: with | prep)? that? (?: without | not has (?= noun)) has?")
def lacking() -> Words:
    return phrase("without", "without")


@rule("(?: prep | with | from) that (?: has | is)? | that has")
def relative_clause() -> Words:
    return phrase("with", "with")


@rule("(theme) by? (aggregate? (?: table | amount | term | tally))")
def theme_last(theme: Words, subject: Words) -> Words:
    return subject + theme


@rule("(noun | portion) (?= (?: aggregate | distinct | value | superlative)* noun)")
def genitive(noun: Words) -> Words:
    """A noun after a noun is its owner."""
    is_adjective = _ADJECTIVE.search(noun[0].said) and not noun[0].said.endswith(("ние", "ний"))
    return noun if is_adjective else [*noun, Word("plain", "of")]


PASSES = (
    negate_comparison,
    drop_than,
    superlative_of,
    plain_adjective,
    age_in_years,
    unit_as_noun,
    number_range,
    superlative_noun,
    counted_noun,
    numbered_noun,
    plural_table,
    key_then_direction,
    direction_then_key,
    sort_verb_last,
    sorted_once,
    lone_direction,
    each_needs_no_preposition,
    chart_phrase,
    drop_clause_comma,
    lacking,
    relative_clause,
    theme_last,
    genitive,
)
