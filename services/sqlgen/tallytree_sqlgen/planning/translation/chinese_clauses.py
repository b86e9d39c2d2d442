"""Puts each Chinese clause in English order: its head first, then what describes it."""

from collections.abc import Iterator
from itertools import groupby

from tallytree_sqlgen.planning.translation.words import NOUNS, Word, Words, has, phrase, rule

_SEPARATORS = ("and", "comma", "stop")
_STRUCTURE = ("of", "group", "ranking", "how_many", "order", "which", "edit", "cadence")
_OPENING = ("edit", "only", "how_many", "which")
# In the order in which they close a clause.
_CLOSING = ("group", "cadence", "period", "order", "drawing", "instead")
_HAVING = ("has", "without", "not", "is", "both")
_HEAD = (
    *NOUNS,
    "value",
    "ranking",
    "and",
    "or",
    "comma",
    "plain",
    "count",
    "aggregate",
    "summary",
    "portion",
    "graph",
)
_OF = Word("plain", "of")


@rule(
    "object_marker ((?: noun | value | of | number | period | condition | group | drawing | ranking | plain | graph | superlative)+) (edit | becomes)"
)
def verb_first(target: Words, verb: Words) -> Words:
    """把 X 删除 is "delete X", and 把 X 改成 Y "change X to Y"."""
    if has(verb, "edit"):
        return verb + target
    return phrase("edit", "change", _invert(target), "to")


@rule("(becomes)")
def instead_last(_becomes: Words) -> Words:
    return phrase("instead", "instead")


@rule("(?: has | verb | prep | from | is)+ which (noun) (?: and prep? which (?= noun))?")
def asked_noun_is_head(noun: Words) -> Words:
    """X 来自哪些国家 asks for X's countries."""
    return [Word("of"), *noun]


@rule("(table) (?= tally | amount)")
def owner_needs_particle(table: Words) -> Words:
    return [*table, Word("of")]


@rule("(noun) of (condition (?: (?: and | or) condition)*) (?= of | stop | comma | $)")
def owner_takes_condition(noun: Words, condition: Words) -> Words:
    return noun + condition


@rule("(without | not)? (?: has | is | verb | prep)+ (condition)")
def condition_needs_no_verb(no: Words, condition: Words) -> Words:
    return phrase("not", "not") * len(no) + condition


@rule("(prep | from) ((?: value | noun | or | and)+) (not | without)? (has | verb)")
def verb_before_place(prep: Words, place: Words, no: Words, verb: Words) -> Words:
    if prep[0].said == "由":
        prep = []
    return [*no, *verb, *prep, *place] if has(verb, "verb") else [*prep, *place, *no, *verb]


@rule("(prep | from | to) (value (?: (?: and | or) value)*) (?= tally | amount)")
def place_before_figure(prep: Words, values: Words) -> Words:
    return phrase("condition", prep, values)


@rule("(period | value) (verb) (?= of | or | and | stop | comma | $)")
def verb_before_adverb(adverb: Words, verb: Words) -> Words:
    return phrase("condition", verb, adverb)


@rule("(?: without | not) has* (verb) (?= of | stop | comma | $)")
def never(verb: Words) -> Words:
    return phrase("condition", "that never", verb)


@rule("not (?: has | verb)+ (?= noun | condition) | without (?: has | verb | prep)*")
def lacking() -> Words:
    return phrase("without", "without")


@rule("(not) is")
def bare_denial(no: Words) -> Words:
    return no


def order_clauses(words: Words) -> Words:
    ordered: Words = []
    waiting: Words = []
    for separator, clause in _clauses(words):
        if all(word.kind in _CLOSING for word in clause) and not has(separator, "stop"):
            # "对于每个国家，…" and "…，按年龄排序" belong to the clause beside them.
            (ordered if ordered else waiting).extend(clause)
        else:
            ordered += separator * bool(ordered) + _order(waiting + clause)
            waiting = []
    return ordered + _order(waiting)


def _clauses(words: Words) -> Iterator[tuple[Words, Words]]:
    """A conjunction starts a clause only between two parts that each have a structure."""
    runs = [list(run) for _, run in groupby(words, lambda word: word.kind in _SEPARATORS)]
    separator: Words = []
    clause: Words = []
    for number, run in enumerate(runs):
        following = runs[number + 1] if number + 1 < len(runs) else []
        stops = [word for word in run if word.kind == "stop"]
        if run[0].kind not in _SEPARATORS:
            clause += run
        elif not following or not clause:
            continue
        elif stops or _starts_clause(clause, run, following):
            yield separator, clause
            separator, clause = (stops or run)[:1], []
        else:
            clause += run[-1:]
    yield separator, clause


def _starts_clause(before: Words, separator: Words, after: Words) -> bool:
    if has(before[-1:], "condition", "value", "period") and has(after[:1], "condition", "value"):
        return False
    if all(word.kind in _CLOSING for word in before) and has(separator, "comma"):
        return True
    if has(after[:1], "group", "ranking", "cadence") and separator[0].english == ",":
        return True
    return has(after, *_STRUCTURE) and (has(separator, "comma") or has(before, *_STRUCTURE))


def _order(clause: Words) -> Words:
    # A period stays with its denial, and several stay with their own nouns.
    is_tied = has(clause, "without", "not") or sum(word.kind == "period" for word in clause) > 1
    moved = [kind for kind in _CLOSING if not (kind == "period" and is_tied)]
    closing = [word for kind in moved for word in clause if word.kind == kind]
    opening = [word for word in clause if word.kind in _OPENING]
    rest = [word for word in clause if word.kind not in moved]
    subject, predicate = _split_question(rest)
    predicate = [word for word in predicate if word.kind not in _OPENING]
    return opening + subject + _invert(predicate) + closing


def _split_question(words: Words) -> tuple[Words, Words]:
    """In 哪些客户有… and 有多少客户有…, the noun asked about is the head, wherever 的 comes."""
    is_asked = has(words[:1], "which") or (has(words[:1], "of") and has(words[1:2], "tally"))
    subject = _leading(words[1:], (*NOUNS, "value"))
    rest = words[1 + len(subject) :]
    verbs = _leading(rest, _HAVING) or _leading(rest, ("prep",))
    if not (is_asked and has(subject, *NOUNS)) or has(rest[len(verbs) :][:1], "of") and verbs:
        return [], words
    if not has(rest, "of"):
        return [], words
    return subject + (verbs or [_OF] * has(rest[:1], "of")), rest[len(verbs) :]


def _invert(words: Words) -> Words:
    """A 的 B 的 C is "C of B of A"."""
    runs = (list(run) for is_of, run in groupby(words, lambda w: w.kind == "of") if not is_of)
    segments = list(filter(None, map(_trim, runs)))
    for n in range(len(segments) - 2):
        # In 有 [红色] 的 车 的 人 the verb's object is the next segment.
        verbs = _leading(segments[n], ("has", "without"))
        has_object = has(segments[n][len(verbs) :][:1], *NOUNS)
        is_chain = has(segments[n + 1], "table") and has(segments[n + 2], *NOUNS)
        if verbs and is_chain and not has_object and has(segments[n + 2], "table", "attribute"):
            if has(segments[n + 2], "table") or has(verbs, "without"):
                segments[n : n + 2] = [segments[n][len(verbs) :], verbs + segments[n + 1]]
    if not segments:
        return []
    described, predicate = _split_head(segments.pop())
    for segment in filter(None, reversed(segments)):
        first, rest = _split_head(segment)
        joint = "of" if has(first, *NOUNS) else "for" if has(first[:1], "value") else ""
        described += [Word("plain", joint), *first, *rest]
    return described + predicate


def _split_head(segment: Words) -> tuple[Words, Words]:
    """The nouns that a segment is about, and what it says of them."""
    conditions = _leading(segment, ("condition", "period", "and", "or", "not"))
    conditions = conditions if has(conditions, "condition", "period") else []
    rest = segment[len(conditions) :]
    head = _leading(rest, _HEAD)
    return (head + conditions, rest[len(head) :]) if head else ([], segment)


def _leading(words: Words, kinds: tuple[str, ...]) -> Words:
    return words[: next((n for n, w in enumerate(words) if w.kind not in kinds), len(words))]


def _trim(segment: Words) -> Words:
    """Drops what links to nothing, as 拥有 does in 客户拥有的账户."""
    idle = ("has", "is", "prep", "and", "comma", "grouping", "object_marker")
    segment = segment[: len(segment) - len(_leading(segment[::-1], idle))]
    return segment[len(_leading(segment, ("is", "and", "comma"))) :]


CLAUSE_PASSES = (
    verb_first,
    instead_last,
    asked_noun_is_head,
    owner_needs_particle,
    condition_needs_no_verb,
    owner_takes_condition,
    verb_before_place,
    place_before_figure,
    verb_before_adverb,
    never,
    lacking,
    bare_denial,
    order_clauses,
)
