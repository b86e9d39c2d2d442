"""Finds how a result is sorted, and how it is ranked and cut."""

from dataclasses import replace

from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.mentions import COLUMNS, NOUNS, Mention, Misfit
from tallytree_sqlgen.planning.builtin.passes.aggregates import counted
from tallytree_sqlgen.planning.builtin.phrase import Phrase
from tallytree_sqlgen.planning.builtin.query import Ranking, Sorting

_KEYS = (*NOUNS, "axis", "grain", "aggregate", "rows")
_LEADS = ("group:by", "preposition", "sort", "direction")
_BREAKS = ("stop", "comma", "and")
_SUBJECTS = ("table", *COLUMNS, "grain")
_MAX_TOP = 100_000


def take_sorting(phrase: Phrase) -> None:
    words, directions = list(phrase.each("sort")), list(phrase.each("direction"))
    if not words and not directions:
        return
    ways = {direction.meaning for direction in directions}
    if {"high", "low"} <= ways:
        raise Misfit("I can sort in one direction at a time.")
    keys = _keys(phrase, words, directions)
    # "From oldest to youngest" brings its own key.
    keys = keys or [
        replace(d, kind="amount", meaning=None) for d in directions[:1] if d.target.column
    ]
    is_plain = any(w.end - w.start > 1 or w.text.lower().startswith("sort") for w in words)
    if not directions and not is_plain and not (keys and keys[0] and keys[0].kind == "axis"):
        raise Misfit(word=words[0])
    for word in (*words, *directions):
        phrase.take(word, phrase.before(word, "preposition:from", "preposition:plain", "group:by"))
    descending = bool(ways & {"high", "last"}) if ways else None
    by_label = bool(ways & {"first", "last"})
    phrase.query.sortings = [Sorting(key, descending, by_label) for key in keys or [None]]


def _keys(phrase: Phrase, words: list[Mention], directions: list[Mention]) -> list[Mention | None]:
    """What follows "sorted by" or "in descending order of", or else stands in the same clause."""
    # In "sort the names in descending order of age" the key is the age.
    bare = [
        w
        for w in words
        if w.end - w.start == 1 and not phrase.after(w, "group:by", "direction", "preposition")
    ]
    for word in (*(w for w in words if w not in bare), *directions, *bare):
        key = phrase.after(word, *_KEYS, past=_LEADS)
        if key is None:
            continue
        if (
            word.kind == "direction"
            and key.is_noun
            and word.end == key.start
            and phrase.later(key, *NOUNS)
            and not phrase.earlier(word, *NOUNS)
        ):
            return []  # "An alphabetical list of…".
        phrase.take(*(m for m in phrase.between(word, key) if m.kind in ("group", "preposition")))
        by = phrase.after(key, "group:by")
        if by and not word.text.lower().endswith("by") and (other := phrase.after(by, *_KEYS)):
            phrase.query.cues.add("by")
            phrase.take(by)  # "Sort the cities by revenue" asks for both.
            return [other]
        keys = [key]
        joint = phrase.after(key, "and")
        if joint and (second := phrase.after(joint, *COLUMNS)) and not phrase.later(second, *NOUNS):
            keys.append(second)
        if word in bare and key.is_noun and not phrase.earlier(word, *NOUNS):
            return [None] if key.kind == "table" else [key]  # "Sort the names of…" asks for them.
        if any(m not in keys for m in phrase.each(*NOUNS)) or phrase.has_page or not key.is_noun:
            phrase.take(*keys)
        return [*keys]
    for direction in directions:
        key = phrase.before(direction, *_KEYS, past=("preposition", "sort"))
        opening = key and phrase.before(key, *_BREAKS, past=("group:by", "preposition"))
        if key and (key.kind == "axis" or (opening and _is_afterthought(phrase, opening, key))):
            phrase.take(key, phrase.before(key, "group:by"))
            return [key]
        if key and key.target.column:
            return [key]
    return []


def _is_afterthought(phrase: Phrase, opening: Mention, key: Mention) -> bool:
    """In ", by total descending" the total is only a key; in "name and total descending" it is not."""
    earlier = phrase.earlier(opening, *NOUNS, "rows", "aggregate")
    is_apart = opening.kind != "and" or bool(phrase.before(opening, "comma"))
    return bool(earlier) and (is_apart or not key.is_noun or any(m.same_as(key) for m in earlier))


def take_axes(phrase: Phrase) -> None:
    for word in phrase.each("axis"):
        if word.text.lower() in ("bar", "bars"):
            phrase.query.chart = phrase.query.chart or "bar"
        phrase.query.cues |= {"chart", "axis"}
        phrase.take(word, phrase.after(word, "comparison:="))


def take_extremes(phrase: Phrase) -> None:
    """ "The highest price" is a number; "the product with the maximum price" is a ranking."""
    for noun in phrase.each(*COLUMNS):
        link = phrase.before(noun, "preposition:having", "verb")
        if (
            noun.function in ("min", "max")
            and link
            and _subject(phrase, link)
            and not phrase.first("group:each")
        ):
            way = "high" if noun.function == "max" else "low"
            phrase.change(link, kind="superlative", meaning=way)
            phrase.change(noun, function=None)
    for word in phrase.each("superlative"):
        noun = phrase.after(
            word, "amount", "time", "attribute", "aggregate", past=("preposition:of",)
        )
        if word.table and not (noun and noun.same_as(word)):
            continue
        joint = phrase.after(word, "and", "comma")
        if joint and (other := phrase.after(joint, "superlative", *COLUMNS, past=("and",))):
            # "The highest and lowest price".
            noun = phrase.later(joint, *COLUMNS)[0] if phrase.later(joint, *COLUMNS) else None
            if noun and (other.kind == "superlative" or other.function):
                phrase.change(word, kind=noun.kind, target=noun.target, function=_extreme(word))
            continue
        is_counted = phrase.before(word, "number") or phrase.after(word, "number")
        if (
            noun
            and noun.is_noun
            and not noun.function
            and not is_counted
            and _is_figure(phrase, word, noun)
        ):
            phrase.take(word, *phrase.between(word, noun))
            phrase.change(noun, function=_extreme(word), is_tally=False)


def _extreme(word: Mention) -> str:
    return "max" if word.meaning == "high" else "min"


def _is_figure(phrase: Phrase, word: Mention, noun: Mention) -> bool:
    if noun.kind == "attribute" and not (noun.target.column and phrase.column(noun).is_numeric):
        return False
    subject = _subject(phrase, word)
    return subject is None or bool(phrase.before(word, "and", "comma", "stop") or subject.function)


def _subject(phrase: Phrase, word: Mention) -> Mention | None:
    """What a superlative picks from: the first table before it, or else the first column."""
    earlier = phrase.earlier(word, *_SUBJECTS, until=("stop",))[::-1]
    free = [m for m in earlier if not phrase.before(m, "group:each", "group:split")]
    if free and free[0].kind != "table" and not any(m.is_owner for m in free):
        return free[0]
    return next((m for m in free if m.kind == "table"), free[0] if free else None)


def take_ranking(phrase: Phrase) -> None:
    words = list(phrase.each("superlative", "commonest")) or list(phrase.each("rank"))
    if not words:
        return
    word = words[0]
    if len(words) > 1:
        raise Misfit("I can rank by one thing at a time.")
    if (
        phrase.before(word, "preposition")
        and phrase.after(word, "number")
        and word.text.lower() in ("least", "most")
    ):
        raise Misfit(word=word)
    opener = phrase.first("rank") or word
    verb = phrase.before(word, "preposition:having", "is")
    subject = _subject(phrase, word) if word.kind != "rank" else None
    by = _ranked_by(phrase, word)
    if subject and by and subject.same_as(by) and by.table:
        subject = _subject(phrase, word)
    following = phrase.after(word, *_SUBJECTS, past=("number", "condition", "verb"))
    if word.kind == "commonest" and following and not following.function:
        subject = (
            following
            if subject is None or subject.is_owner or following.kind != "table"
            else subject
        )
        by = counted(following) if following is not subject and following.kind == "table" else by
    elif subject is None and following and not following.is_measure:
        subject = following
    if by is None and word.kind != "commonest":
        by = _ranked_after(phrase, subject or word)
    number = phrase.after(opener, "number") or phrase.before(opener, "number")
    number = number or (subject and phrase.before(subject, "number", past=("condition",)))
    if not number and (number := phrase.first("number")):
        phrase.query.cost += Cost.LOOSE_END
    is_one = subject is not None and (
        not subject.plural or bool(verb and verb.text in ("has", "is"))
    )
    count = _count(number) if number else 1 if is_one or word.kind == "commonest" else None
    shows = word.kind == "rank" or count is None or "chart" in phrase.query.cues
    phrase.take(word, opener, number)
    phrase.query.ranking = Ranking(word.meaning == "high", count, by, subject, shows)
    if word.kind == "commonest" and by is None:
        rows = replace(word, kind="rows", function="count")
        phrase.query.ranking = replace(phrase.query.ranking, by=rows)


def _ranked_by(phrase: Phrase, word: Mention) -> Mention | None:
    if word.kind != "superlative":
        return None
    if word.table:
        named = phrase.after(word, *COLUMNS)
        if named and named.same_as(word):
            phrase.take(named)  # "The longest average distance".
            return named
        if word.target.metric:
            return replace(word, kind="metric", meaning=None)
        return replace(
            word, kind="time" if phrase.column(word).role == "time" else "amount", meaning=None
        )
    past = ("preposition:of", "preposition:plain", "distinct", "condition", "number")
    by = phrase.after(word, *NOUNS, "rows", "aggregate:count", past=past)
    # "Whose total is the highest".
    left = phrase.before(word, "amount", "metric", "time", "table", past=("is",))
    if (
        left
        and (left.kind != "table" or left.function)
        and phrase.earlier(left, *NOUNS)
        and (by is None or by.kind == "table")
    ):
        by = left
    elif (
        by
        and by.kind in ("table", "attribute")
        and not by.function
        and _subject(phrase, word) is None
    ):
        return None  # "The largest orders".
    if by is None:
        return None
    phrase.take(by, *(m for m in phrase.between(word, by) if m.kind == "distinct"))
    if (
        by.kind == "table"
        and not by.function
        and word.text.lower() not in ("most", "least", "fewest")
    ):
        phrase.query.cost += Cost.STRAY  # "The highest mountain" counts nothing.
    if by.kind in ("aggregate", "rows"):
        return replace(by, kind="rows", function="count")
    if by.kind == "attribute" and not by.function and not phrase.column(by).is_numeric:
        return replace(by, function="count_distinct")
    return counted(by)


def _ranked_after(phrase: Phrase, subject: Mention) -> Mention | None:
    """ "Top 3 countries by revenue"."""
    for marker in phrase.later(subject, "group:by", until=("stop",)):
        by = phrase.after(marker, "table", "amount", "metric", "time", "rows", "aggregate:count")
        if by and (by.kind != "table" or by.function or subject.is_noun):
            phrase.take(marker, by)
            return replace(by, kind="rows", function="count") if not by.is_noun else counted(by)
    return None


def _count(number: Mention) -> int:
    if number.meaning != int(number.meaning) or not 1 <= number.meaning <= _MAX_TOP:
        raise Misfit(f"A top list takes a whole number from 1 to {_MAX_TOP:,}.")
    return int(number.meaning)
