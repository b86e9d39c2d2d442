"""Puts each Chinese clause in English order: its head first, then what describes it."""

from collections.abc import Iterator
from itertools import groupby

from tallytree_sqlgen.planning.translation.words import NOUNS, Word, Words, has, phrase, rule

_SEPARATORS = ("and", "comma", "stop")
_STRUCTURE = ("of", "group", "ranking", "how_many", "order", "which", "edit", "cadence")
_OPENING = ("edit", "only", "how_many", "which")
# In the order in which they close a clause.
_CLOSING = ("group", "cadence", "period", "order", "drawing", "instead")
_LINKS = ("has", "verb", "prep", "from", "to", "not", "without", "is", "contains", "by")


@rule(
    "object_marker ((?: noun | value | of | number | period | condition | group | drawing | ranking)+) (edit | becomes)"
)
def verb_first(target: Words, verb: Words) -> Words:
    """把 X 删除 is "delete X", and 把 X 改成 Y "change X to Y"."""
    if has(verb, "edit"):
        return verb + target
    return phrase("edit", "change", _invert(target), "to")


@rule("(becomes)")
def instead_last(_becomes: Words) -> Words:
    return phrase("instead", "instead")


@rule("(?: has | verb | prep | from | is)+ (which) (?= noun)")
def asked_noun_is_head(_which: Words) -> Words:
    """X 来自哪些国家 asks for X's countries."""
    return [Word("of")]


@rule("(noun) of (condition (?: (?: and | or) condition)*) (?= of | stop | comma | $)")
def owner_takes_condition(noun: Words, condition: Words) -> Words:
    return noun + condition


@rule("(?: has | is | verb | prep) (condition)")
def condition_needs_no_verb(condition: Words) -> Words:
    return condition


@rule("(prep | from) ((?: value | noun | or | and)+) (not | without)? (has | verb)")
def verb_before_place(prep: Words, place: Words, no: Words, verb: Words) -> Words:
    return [*no, *verb, *prep, *place] if has(verb, "verb") else [*prep, *place, *no, *verb]


@rule("(not)? (period) (verb)")
def verb_before_period(no: Words, period: Words, verb: Words) -> Words:
    return phrase("condition", no, verb, period)


@rule("not (?: has | verb)+ (?= noun | condition) | without (?: has | verb)*")
def lacking() -> Words:
    return phrase("without", "without")


def order_clauses(words: Words) -> Words:
    ordered: Words = []
    for separator, clause in _clauses(words):
        ordered += separator + _order(clause)
    return ordered


def _clauses(words: Words) -> Iterator[tuple[Words, Words]]:
    """A conjunction starts a clause only between two parts that each have a structure."""
    runs = [list(run) for _, run in groupby(words, lambda word: word.kind in _SEPARATORS)]
    separator: Words = []
    clause: Words = []
    for number, run in enumerate(runs):
        following = runs[number + 1] if number + 1 < len(runs) else []
        if run[0].kind not in _SEPARATORS:
            clause += run
        elif not following or not clause:
            continue
        elif has(run, "stop") or _starts_clause(clause, run, following):
            yield separator, clause
            separator, clause = run[:1], []
        else:
            clause += run[-1:]
    yield separator, clause


def _starts_clause(before: Words, separator: Words, after: Words) -> bool:
    if has(before[-1:], "condition", "value", "period") and not has(separator, "comma"):
        return False
    is_listed = has(separator, "comma") or separator[0].english == ","
    if has(after[:1], "group", "ranking", "cadence") and is_listed:
        return True
    return has(after, *_STRUCTURE) and (has(separator, "comma") or has(before, *_STRUCTURE))


def _order(clause: Words) -> Words:
    opening = [word for word in clause if word.kind in _OPENING]
    # A period stays with its verb or its denial.
    is_tied = has(clause, "without", "not") or sum(word.kind == "period" for word in clause) > 1
    moved = [kind for kind in _CLOSING if not (kind == "period" and is_tied)]
    closing = [word for kind in moved for word in clause if word.kind == kind]
    rest = [word for word in clause if word.kind not in (*_OPENING, *moved)]
    return opening + _invert(rest) + closing


def _invert(words: Words) -> Words:
    """A 的 B 的 C is "C of B of A"."""
    segments = [list(run) for is_of, run in groupby(words, lambda w: w.kind == "of") if not is_of]
    segments = [trimmed for segment in segments if (trimmed := _trim(segment))]
    for number in range(len(segments) - 2):
        # In 有 [红色] 的 车 的 人 the verb's object is the next segment.
        verbs = _leading(segments[number], _LINKS)
        if verbs and not has(segments[number], *NOUNS) and has(verbs, "has", "without"):
            segments[number : number + 2] = [
                segments[number][len(verbs) :],
                verbs + segments[number + 1],
            ]
    if not segments:
        return []
    head, predicate = _split_head(segments.pop())
    described = list(head)
    for segment in filter(None, reversed(segments)):
        first, rest = _split_head(segment)
        joint = "of" if has(first, *NOUNS) else "in" if has(first, "value") else ""
        described += [Word("plain", joint), *first, *rest]
    return described + predicate


def _split_head(segment: Words) -> tuple[Words, Words]:
    """The nouns that a segment is about, and what it says of them."""
    conditions = _leading(segment, ("condition", "period", "and", "or", "not"))
    rest = segment[len(conditions) :]
    head = _leading(rest, (*NOUNS, "value", "ranking", "and", "or", "comma", "plain", "count"))
    if not head:
        return [], segment
    return head + conditions, rest[len(head) :]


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
    condition_needs_no_verb,
    owner_takes_condition,
    verb_before_period,
    verb_before_place,
    lacking,
    order_clauses,
)
