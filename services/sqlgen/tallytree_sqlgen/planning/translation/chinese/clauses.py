"""Puts each clause in English order: its head first, then what describes it."""

from collections.abc import Iterator
from itertools import groupby

from tallytree_sqlgen.planning.translation.words import COLUMNS, NOUNS, Word, Words, has, phrase

_SEPARATORS = ("and", "comma", "stop")
_STRUCTURE = ("of", "group", "ranking", "how_many", "order", "which", "edit", "cadence")
_OPENING = ("edit", "only", "how_many", "which")
# In the order in which they close a clause.
_CLOSING = ("scope", "group", "cadence", "period", "order", "drawing", "instead")
_HAVING = ("has", "without", "not", "is", "both")
_HEAD = (
    *NOUNS,
    *("value", "ranking", "plain", "count", "aggregate", "summary", "portion", "graph"),
    *("and", "or", "comma"),
)


def order(words: Words) -> Words:
    ordered: Words = []
    waiting: Words = []
    clauses = list(_clauses(words))
    for number, (separator, clause) in enumerate(clauses):
        continues = any(has(later, "comma") for later, _ in clauses[number + 1 : number + 2])
        if continues and has(clause[:1], "prep") and has(clause, *NOUNS):
            # 在…中， says where the next clause looks.
            waiting += phrase("scope", "among", _order(clause[1:]))
        elif all(word.kind in _CLOSING for word in clause) and not has(separator, "stop"):
            (ordered or waiting).extend(clause)
        else:
            ordered += separator * bool(ordered) + _order(waiting + clause)
            waiting = []
    return ordered + _order(waiting)


def _clauses(words: Words) -> Iterator[tuple[Words, Words]]:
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
    """Whether a conjunction stands between two parts that each have a structure of their own."""
    is_comma = has(separator, "comma")
    if has(before[-1:], "condition", "value", "period") and has(after[:1], "condition", "value"):
        return False
    if is_comma and (has(before[:1], "prep") or all(word.kind in _CLOSING for word in before)):
        return True
    if has(after[:1], "group", "ranking", "cadence") and separator[0].english == ",":
        return True
    is_owned = has(after[:1], "of") or (has(after[:1], "table") and has(after[1:2], "of"))
    if ((is_owned or has(after[:1], "group")) and has(before[-1:], *COLUMNS)) or has(
        before[-1:], "count"
    ):
        return True
    return has(after, *_STRUCTURE) and (is_comma or has(before, *_STRUCTURE))


def _order(clause: Words) -> Words:
    # A period stays with its denial, and several stay with their own nouns.
    is_tied = has(clause, "without", "not") or sum(word.kind == "period" for word in clause) > 1
    moved = [kind for kind in _CLOSING if not (kind == "period" and is_tied)]
    closing = [word for kind in moved for word in clause if word.kind == kind]
    opening = [word for word in clause if word.kind in _OPENING]
    subject, predicate = _split_question([word for word in clause if word.kind not in moved])
    predicate = [word for word in predicate if word.kind not in _OPENING]
    return opening + subject + invert(predicate) + closing


def _split_question(words: Words) -> tuple[Words, Words]:
    """In 哪些客户有… and 有多少客户有…, the noun asked about is the head, wherever 的 comes."""
    is_asked = has(words[:1], "which") or (has(words[:1], "of") and has(words[1:2], "tally"))
    subject = _leading(words[1:], (*NOUNS, "value"))
    rest = words[1 + len(subject) :]
    verbs = _leading(rest, _HAVING) or _leading(rest, ("prep",))
    rest = rest[len(verbs) :]
    if not (is_asked and has(subject, *NOUNS) and has(rest, "of")) or (
        verbs and rest[0].kind == "of"
    ):
        return [], words
    return subject + (verbs or phrase("plain", "of" if rest[0].kind == "of" else "with")), rest


def invert(words: Words) -> Words:
    """A 的 B 的 C is "C of B of A"."""
    runs = (list(run) for is_of, run in groupby(words, lambda w: w.kind == "of") if not is_of)
    segments = _carry_verbs(list(filter(None, map(_trim, runs))))
    if not segments:
        return []
    described, predicate = _split_head(segments.pop())
    for segment in filter(None, reversed(segments)):
        first, rest = _split_head(segment)
        joint = "of" if has(first, *NOUNS) else "for" if has(first[:1], "value") else ""
        described += [Word("plain", joint), *first, *rest]
    return described + predicate


def _carry_verbs(segments: list[Words]) -> list[Words]:
    """In 有 [红色] 的 车 的 人, the verb's object is the next segment."""
    for n in range(len(segments) - 2):
        verbs = _leading(segments[n], ("has", "without"))
        rest = segments[n][len(verbs) :]
        owners = ("table", "attribute") if has(verbs, "without") else ("table",)
        is_chain = has(segments[n + 1], "table") and has(segments[n + 2], *owners)
        if verbs and is_chain and not has(rest[:1], *NOUNS):
            segments[n : n + 2] = [rest, verbs + segments[n + 1]]
    return segments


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
