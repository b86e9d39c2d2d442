"""Russian is nearly in English order. These passes supply what its endings say."""

import re

from tallytree_sqlgen.planning.translation.phrases import (
    by_count,
    commonest_first,
    drop_gloss,
    drop_nationals,
    extreme,
    from_most_to_least,
    listed_aggregates,
    negate_comparison,
    people_of_table,
    plural,
    singular,
)
from tallytree_sqlgen.planning.translation.words import Word, Words, has, phrase, rule

_ADJECTIVE = re.compile("(?:ый|ая|ое|ые|ых|ым|ыми|ого|ому|ую|[кн]ой|[кн]их|к(?:ий|ие)|шн..)$")
_PLURAL = re.compile("(?:[ыи]|ов|ев|ей|ам|ям|ах|ях)$")
_BOUNDS = {"more than": "at least", "less than": "at most"}
_WITH = Word("with", "with")
_OF = Word("owner", "of")


@rule("(term) (?= noun)")
def adjective_as_value(term: Words) -> Words | None:
    return [term[0].as_kind("value")] if _ADJECTIVE.search(term[0].said) else None


@rule("(edit) ((?: noun | value | plain | graph | number | top | period)*) (prep)")
def change_to(edit: Words, target: Words, prep: Words) -> Words | None:
    is_change = edit[0].english == "change" and prep[0].said == "на"
    return [*edit, *target, Word("plain", "to")] if is_change else None


@rule("(comparison) (?: comma? than | (?: prep | owner | with) (?= number))")
def drop_than(comparison: Words) -> Words:
    return comparison


@rule("(number) (noun)? (?: and | or) (comparison) (?! number | aggregate)")
def bound_first(number: Words, noun: Words, comparison: Words) -> Words | None:
    """Два и более is "at least 2"."""
    bound = _BOUNDS.get(comparison[0].english)
    return phrase("comparison", bound) + number + noun if bound else None


@rule("(most) (degree | superlative)")
def superlative_of(most: Words, degree: Words) -> Words:
    if most[0].english == "most":
        return [degree[0].as_kind("superlative")]
    return phrase("superlative", "least", degree[0].english.removeprefix("most "))


@rule("(?: from | with) (number) (?: to | by) (number)")
def number_range(low: Words, high: Words) -> Words:
    return phrase("comparison", "between", low, "and") + high


@rule("(from | to) (number)")
def open_range(bound: Words, number: Words) -> Words | None:
    names = {"от": "at least", "до": "at most"}
    name = names.get(bound[0].said.lower())
    return phrase("comparison", name) + number if name else None


@rule("(noun)? (comparison)? (number) years_old")
def age_in_years(noun: Words, comparison: Words, number: Words) -> Words:
    is_said = has(noun, "amount") or any("er than" in word.english for word in comparison)
    return noun + ([] if is_said else [Word("amount", "age")]) + comparison + number


@rule("(unit | years_old)")
def unit_as_noun(unit: Words) -> Words:
    return phrase("time", unit[0].english or "year")


@rule("(noun) (comparison? number | prep) (noun)")
def drop_repeated_unit(noun: Words, middle: Words, unit: Words) -> Words | None:
    """A quantity and its unit may be the same column: мощностью более 100 лошадиных сил."""
    if noun[0].english != unit[0].english:
        return None
    return noun if has(middle, "prep") else noun + middle


@rule("(superlative) (count)? (aggregate? distinct? noun)")
def superlative_noun(superlative: Words, count: Words, noun: Words) -> Words:
    if count and not has(noun, "amount"):
        return phrase("extreme", by_count(superlative[0]), plural(noun))
    words = extreme(superlative[0], noun)
    is_measured = superlative[0].english in ("most", "fewest") or has(noun, "amount")
    return phrase("extreme" if is_measured else noun[-1].kind, words)


@rule("(aggregate? noun) that? is? (superlative) (?= stop | comma | and | $)")
def superlative_after(noun: Words, superlative: Words) -> Words | None:
    """Цена которого самая низкая is "with the lowest price"."""
    return phrase("with", "with", extreme(superlative[0], noun)) if has(noun, "amount") else None


@rule("(aggregate)? (count | how_many) (?: is | has | verb)* (distinct? value* noun)")
def counted_noun(aggregate: Words, count: Words, noun: Words) -> Words:
    if has(noun[-1:], "amount"):
        return phrase("amount", aggregate, count if has(count, "how_many") else "", noun)
    kept = [word for word in aggregate if word.english != "total"]
    return phrase("tally", kept, count, plural(noun))


@rule("(tally | amount) (prep) (table)")
def per_row(figure: Words, prep: Words, table: Words) -> Words | None:
    is_ratio = prep[0].said == "на" and not table[0].said.endswith(("е", "и", "ы", "ах", "ях"))
    return figure + phrase("group", "per", singular(table)) if is_ratio else None


@rule("(number | distinct) (table | attribute | term)")
def numbered_noun(number: Words, noun: Words) -> Words:
    return number + (singular(noun) if number[0].english == "1" else plural(noun))


@rule("(amount) (table)")
def owned_total(amount: Words, table: Words) -> Words | None:
    """ "Total of orders" would count them."""
    is_vague = amount[0].english in ("total", "amount")
    return phrase("amount", singular(table), amount) if is_vague else None


@rule("(comparison) (unit)")
def one_unit(comparison: Words, unit: Words) -> Words:
    """Больше часа is "more than 1 hour"."""
    return [*comparison, Word("number", "1"), *unit]


@rule("(?: (which) from?)? (table)")
def number_of_table(which: Words, table: Words) -> Words:
    """Какой клиент asks for one, and какие клиенты for several."""
    is_plural = (
        which[0].said.endswith(("ие", "их", "ими")) if which else _PLURAL.search(table[0].said)
    )
    return which + (plural(table) if is_plural else singular(table))


@rule(
    "(noun | portion | extreme)"
    "(?= (?: aggregate | distinct | value | superlative)* (?! tally) noun)"
)
def genitive(noun: Words) -> Words:
    """A noun after a noun is its owner."""
    is_adjective = _ADJECTIVE.search(noun[0].said) and not has(noun, "table")
    return noun if is_adjective else [*noun, _OF]


@rule("sort? by (aggregate? noun+) comma? (?: by | prep | sort)? (direction)")
def key_then_direction(key: Words, direction: Words) -> Words:
    return phrase("order", "sorted by", genitive(key), direction)


@rule("sort? (?: by | prep)? (direction) (?: by | prep)? (aggregate? noun+)")
def direction_then_key(direction: Words, key: Words) -> Words:
    """По убыванию цены is "sorted by price descending"."""
    return phrase("order", "sorted by", genitive(key), direction)


@rule("sort? (?: by | prep)? (direction)")
def lone_direction(direction: Words) -> Words:
    return phrase("order", "sorted", direction)


@rule("sort ((?: noun | and | comma)*) (order | by)")
def sort_verb_last(nouns: Words, order: Words) -> Words:
    return nouns + (order if has(order, "order") else phrase("order", "sorted by"))


@rule("(?: prep | by | with | owner | from)? (each) from? (noun)? (noun)?")
def each_noun(each: Words, noun: Words, following: Words) -> Words:
    if following and not following[0].follows_gap and not has(following, "tally"):
        return phrase("group", each) + singular(noun) + following
    return phrase("group", each, singular(noun)) + following


@rule("(?: prep | by | with)? (chart)")
def chart_phrase(chart: Words) -> Words:
    return phrase("drawing", "as a", chart)


@rule(
    "comma ((?: prep | by)? aggregate? noun+) that"
    "(?= is | has | comparison | contains | not | value)"
)
def whose(nouns: Words) -> Words:
    """Цена которых выше is "with price above"."""
    return [_WITH, *(word for word in nouns if word.kind not in ("prep", "by"))]


@rule(
    "comma (?= that | with | owner | and | or | by | group | prep | from | to | has | verb"
    "| without | not | order | contains)"
)
def drop_clause_comma() -> Words:
    """Russian sets off every clause by commas, which in English would start another request."""
    return []


@rule(
    "(?: with | owner | prep)? that? (?: without | not (?: has | is) (?= noun)"
    "| not (?: has | is | verb | prep)* (?= without)) (?: has | without)?"
)
def lacking() -> Words:
    return phrase("without", "without")


@rule(
    "(?: prep | with | owner | from | to) that (?: has | is)?"
    "| that (?: has | (?= amount | attribute))"
)
def relative_clause() -> Words:
    return [_WITH]


@rule(
    "(noun) is? (?= extreme | comparison number noun)"
    "| (table) (?= (?: amount | attribute | time) (?: comparison | number))"
)
def implied_with(*noun: Words) -> Words | None:
    """Russian says "has" with no verb, and "with" by an ending."""
    (word,) = noun[0] or noun[1]
    return None if word.kind == "amount" else [word, _WITH]


@rule("(verb | has | with | prep) (and | or)")
def paired_conjunction(verb: Words, conjunction: Words) -> Words:
    """И X, и Y is "both X and Y"."""
    return verb + phrase("plain", "both" if has(conjunction, "and") else "")


@rule(
    "(?: has | with | prep | from | is | that)+ (?= stop | group | $)"
    "| is (?= prep | period | verb) | (?<= which) (?: from | has | owner)"
)
def drop_idle_link() -> Words:
    return []


@rule("(theme) by? (aggregate? (?: table | amount | term | tally))")
def theme_last(theme: Words, subject: Words) -> Words:
    return plural(subject) + theme if has(subject, "table") else subject + theme


PASSES = (
    drop_gloss,
    drop_nationals,
    adjective_as_value,
    people_of_table,
    change_to,
    drop_than,
    bound_first,
    negate_comparison,
    superlative_of,
    from_most_to_least,
    listed_aggregates,
    number_range,
    open_range,
    age_in_years,
    one_unit,
    unit_as_noun,
    owned_total,
    drop_repeated_unit,
    number_of_table,
    commonest_first,
    superlative_noun,
    superlative_after,
    counted_noun,
    per_row,
    numbered_noun,
    key_then_direction,
    direction_then_key,
    lone_direction,
    sort_verb_last,
    each_noun,
    chart_phrase,
    whose,
    drop_clause_comma,
    lacking,
    relative_clause,
    implied_with,
    paired_conjunction,
    drop_idle_link,
    theme_last,
    genitive,
)
