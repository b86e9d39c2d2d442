"""Measure words, counts and aggregates."""

from tallytree_sqlgen.planning.translation.phrases import (
    drop_gloss,
    drop_nationals,
    from_most_to_least,
    listed_aggregates,
    people_of_table,
    plural,
    singular,
)
from tallytree_sqlgen.planning.translation.words import NOUNS, Word, Words, has, phrase, rule


def number_tables(words: Words) -> Words:
    """Chinese has no plural. A superlative asks for one row, and anything else for several."""
    is_one = has(words, "superlative") and not any(word.said == "哪些" for word in words)
    return [
        (singular if is_one or has(words[n + 1 : n + 2], *NOUNS) else plural)([word])[0]
        if word.kind == "table"
        else word
        for n, word in enumerate(words)
    ]


@rule("(?: ^ | (?<= end | how_many | which | period | of | measure)) (value) of (table)")
def value_as_adjective(value: Words, table: Words) -> Words:
    return value + table


@rule("(exactly)")
def only_so_many(only: Words) -> Words:
    return [only[0].as_kind("comparison")]


@rule("(which .*) (comparative) (?= end | $)")
def which_is_more(asked: Words, comparative: Words) -> Words | None:
    """哪个…更多 asks for the most."""
    names = {"多": "most", "少": "fewest", "高": "highest", "低": "lowest"}
    name = None if has(asked, "than") else names.get(comparative[0].said[-1])
    return asked + phrase("superlative", name) if name else None


@rule("(comparison) ((?: has | verb)+)")
def verb_before_comparison(comparison: Words, verbs: Words) -> Words:
    return verbs + comparison


@rule("(number) measure (bound) measure? of? (noun)")
def counted_bound(number: Words, bound: Words, noun: Words) -> Words:
    """In 3个以上的订单 the measure word shows that orders are counted."""
    return number + noun + bound


@rule(
    "(?<! comparison | top | only | from | to | between) (number)"
    "(?: measure (?! bound) | (?= noun | unit) (?! . bound))"
)
def drop_article(number: Words) -> Words | None:
    """一个 is mostly just "a"."""
    return [] if number[0].said == "一" else None


@rule("(unit | measure)")
def unit_as_noun(unit: Words) -> Words:
    return [unit[0].as_kind("time")] if has(unit, "unit") else []


@rule(
    "(?<! which | how_many) (table) (attribute | time | (?<! each table | by table) amount)"
    "| (table) (attribute | time) (?! is | not | superlative | comparison | contains)"
)
def owned_column(*nouns: Words) -> Words:
    """产品类别 is one thing, but in 哪个产品价格最高 the product is what is asked for."""
    table, column = filter(None, nouns)
    return phrase(column[0].kind, table, column)


@rule("(noun) of? (summary (?: (?: and | comma) summary)*)")
def aggregate_first(noun: Words, summaries: Words) -> Words:
    """价格的平均值 is "average price"."""
    if has(noun, "table") and summaries[0].english == "sum of":
        return phrase("tally", "number of", plural(noun))
    return phrase("amount", summaries, noun)


@rule(
    "(aggregate)? (distinct of?)? ((?<! from | prep | to | and | or) value+)?"
    "(?<! each) (noun)"
    "of? (distinct)? (aggregate)? count"
)
def count_first(
    outer: Words, distinct: Words, values: Words, noun: Words, late: Words, inner: Words
) -> Words:
    """订单数量 is "number of orders", though 人口数量 is only the population."""
    if has(noun, "amount"):
        return values + phrase("amount", outer, inner, distinct[:1], noun)
    aggregates = [word for word in outer + inner if word.english != "total"]
    return phrase("tally", aggregates, "number of", distinct[:1], late, values, plural(noun))


@rule(
    "(?: has | is)? (how_many) (distinct of?)? (value*)"
    "(?! amount is? (?: comparison | than | superlative)) (noun) (of table)?"
)
def how_many_noun(asked: Words, distinct: Words, values: Words, noun: Words, owner: Words) -> Words:
    """X 有多少 Y is X 的 number of Y."""
    if has(noun, "amount"):
        return [Word("of"), *values, *phrase("amount", "how many", noun), *owner]
    is_kinds = asked[0].english == "how many different" and not has(noun, "table")
    counted = ["number of", "different" if is_kinds or distinct else "", values, plural(noun)]
    if is_kinds and owner:
        return [Word("of"), *phrase("tally", *counted, "of", owner)]
    return [Word("of"), *phrase("tally", *counted), *owner]


@rule("(?<! comparison | than) (aggregate+) of (noun) | (aggregate+) (noun)")
def aggregate_noun(*groups: Words) -> Words:
    aggregates, noun = filter(None, groups)
    if has(noun, "table") and aggregates[-1].english == "total":
        return phrase("tally", "number of", plural(noun))
    return phrase("tally" if has(noun, "tally") else "amount", aggregates, noun)


@rule("(?<! noun | of) (?: has | verb)? count (superlative)")
def commonest(superlative: Words) -> Words | None:
    """With nothing named to count, 次数最多 is "most common"."""
    name = {"most": "most common", "fewest": "least common"}.get(superlative[0].english)
    return phrase("superlative", name) if name else None


@rule("(aggregate) each (noun) of? (amount | tally)")
def average_per(aggregate: Words, unit: Words, figure: Words) -> Words:
    """平均每个客户的订单数 is "average number of orders per customer"."""
    return phrase("amount", aggregate, figure, "per", singular(unit))


@rule("(distinct) of? (noun)")
def distinct_noun(distinct: Words, noun: Words) -> Words:
    return phrase(noun[0].kind, distinct, plural(noun))


PASSES = (
    from_most_to_least,
    drop_gloss,
    drop_nationals,
    people_of_table,
    only_so_many,
    which_is_more,
    number_tables,
    value_as_adjective,
    verb_before_comparison,
    counted_bound,
    drop_article,
    unit_as_noun,
    owned_column,
    aggregate_first,
    count_first,
    how_many_noun,
    listed_aggregates,
    aggregate_noun,
    average_per,
    commonest,
    distinct_noun,
)
