"""Folds Chinese words into phrases in English order: counts, comparisons, superlatives, groups."""

from dataclasses import replace

from tallytree_sqlgen.planning.translation.phrases import (
    by_count,
    drop_gloss,
    extreme,
    negate_comparison,
    plural,
    singular,
)
from tallytree_sqlgen.planning.translation.words import NOUNS, Word, Words, has, phrase, rule

_COMPARED = {"higher": "more than", "lower": "less than"}
_AS_AGGREGATE = {
    "highest": "maximum",
    "largest": "maximum",
    "lowest": "minimum",
    "smallest": "minimum",
}


def number_tables(words: Words) -> Words:
    """Chinese has no plural. A superlative asks for one row, and anything else for several."""
    is_one = has(words, "superlative") and not any(word.said == "哪些" for word in words)
    return [
        (singular if is_one or has(words[n + 1 : n + 2], *NOUNS) else plural)([word])[0]
        if word.kind == "table"
        else word
        for n, word in enumerate(words)
    ]


@rule("(table) (attribute | time)")
def owned_attribute(table: Words, attribute: Words) -> Words:
    return phrase(attribute[0].kind, table, attribute)


@rule("(?: ^ | (?<= stop | comma | how_many | which | period | of | measure)) (value) of (table)")
def value_as_adjective(value: Words, table: Words) -> Words:
    return value + table


@rule("(how_many) measure? (term) (table)")
def people_of_table(asked: Words, term: Words, table: Words) -> Words | None:
    """多少人入境 is 入境人数, where the data has no people but these."""
    return asked + table if term[0].english == "people" else None


@rule("(comparison) ((?: has | verb)+)")
def verb_before_comparison(comparison: Words, verbs: Words) -> Words:
    return verbs + comparison


@rule(
    "(?<! comparison | top | only | from | to | between) (number) (?: measure (?! bound) | (?= noun | unit))"
)
def drop_article(number: Words) -> Words | None:
    """一个 is mostly just "a"."""
    return [] if number[0].said == "一" else None


@rule("(number | each | which | how_many | distinct) measure")
def drop_measure_word(counter: Words) -> Words:
    return counter


@rule("(unit | measure)")
def unit_as_noun(unit: Words) -> Words:
    return [unit[0].as_kind("time")] if has(unit, "unit") else []


@rule("(?: prep | is)? comparison? (number) (years_old)? (noun)? (bound)")
def bound_first(number: Words, years: Words, noun: Words, bound: Words) -> Words:
    """20岁以上 is "more than 20 years old"."""
    return [bound[0].as_kind("comparison"), *number, *years, *noun]


@rule(
    "(?: prep | from | between)* (number) (years_old)? (to | dash | and) (number) (years_old)? (range_end)?"
)
def number_range(
    low: Words, old: Words, joint: Words, high: Words, years: Words, end: Words
) -> Words | None:
    if has(joint, "and") and not end:
        return None
    return phrase("comparison", "between", low, "and") + high + (years or old)


@rule("(noun)? is? prep? (comparison)? (number) years_old")
def age_of_years(noun: Words, comparison: Words, number: Words) -> Words:
    age = noun if noun and "age" in (*noun[0].options, *noun[0].english.split()) else []
    age = age or [*noun, Word("amount", "age")]
    return age + (comparison or phrase("comparison", "equal to")) + number


@rule("(noun) of? (summary (?: (?: and | comma) summary)*)")
def aggregate_first(noun: Words, summaries: Words) -> Words:
    """价格的平均值 is "average price"."""
    if has(noun, "table") and summaries[0].english == "total":
        return phrase("tally", "number of", plural(noun))
    return phrase("amount", summaries, noun)


@rule(
    "(aggregate)? (distinct of?)? ((?: (?<! from | prep | to | and | or) value+)?) (noun) of? (distinct)? (aggregate)? count"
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
    "(?: has | is)? (how_many) (distinct of?)? (value*) ((?! amount is? (?: comparison | than | superlative)) noun)"
)
def how_many_noun(asked: Words, distinct: Words, values: Words, noun: Words) -> Words:
    if has(noun, "amount"):
        return [Word("of"), *values, *noun]
    is_kinds = asked[0].english == "how many different" and not has(noun, "table")
    different = "different" if is_kinds or distinct else ""
    return [Word("of"), *phrase("tally", "number of", different, values, plural(noun))]


@rule(
    "((?: (?: aggregate | summary | superlative) of? (?: and | comma))+ (?: aggregate | superlative)) of? (noun)"
)
def listed_aggregates(listed: Words, noun: Words) -> Words:
    """平均、最小和最大年龄 are three aggregates of one noun."""
    named = [_AS_AGGREGATE.get(word.english, word.english) for word in listed]
    return phrase("amount", *named, noun)


@rule("(aggregate+) of? (noun)")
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
    "(table | amount | attribute | time | term | tally | unknown)? is? (not)? (comparison) (number) (noun)?"
)
def compare_with_number(
    noun: Words, no: Words, comparison: Words, number: Words, after: Words
) -> Words:
    test = [*no, *comparison, *number]
    counted = singular(after) if number[0].english == "1" else plural(after)
    if has(noun, "tally"):
        # 订单数超过5 is "with more than 5 orders".
        return phrase("condition", "with", noun, test) + after
    if has(noun, "table") and not after:
        return phrase("condition", "with", test, plural(noun))
    if has(noun, "table") or (has(noun, "attribute") and has(after, "table")):
        return noun + phrase("condition", "with", test, counted)
    if noun and has(after, "table"):
        # 价格超过10美元商品 lacks only its 的.
        return phrase("condition", "with", noun, test) + after
    is_self_measured = not noun and not after and "er than" in comparison[0].english
    unit = counted if not noun or after[:1] != noun else []
    return phrase("condition", "" if is_self_measured else "with", noun, test, unit)


@rule(
    "(amount | attribute | time | term | tally | unknown)? is? (not)? (comparison) (?: table of?)? (superlative? (?: amount | tally) | aggregate | summary | value)"
)
def compare_with_other(noun: Words, no: Words, comparison: Words, other: Words) -> Words:
    return phrase("condition", "with", noun, no, comparison, other)


@rule("(?<! top) (number) (amount) (?= of | table | or | and)")
def numbered_amount(number: Words, amount: Words) -> Words:
    return phrase("condition", "with", amount, "equal to", number)


@rule(
    "prep? (amount | attribute | time | term) prep? (not)? (is | contains) letters?"
    "((?: value | number | period) (?: (?: or | and) is? (?: value | number))*) letters? (affix)?"
)
def equate(noun: Words, no: Words, verb: Words, values: Words, affix: Words) -> Words:
    test = affix or (verb if has(verb, "contains") else "equal to" * has(values, "number"))
    return phrase("condition", "with", noun, no, test, [w for w in values if w.kind != "is"])


@rule("(noun) (?: prep | by)? letters? (value) (affix)")
def affix_first(noun: Words, value: Words, affix: Words) -> Words:
    return phrase("condition", "with", noun, affix, value)


@rule("contains letters? (value) letters? of (attribute)")
def containing(value: Words, noun: Words) -> Words:
    return phrase("attribute", noun, "containing", value)


@rule("(?: prep | is)? (value) (attribute) (?= of (?: noun | value))")
def value_of_attribute(value: Words, attribute: Words) -> Words:
    return phrase("condition", "with", attribute, value)


@rule("(noun) (not)? is? empty")
def emptiness(noun: Words, no: Words) -> Words:
    return phrase("condition", "with", noun, "is", no, "empty")


@rule("(has | verb) (superlative) of? (count of?)? (value* noun)")
def has_superlative(verb: Words, superlative: Words, count: Words, noun: Words) -> Words | None:
    """拥有最多订单 is "with the most orders"."""
    if has(noun, "table") and not count and superlative[0].english not in ("most", "fewest"):
        return verb + phrase("table", "the", superlative, singular(noun))
    words = extreme(by_count(superlative[0]) if count else superlative[0], noun)
    return phrase("condition", "with the", words)


@rule(
    "(noun) (?: has | verb)? (superlative) (?= of | is | stop | comma | and | top | number | table | $)"
)
def superlative_after(noun: Words, superlative: Words) -> Words | None:
    """价格最高 is "with the highest price"."""
    if not has(noun, "amount", "tally") and superlative[0].english not in (
        *_AS_AGGREGATE,
        "most",
        "fewest",
        "earliest",
        "latest",
    ):
        return None
    return phrase("condition", "with the", extreme(superlative[0], noun))


@rule("(superlative) of? (count of?)? top? (number)? (value* noun) (of (?= table))?")
def superlative_before(
    superlative: Words, count: Words, number: Words, noun: Words, owned: Words
) -> Words:
    """最贵的3个商品 is "3 most expensive products"."""
    if number:
        return phrase(noun[-1].kind, number, superlative, plural(noun))
    words = extreme(by_count(superlative[0]) if count else superlative[0], noun)
    is_measure = has(noun, "amount", "tally")
    if owned and (is_measure or superlative[0].english in ("most", "fewest")):
        return phrase("condition", "with the", words) + owned
    if is_measure and (aggregate := _AS_AGGREGATE.get(superlative[0].english)):
        words = phrase("amount", aggregate, noun)
    return phrase(noun[-1].kind, words) + owned


@rule("(amount | tally | attribute (?= top number of))? (top) (number) of? (noun)?")
def top_by(measure: Words, top: Words, number: Words, noun: Words) -> Words:
    """销售额前5的产品 is "top 5 products by sales"."""
    return phrase("ranking", top, number, plural(noun), "by" * bool(measure), measure)


@rule("(number) (table | attribute | term)")
def numbered_noun(number: Words, noun: Words) -> Words:
    return phrase(noun[0].kind, number, plural(noun))


@rule("by? (direction) sort? of? (noun) of? sort")
def direction_last(direction: Words, noun: Words) -> Words:
    return [Word("by"), *noun, *direction]


@rule(
    "by ((?: noun | of | and | count | has | prep)*?) of? (?: by | prep)? (?: (direction) of? sort* | sort+ (direction)?)"
    "| (noun)? sort? (direction) sort*"
)
def sort_phrase(keys: Words, direction: Words, late: Words, key: Words, alone: Words) -> Words:
    # The owner in 按歌手的年龄 is named again as what is sorted.
    keys = keys[max((n + 1 for n, w in enumerate(keys) if w.kind == "of"), default=0) :] + key
    return phrase("order", "sorted by" if keys else "sorted", keys, direction, late, alone)


@rule(
    "(?: prep | by | from)? (each | by) (noun (?: (?: and | each)+ (?: attribute | time) (?= of | has | and | grouping | tally | amount))*) grouping*"
)
def group_phrase(each: Words, nouns: Words) -> Words:
    """各省份 and 按省份 are "by province"."""
    named = [replace(w, english=w.english.removeprefix("different ")) for w in nouns]
    return phrase("group", each, *(singular([word]) for word in named if word.kind != "each"))


@rule("((?: value | noun)+) (?: occupies | prep) (noun) of? (portion)")
def share_of_whole(part: Words, whole: Words, share: Words) -> Words:
    """X 占 Y 的比例 is X's share of Y."""
    return phrase("amount", share, "of", whole, "from", part)


@rule("(noun | value) (portion)")
def portion_first(noun: Words, portion: Words) -> Words:
    return phrase("amount", portion, "of", plural(noun)[0].english.removeprefix("number of "))


@rule("(?: prep | by | has | verb)? (chart)")
def chart_phrase(chart: Words) -> Words:
    return phrase("drawing", "as a", chart)


PHRASE_PASSES = (
    drop_gloss,
    people_of_table,
    number_tables,
    value_as_adjective,
    verb_before_comparison,
    drop_article,
    drop_measure_word,
    unit_as_noun,
    owned_attribute,
    bound_first,
    negate_comparison,
    number_range,
    age_of_years,
    aggregate_first,
    count_first,
    how_many_noun,
    listed_aggregates,
    aggregate_noun,
    distinct_noun,
    comparison_first,
    compare_with_number,
    compare_with_other,
    numbered_amount,
    equate,
    affix_first,
    containing,
    value_of_attribute,
    emptiness,
    has_superlative,
    superlative_after,
    superlative_before,
    top_by,
    numbered_noun,
    direction_last,
    sort_phrase,
    group_phrase,
    share_of_whole,
    portion_first,
    chart_phrase,
)
