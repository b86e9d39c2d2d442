"""Folds Chinese words into phrases in English order: counts, comparisons, superlatives, groups."""

from dataclasses import replace

from tallytree_sqlgen.planning.translation.phrases import (
    by_count,
    extreme,
    negate_comparison,
    plural,
)
from tallytree_sqlgen.planning.translation.words import Word, Words, has, phrase, rule

_COMPARED = {"higher": "more than", "lower": "less than"}
_SELF_MEASURED = ("oldest", "youngest")


@rule("(?<! comparison | top | only | from | to | between) (number) measure (?! bound)")
def drop_article(number: Words) -> Words | None:
    """一个 is mostly just "a"."""
    return [] if number[0].said == "一" else None


@rule("(number | each | which | how_many | distinct) measure")
def drop_measure_word(counter: Words) -> Words:
    return counter


@rule("(unit | measure)")
def unit_as_noun(unit: Words) -> Words:
    if unit[0].kind == "unit":
        return [unit[0].as_kind("time")]
    return phrase("term", unit[0].options[0]) if unit[0].options else []


@rule("comparison? (number) (years_old)? (noun)? (bound)")
def bound_first(number: Words, years: Words, noun: Words, bound: Words) -> Words:
    """20岁以上 is "more than 20 years old"."""
    return [bound[0].as_kind("comparison"), *number, *years, *noun]


@rule(
    "(?: prep | from | between)? (number) years_old? (to | dash | and) (number) (years_old)? (range_end)?"
)
def number_range(low: Words, joint: Words, high: Words, years: Words, end: Words) -> Words | None:
    if has(joint, "and") and not end:
        return None
    return phrase("comparison", "between", low, "and") + high + years


@rule("(noun)? is? prep? (comparison)? (number) years_old")
def age_of_years(noun: Words, comparison: Words, number: Words) -> Words:
    named = noun if noun and "age" in (*noun[0].options, *noun[0].english.split()) else []
    age = named or [*noun, Word("amount", "age")]
    return age + (comparison or phrase("comparison", "equal to")) + number


@rule("(noun) of? (summary (?: (?: and | comma) summary)*)")
def aggregate_first(noun: Words, summaries: Words) -> Words:
    """价格的平均值 is "average price"."""
    if has(noun, "table") and summaries[0].english == "total":
        return phrase("tally", "number of", plural(noun))
    return phrase("amount", summaries, noun)


@rule("(aggregate)? (distinct of?)? (value*) (noun) of? (distinct)? (aggregate)? (count)")
def count_first(
    outer: Words, distinct: Words, values: Words, noun: Words, late: Words, inner: Words, _: Words
) -> Words:
    """订单数量 is "number of orders", though 人口数量 is only the population."""
    if has(noun, "amount"):
        return values + phrase("amount", outer, inner, noun)
    aggregates = [word for word in outer + inner if word.english != "total"]
    return phrase("tally", aggregates, "number of", distinct[:1], late, values, plural(noun))


@rule("(?: has | is)? (how_many) (distinct of?)? (value*) (noun) (?! is? (?: comparison | than))")
def how_many_noun(asked: Words, distinct: Words, values: Words, noun: Words) -> Words:
    if has(noun, "amount"):
        return [Word("of"), *values, *phrase("amount", "total", noun)]
    is_kinds = asked[0].english == "how many different" and not distinct and not has(noun, "table")
    counted = phrase(
        "tally", "number of", "different" * is_kinds, distinct[:1], values, plural(noun)
    )
    return [Word("of"), *counted]


@rule("(aggregate (?: (?: and | comma)? aggregate)*) of? (noun)")
def aggregate_noun(aggregates: Words, noun: Words) -> Words:
    if has(noun, "table") and aggregates[-1].english == "total":
        return phrase("tally", "number of", plural(noun))
    return phrase("tally" if has(noun, "tally") else "amount", aggregates, noun)


@rule("(distinct) of? (noun)")
def distinct_noun(distinct: Words, noun: Words) -> Words:
    return phrase(noun[0].kind, distinct, plural(noun))


@rule(
    "than ((?: noun | value | number | aggregate | summary | of | period | superlative | plain)+?) (comparative)"
)
def comparison_first(other: Words, comparative: Words) -> Words:
    """比 X 高 is "higher than X"."""
    name = comparative[0].english
    return phrase("comparison", _COMPARED.get(name, f"{name} than")) + other


@rule(
    "(amount | attribute | time | term | tally | unknown)? is? (not)? (comparison)"
    "(?: (?: has | verb)? (number) (distinct? noun (?! comparison))? | (table of?)? (amount | tally | aggregate | summary | value))"
)
def compare(
    noun: Words, no: Words, comparison: Words, number: Words, counted: Words, _: Words, other: Words
) -> Words:
    if noun and has(counted, "table") and not has(noun, "attribute"):
        # 价格超过10美元商品 lacks only its 的.
        return phrase("condition", "with", noun, no, comparison, number) + counted
    if counted and has(noun, "attribute"):
        return noun + phrase("condition", "with", no, comparison, number, plural(counted))
    things = counted if number and number[0].english == "1" else plural(counted)
    return phrase("condition", "with", noun, no, comparison, number, things, other)


@rule("(table) (condition)")
def count_compared(table: Words, condition: Words) -> Words | None:
    """订单超过5个 is "with more than 5 orders"."""
    words = condition[0].english.split()
    is_bare = words[1] in ("more", "less", "at") and words[-1].isdecimal()
    return phrase("condition", condition, plural(table)) if is_bare else None


@rule(
    "(amount | attribute | time | term) prep? (not)? (is | contains)"
    "((?: value | number | period) (?: (?: or | and) is? (?: value | number))*) (affix)?"
)
def equate(noun: Words, no: Words, verb: Words, values: Words, affix: Words) -> Words:
    test = affix or (verb if has(verb, "contains") else "equal to" * has(values, "number"))
    return phrase("condition", "with", noun, no, test, [w for w in values if w.kind != "is"])


@rule("(noun) (?: prep | by)? (value) (affix)")
def affix_first(noun: Words, value: Words, affix: Words) -> Words:
    return phrase("condition", "with", noun, affix, value)


@rule("(noun) (not)? is? (empty)")
def emptiness(noun: Words, no: Words, _empty: Words) -> Words:
    return phrase("condition", "with", noun, no, "empty")


@rule(
    "(noun) (?: has | verb)? (superlative) (?= of | is | stop | comma | and | top | number | table | $)"
)
def superlative_after(noun: Words, superlative: Words) -> Words | None:
    """价格最高 is "with the highest price"."""
    if superlative[0].english in _SELF_MEASURED or superlative[0].english.endswith("common"):
        return None
    return phrase("condition", "with the", extreme(superlative[0], noun))


@rule("(has | verb)? (superlative) of? (count of?)? (top? number)? (value* noun)")
def superlative_before(
    verb: Words, superlative: Words, count: Words, number: Words, noun: Words
) -> Words:
    """拥有最多订单 is "with the most orders", and 最贵的3个商品 "3 most expensive products"."""
    if number:
        return phrase(noun[-1].kind, number, superlative, plural(noun))
    words = extreme(by_count(superlative[0]) if count else superlative[0], noun)
    is_owned = not has(noun, "table") or words[0].english.startswith(("most", "fewest"))
    if verb and is_owned:
        return phrase("condition", "with the", words)
    return verb + phrase(noun[-1].kind, words)


@rule("(amount | tally)? (top) (number) of? (noun)?")
def top_by(measure: Words, top: Words, number: Words, noun: Words) -> Words:
    """销售额前5的产品 is "top 5 products by sales"."""
    return phrase("ranking", top, number, plural(noun), "by" * bool(measure), measure)


@rule("(number) (table | attribute | term)")
def numbered_noun(number: Words, noun: Words) -> Words:
    return phrase(noun[0].kind, number, plural(noun))


@rule("by? (direction) sort? of? (?= noun of? sort) (noun) of? sort")
def direction_last(direction: Words, noun: Words) -> Words:
    return [Word("by"), *noun, *direction]


@rule(
    "by ((?: noun | of | and | count)*?) of? (?: by | prep)? (direction)? of? (sort)+ (direction)?"
    "| by ((?: noun | of | and | count)*?) of? (?: by | prep)? (direction)"
    "| (noun)? sort? (direction) sort?"
)
def sort_phrase(*groups: Words) -> Words:
    words = [word for group in groups for word in group]
    keys = [word for word in words if word.kind not in ("direction", "sort")]
    if has(keys, "of"):
        keys = keys[max(n for n, word in enumerate(keys) if word.kind == "of") + 1 :]
    direction = [word for word in words if word.kind == "direction"]
    return phrase("order", "sorted by" if keys else "sorted", keys, direction)


@rule(
    "(?: prep | by)? (each | by) (noun (?: (?: and | each)+ (?: attribute | time) (?= of | has | and | grouping | tally | amount))*) grouping*"
)
def group_phrase(each: Words, nouns: Words) -> Words:
    """各省份 and 按省份 are "by province"."""
    named = [word for word in nouns if word.kind != "each"]
    named = [replace(w, english=w.english.removeprefix("different ")) for w in named]
    return phrase("group", each, named)


@rule("(?: prep | by | has | verb | becomes)? (chart)")
def chart_phrase(chart: Words) -> Words:
    return phrase("drawing", "as a", chart)


PHRASE_PASSES = (
    drop_article,
    drop_measure_word,
    unit_as_noun,
    bound_first,
    negate_comparison,
    number_range,
    age_of_years,
    aggregate_first,
    count_first,
    how_many_noun,
    aggregate_noun,
    distinct_noun,
    comparison_first,
    compare,
    count_compared,
    equate,
    affix_first,
    emptiness,
    superlative_after,
    superlative_before,
    top_by,
    numbered_noun,
    direction_last,
    sort_phrase,
    group_phrase,
    chart_phrase,
)
