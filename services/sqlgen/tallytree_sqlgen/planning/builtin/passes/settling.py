"""Settles the nouns that are left: each is measured, grouped by, listed, or only context."""

from dataclasses import replace

from tallytree_sqlgen.planning.builtin.hints import ASK_ONE_AT_A_TIME
from tallytree_sqlgen.planning.builtin.mentions import COLUMNS, LISTING, NOUNS, Mention, Misfit
from tallytree_sqlgen.planning.builtin.phrase import Phrase

_CONNECTIVES = ("and", "comma", "is", "preposition", "stop", "verb", "condition")


def take_dates_asked_for(phrase: Phrase) -> None:
    """ "When" asks for a date, or only joins two clauses."""
    for word in phrase.each("when"):
        if phrase.earlier(word, *NOUNS, until=("stop", "and")) or any(
            "date" in m.target.words or m.kind == "time" for m in phrase.each(*COLUMNS)
        ):
            phrase.take(word)
        else:
            phrase.change(word, kind="grain", meaning="day")


def require_every_role(phrase: Phrase) -> None:
    for word in phrase.mentions:
        if not word.is_noun and word.kind not in (*_CONNECTIVES, "grain", "rows"):
            raise Misfit(word=word)


def require_one_question(phrase: Phrase) -> None:
    """Refuse to merge what is really two questions, each with its own groups or conditions."""
    nouns = list(phrase.each(*NOUNS, "grain", "condition"))
    if not nouns or nouns[0].marker or "chart" in phrase.query.cues:
        return
    for joint in phrase.each(*LISTING):
        opening = phrase.after(joint, *NOUNS, past=("condition", *LISTING))
        left, right = (
            _question([m for m in nouns if (m.start < joint.start) == side])
            for side in (True, False)
        )
        is_apart = all(a and b and a.isdisjoint(b) for a, b in zip(left, right, strict=True))
        if opening and _is_counted(opening) and is_apart:
            raise Misfit(ASK_ONE_AT_A_TIME, is_final=True)


def _question(nouns: list[Mention]) -> tuple[set[object], set[object]]:
    """What some words measure, and what they split or limit it by."""
    groups: set[object] = {(noun.target.place, noun.grain) for noun in nouns if noun.marker}
    conditions = {noun.text for noun in nouns if noun.kind == "condition"}
    return {noun.target.place for noun in nouns if _is_counted(noun)}, groups | conditions


def _is_counted(noun: Mention) -> bool:
    return noun.is_measure or (
        noun.kind == "table" and noun.plural and not noun.marker and not noun.is_owner
    )


def count_listed_tables(phrase: Phrase) -> None:
    """ "Revenue and orders" counts the orders. "Customers and their revenue" lists them."""
    for table in filter(_is_free, phrase.each("table")):
        joint = phrase.before(table, *LISTING)
        other = joint and phrase.before(joint, *NOUNS, past=LISTING)
        if not joint or not other or other.marker:
            continue
        is_plain_pair = (
            joint.start + 1 == table.start
            and _is_free(other)
            and not phrase.earlier(other, "table")
        )
        if other.is_measure or other.kind == "amount":
            phrase.change(table, function="count")
        elif is_plain_pair and not phrase.first(*COLUMNS) and "list" not in phrase.query.cues:
            phrase.change(table, function="count")
            phrase.change(other, function="count")
    groups = [noun for noun in phrase.each(*NOUNS, "grain") if noun.marker]
    grouped = {noun.table for noun in groups if noun.kind == "table"}
    for table in filter(_is_free, phrase.each("table") if groups else ()):
        # "Orders and revenue by city".
        joint = phrase.after(table, *LISTING)
        other = joint and phrase.after(joint, "table", "metric", "amount", past=LISTING)
        if (
            other
            and not other.marker
            and table.start < groups[0].start
            and table.table not in grouped
        ):
            phrase.change(table, function="count")
            if _is_free(other) and other.start < groups[0].start and other.table not in grouped:
                phrase.change(other, function="count")


def _is_free(noun: Mention) -> bool:
    return (
        noun.kind == "table" and noun.plural and not (noun.marker or noun.function or noun.is_owner)
    )


def settle_nouns(phrase: Phrase) -> None:
    query = phrase.query
    query.conditions = [mention.meaning for mention in phrase.each("condition")]
    if query.share_verb is not None:
        query.claimed = [m.meaning for m in phrase.each("condition") if m.start > query.share_verb]
    nouns = list(phrase.each(*NOUNS, "grain", "rows"))
    query.measures += _once([noun for noun in nouns if noun.is_measure])
    rest = _once([noun for noun in nouns if not noun.is_measure])
    query.columns = [noun for noun in rest if noun.kind != "table" or _is_shown(phrase, noun, rest)]
    query.context += [noun for noun in rest if noun not in query.columns]


def _once(nouns: list[Mention]) -> list[Mention]:
    """A thing that is named twice is one thing, grouped by if either mention says so."""
    kept: dict[object, Mention] = {}
    for noun in nouns:
        key = (noun.target.place, noun.function, noun.outer, noun.grain, noun.divisor)
        first = kept.setdefault(key, noun)
        if noun.marker and not first.marker:
            kept[key] = replace(first, marker=noun.marker, is_owner=noun.is_owner)
    return list(kept.values())


def _is_shown(phrase: Phrase, table: Mention, nouns: list[Mention]) -> bool:
    """A table is shown, by its rows' names, if it is grouped by, listed, or what is asked about."""
    ranking = phrase.query.ranking
    if table.marker or (ranking and ranking.subject and ranking.subject.start == table.start):
        return True
    if table.is_owner:
        return False
    place = next(m for m in phrase.mentions if m.start == table.start)
    is_bare_role = (
        table.target.via and phrase.before(place, "and") and not phrase.after(place, "condition")
    )
    if is_bare_role or _is_listed(phrase, place):
        return True
    is_first = all(
        m.marker and m.kind != "table" for m in phrase.earlier(place, *NOUNS, "grain", "rows")
    )
    # "For shops in Oslo, show…" only sets the scene.
    return is_first and not (
        phrase.before(place, "preposition", past=("condition",))
        and len(nouns) + len(phrase.query.measures) > 1
    )


def _is_listed(phrase: Phrase, noun: Mention) -> bool:
    left, right = phrase.before(noun, *LISTING), phrase.after(noun, "and")
    is_clause = phrase.before(noun, "preposition", "verb", "condition")
    return bool(
        (left and phrase.before(left, *NOUNS, "rows", past=LISTING))
        or (right and not is_clause and phrase.after(right, *NOUNS, "rows"))
    )
