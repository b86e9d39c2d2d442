"""Rankings, sort orders, groups, shares and charts."""

from dataclasses import replace

from tallytree_sqlgen.planning.translation.phrases import plural, singular
from tallytree_sqlgen.planning.translation.words import Word, Words, phrase, rule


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
    "by (?: table of)? ((?: noun | and | count)*?) of? (?: by | prep)?"
    "(?: (direction) (?: of? sort)* | sort+ (direction)?)"
    "| (noun)? sort? (direction) sort*"
)
def sort_phrase(keys: Words, direction: Words, late: Words, key: Words, alone: Words) -> Words:
    opening = "sorted by" if keys or key else "sorted"
    return phrase("order", opening, keys, key, direction, late, alone)


@rule(
    "(?: prep | by | from)? (each | by) (noun"
    "(?: (?: and | each)+ (?: attribute | time) (?= of | has | and | grouping | tally | amount))*)"
    "grouping*"
)
def group_phrase(each: Words, nouns: Words) -> Words:
    """各省份 and 按省份 are "by province"."""
    named = [replace(w, english=w.english.removeprefix("different ")) for w in nouns]
    return phrase("group", each, *(singular([word]) for word in named if word.kind != "each"))


@rule("((?: value | noun)+) occupies (noun) of? (portion)")
def share_of_whole(part: Words, whole: Words, share: Words) -> Words:
    """X 占 Y 的比例 is X's share of Y."""
    return phrase("amount", share, "of", whole, "from", part)


@rule("(value* noun | value) (portion)")
def portion_first(noun: Words, portion: Words) -> Words:
    *values, last = plural(noun)
    return phrase("amount", portion, "of", values, last.english.removeprefix("number of "))


@rule("(?: prep | by | has | verb)? (chart)")
def chart_phrase(chart: Words) -> Words:
    return phrase("drawing", "as a", chart)


PASSES = (
    top_by,
    numbered_noun,
    direction_last,
    sort_phrase,
    group_phrase,
    share_of_whole,
    portion_first,
    chart_phrase,
)
