"""Comparisons and superlatives, which Chinese puts after their noun."""

from tallytree_sqlgen.planning.translation.phrases import (
    AS_AGGREGATE,
    by_count,
    commonest_first,
    extreme,
    negate_comparison,
    plural,
    singular,
)
from tallytree_sqlgen.planning.translation.words import Words, has, phrase, rule

_COMPARED = {"higher": "more than", "lower": "less than"}
_COUNTING = ("most", "fewest")


@rule("(?: prep | is)? comparison? (number) (years_old)? (noun)? (bound)")
def bound_first(number: Words, years: Words, noun: Words, bound: Words) -> Words:
    """20岁以上 is "more than 20 years old"."""
    return [bound[0].as_kind("comparison"), *number, *years, *noun]


@rule(
    "(?: prep | from | between)* (number) (years_old)?"
    "(?: to | dash | and (?= number years_old? range_end)) (number) (years_old)? range_end?"
)
def number_range(low: Words, old: Words, high: Words, years: Words) -> Words:
    return phrase("comparison", "between", low, "and") + high + (years or old)


@rule("(noun)? is? prep? (comparison)? (number) years_old")
def age_of_years(noun: Words, comparison: Words, number: Words) -> Words:
    is_age = noun and "age" in (*noun[0].options, *noun[0].english.split())
    age = noun if is_age else noun + phrase("amount", "age")
    return age + (comparison or phrase("comparison", "equal to")) + number


@rule(
    "than ((?: noun | value | number | aggregate | summary | of | period | superlative | plain)+?)"
    "(comparative)"
)
def comparison_first(other: Words, comparative: Words) -> Words:
    """比 X 高 is "higher than X"."""
    name = comparative[0].english
    # 比 X 年龄大 names what is compared last.
    measure = other[-1:] if has(other[-2:-1], "value") and has(other[-1:], "amount") else []
    comparison = phrase("comparison", _COMPARED.get(name, f"{name} than"))
    return measure + comparison + other[: len(other) - len(measure)]


@rule("(noun)? is? (not)? (comparison) (number) (noun)?")
def compare_with_number(
    noun: Words, no: Words, comparison: Words, number: Words, after: Words
) -> Words:
    test = [*no, *comparison, *number]
    counted = singular(after) if number[0].english == "1" else plural(after)
    if "er than" in comparison[0].english and (not noun or has(noun, "table", "tally")):
        return noun + phrase("condition", test, after)
    if has(noun, "table") and not after:
        # 订单超过5个 is "with more than 5 orders".
        return phrase("condition", "with", test, plural(noun))
    if after and has(noun, "table", "tally", "attribute"):
        return noun + phrase("condition", "with", test, counted)
    if noun and has(after, "table"):
        # 价格超过10元商品 lacks only its 的.
        return phrase("condition", "with", noun, test) + after
    return phrase("condition", "with", noun, test, counted if after != noun else [])


@rule(
    "(column)? is? (not)? (comparison) (table of?)?"
    "(superlative? (?: amount | tally) | aggregate | summary | value)"
)
def compare_with_other(
    noun: Words, no: Words, comparison: Words, owner: Words, other: Words
) -> Words:
    return phrase("condition", "with", noun, no, comparison, other, "of" * bool(owner), owner)


@rule("(?<! top) (number) (amount) (?= of | table | attribute | or | and)")
def numbered_amount(number: Words, amount: Words) -> Words:
    return phrase("condition", "with", amount, "equal to", number)


@rule(
    "prep? (column) prep? (not)? (is | contains) letters?"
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


@rule("(?<! verb | from | to | contains) (?: prep | is)? (value) (attribute) (?= of noun)")
def value_of_attribute(value: Words, attribute: Words) -> Words:
    return phrase("condition", "with", attribute, value)


@rule("(noun) (not)? is? empty")
def emptiness(noun: Words, no: Words) -> Words:
    return phrase("condition", "with", noun, "is", no, "empty")


@rule("(has | verb) (superlative) of? (count of?)? ((?: value | verb)* noun)")
def has_superlative(verb: Words, superlative: Words, count: Words, noun: Words) -> Words:
    """拥有最多订单 is "with the most orders"."""
    if has(noun, "table") and not count and superlative[0].english not in _COUNTING:
        return verb + phrase("table", "the", superlative, singular(noun))
    words = extreme(by_count(superlative[0]) if count else superlative[0], noun)
    return phrase("condition", "with the", words)


@rule("(noun) (?: has | verb)? (superlative) (?= of | is | end | and | top | number | table | $)")
def superlative_after(noun: Words, superlative: Words) -> Words | None:
    """价格最高 is "with the highest price"."""
    needs_noun = superlative[0].english in (*AS_AGGREGATE, *_COUNTING, "earliest", "latest")
    if not needs_noun and not has(noun, "amount", "tally"):
        return None
    return phrase("condition", "with the", extreme(superlative[0], noun))


@rule("(superlative) has? of? (count of?)? top? (number)? (value* noun) (of (?= table))?")
def superlative_before(
    superlative: Words, count: Words, number: Words, noun: Words, owned: Words
) -> Words:
    """最贵的3个商品 is "3 most expensive products"."""
    if number:
        return phrase(noun[-1].kind, number, superlative, plural(noun)) + owned
    words = extreme(by_count(superlative[0]) if count else superlative[0], noun)
    is_measure = has(noun, "amount", "tally")
    if owned and (is_measure or superlative[0].english in _COUNTING):
        return phrase("condition", "with the", words) + owned
    if is_measure and (aggregate := AS_AGGREGATE.get(superlative[0].english)):
        words = phrase("amount", aggregate, noun)
    return phrase(noun[-1].kind, words) + owned


PASSES = (
    bound_first,
    negate_comparison,
    number_range,
    age_of_years,
    comparison_first,
    compare_with_number,
    compare_with_other,
    numbered_amount,
    equate,
    affix_first,
    containing,
    value_of_attribute,
    emptiness,
    commonest_first,
    has_superlative,
    superlative_after,
    superlative_before,
)
