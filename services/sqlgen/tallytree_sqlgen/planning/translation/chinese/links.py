"""Verbs, prepositions and denials, which tie phrases together."""

from tallytree_sqlgen.planning.translation.chinese.clauses import invert
from tallytree_sqlgen.planning.translation.words import Word, Words, has, phrase, rule


@rule(
    "object_marker ((?: noun | value | of | number | period | condition | group | drawing"
    "| ranking | plain | graph | superlative)+) (edit | becomes)"
)
def verb_first(target: Words, verb: Words) -> Words:
    """把 X 删除 is "delete X", and 把 X 改成 Y "change X to Y"."""
    return verb + target if has(verb, "edit") else phrase("edit", "change", invert(target), "to")


@rule("becomes")
def instead_last() -> Words:
    return phrase("instead", "instead")


@rule("(?: has | verb | prep | from | is)+ which (noun) (?: (and) prep? which (?= noun))?")
def asked_noun_is_head(noun: Words, conjunction: Words) -> Words:
    """X 来自哪些国家 asks for X's countries."""
    return [Word("of"), *noun, *conjunction]


@rule("both has (noun) and? has (noun)")
def both_of(first: Words, second: Words) -> Words:
    return phrase("condition", "with both", first, "and", second)


@rule("both (?= noun | of | end | $)")
def drop_also() -> Words:
    """同时 with nothing to pair is only "also"."""
    return []


@rule("(table) (?= tally | amount | attribute)")
def owner_needs_particle(table: Words) -> Words:
    return [*table, Word("of")]


@rule("(without | not)? (?: has | is | verb | prep)+ (condition)")
def condition_needs_no_verb(no: Words, condition: Words) -> Words:
    return phrase("not", "not") * len(no) + condition


@rule("(noun) of (condition (?: (?: and | or) condition)*) (?= of | end | $)")
def owner_takes_condition(noun: Words, condition: Words) -> Words:
    return noun + condition


@rule("(prep | from | to) ((?: value | noun | or | and)+) (not | without)? (has | verb)")
def verb_before_place(prep: Words, place: Words, no: Words, verb: Words) -> Words:
    prep = [] if prep[0].said == "由" else prep
    return [*no, *verb, *prep, *place] if has(verb, "verb") else [*prep, *place, *no, *verb]


@rule("(prep | from | to) (value (?: (?: and | or) value)*) (?= tally | amount)")
def place_before_figure(prep: Words, values: Words) -> Words:
    return phrase("condition", prep, values)


@rule("(period | value) (verb) (?= of | or | and | end | $)")
def verb_before_adverb(adverb: Words, verb: Words) -> Words:
    return phrase("condition", verb, adverb)


@rule("(?: without | not) has* (verb) (?= of | end | $)")
def never(verb: Words) -> Words:
    return phrase("condition", "that never", verb)


@rule("not (?: has | verb)+ (?= noun | condition) | without (?: has | verb | prep)*")
def lacking() -> Words:
    return phrase("without", "without")


@rule("(not) is | prep (without)")
def bare_denial(no: Words, without: Words) -> Words:
    return no + without


PASSES = (
    verb_first,
    instead_last,
    asked_noun_is_head,
    both_of,
    drop_also,
    owner_needs_particle,
    condition_needs_no_verb,
    owner_takes_condition,
    verb_before_place,
    place_before_figure,
    verb_before_adverb,
    never,
    lacking,
    bare_denial,
)
