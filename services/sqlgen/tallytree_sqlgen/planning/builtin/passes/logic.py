"""Negates and combines conditions, and moves them to the query."""

from itertools import pairwise

from tallytree_sqlgen.planning.builtin.hints import ASK_ONE_AT_A_TIME
from tallytree_sqlgen.planning.builtin.mentions import COLUMNS, NOUNS, Mention, Misfit
from tallytree_sqlgen.planning.builtin.phrase import Phrase
from tallytree_sqlgen.planning.builtin.query import Blank, Bounds, Combined, Related, Values

_LINKS = ("is", "preposition", "verb", "group:by")
_CLAUSE_ENDS = ("stop", "comma", "and", "or", "group:each", "group:split", "not", "sort")


def take_negations(phrase: Phrase) -> None:
    for word in phrase.each("not", "without"):
        thing = phrase.after(word, "condition", "table", *COLUMNS, "superlative", past=_LINKS)
        if thing is None:
            raise Misfit(word=word)
        if thing.kind == "condition":
            phrase.settle(thing, Combined("not", (thing.meaning,)), word)
        elif thing.kind == "table" and not thing.function and phrase.earlier(word, *NOUNS):
            _deny_related(phrase, word, thing)
        elif (
            thing.kind in COLUMNS
            and not thing.function
            and phrase.before(thing, "preposition:having")
        ):
            phrase.settle(thing, Blank(thing), word)
        else:
            raise Misfit(word=word)


def _deny_related(phrase: Phrase, word: Mention, table: Mention) -> None:
    """ "With no orders in March": what follows the table is part of what is denied."""
    subjects = {noun.table for noun in phrase.earlier(word, *NOUNS)}
    following = phrase.later(table, "condition", "table", until=(*_CLAUSE_ENDS, "group"))
    inner = [m for m in following if m.kind == "condition" and m.table not in subjects]
    tables = [m for m in following if m.kind == "table" and not m.function]
    related = Related(table, tuple(m.meaning for m in inner))
    phrase.settle(table, Combined("not", (related,)), word, *inner, *tables)


def take_alternatives(phrase: Phrase) -> None:
    for word in phrase.each("or"):
        left = phrase.before(word, "condition", past=("table", "comma", *_LINKS))
        right = phrase.after(word, "condition", past=("table", *_LINKS))
        if not left or not right:
            raise Misfit(word=word)
        parts = (left.meaning, right.meaning)
        if _is_negated(left) and not _is_negated(right):
            raise Misfit(
                'I can\'t tell how far "not" reaches beside "or". Ask for each part apart.'
            )
        phrase.settle(left, Combined("or", parts), word, right)


def _is_negated(mention: Mention) -> bool:
    return isinstance(mention.meaning, Combined) and mention.meaning.how == "not"


def take_both(phrase: Phrase) -> None:
    """Two conditions that no one row can meet are met by two rows, or are two questions."""
    conditions = list(phrase.each("condition"))
    for left, right in pairwise(conditions):
        if left not in phrase.mentions or not any(
            m.kind == "and" for m in phrase.between(left, right)
        ):
            continue
        both = next(iter(phrase.earlier(left, "both", until=("condition", "stop"))), None)
        is_apart = any(
            (m.is_noun and m.table != right.table) or m.kind == "metric"
            for m in phrase.between(left, right)
        )
        if is_apart and not both and left.same_as(right) and not phrase.earlier(left, *NOUNS):
            raise Misfit(ASK_ONE_AT_A_TIME, is_final=True)
        if both or (left.same_as(right) and _exclude_each_other(left.meaning, right.meaning)):
            phrase.settle(left, Combined("both", (left.meaning, right.meaning)), right, both)
    for word in phrase.each("both"):
        first = phrase.after(word, "table", *COLUMNS)
        if first is None:
            raise Misfit(word=word)
        second = phrase.after(first, "table", past=("and",))
        if first.kind == "table" and second and phrase.earlier(word, *NOUNS):
            for table in (first, second):
                phrase.settle(table, Related(table))
        phrase.take(word)


def _exclude_each_other(left: object, right: object) -> bool:
    if isinstance(left, Values) and isinstance(right, Values):
        return left.noun.way == right.noun.way
    if not (isinstance(left, Bounds) and isinstance(right, Bounds)):
        return False
    limits = [(sign, n) for sign, n in (*left.bounds, *right.bounds) if not isinstance(n, Mention)]
    lows = [n for sign, n in limits if sign in (">", ">=", "=")]
    highs = [n for sign, n in limits if sign in ("<", "<=", "=")]
    return bool(lows and highs) and max(lows) > min(highs)


def take_drops(phrase: Phrase) -> None:
    """ "Drop the March filter" and "all time" take something off the page."""
    word = phrase.first("drop")
    settings = list(phrase.each("setting"))
    if not word and settings and all(setting.meaning == "filter" for setting in settings):
        phrase.take(*settings)  # "Filter to March".
    elif word or settings:
        named = phrase.later(word, "condition", "grain", "rank", *NOUNS) if word else []
        if word and not (phrase.has_page and (settings or named)):
            raise Misfit(word=word)
        if word and not settings and any(m.kind == "condition" for m in named):
            phrase.query.cues.add("exclude")  # "Drop Canada" may also mean "except Canada".
        dropped = named + [s for s in settings if s.meaning != "filter" or not named]
        phrase.query.dropped += dropped if phrase.has_page else []
        phrase.take(word, *settings, *named, *phrase.each("number") if word else ())
