"""Finds superlatives and top lists."""

from dataclasses import replace

from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.mentions import COLUMNS, NOUNS, Mention, Misfit
from tallytree_sqlgen.planning.builtin.passes.aggregates import counted
from tallytree_sqlgen.planning.builtin.phrase import Phrase
from tallytree_sqlgen.planning.builtin.query import Ranking

_SUBJECTS = ("table", *COLUMNS, "grain")
_MAX_TOP = 100_000


def take_extremes(phrase: Phrase) -> None:
    """ "The highest price" is a number; "the product with the maximum price" is a ranking."""
    for column in phrase.each(*COLUMNS):
        link = phrase.before(column, "preposition:having", "verb")
        if (
            column.function in ("min", "max")
            and link
            and _subject(phrase, link)
            and not phrase.first("group:each")
        ):
            way = "high" if column.function == "max" else "low"
            phrase.change(link, kind="superlative", meaning=way)
            phrase.change(column, function=None)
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
    if word.kind == "commonest" and by is None and _has_rows_to_count(phrase, word, subject):
        rows = replace(word, kind="rows", function="count")
        phrase.query.ranking = replace(phrase.query.ranking, by=rows)


def _has_rows_to_count(phrase: Phrase, word: Mention, subject: Mention | None) -> bool:
    """Each product is one row of products, and a category is not popular for having many."""
    if subject is None or not subject.table or subject.target.via:
        return True
    if any(noun.table != subject.table for noun in phrase.each(*NOUNS)):
        return True
    catalog = phrase.catalog
    is_sold = any(catalog.links_between(x.table, subject.table) for x in catalog.metrics)
    is_goods = is_sold and bool(catalog.table(subject.table).label_columns)
    return subject.kind != "table" and not (is_goods and "popular" in word.text.lower())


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


def show_figures_of_lists(phrase: Phrase) -> None:
    """A list is read with its figures, unless its columns were named: "the names of the 3 …"."""
    query, ranking = phrase.query, phrase.query.ranking
    if ranking is None or ranking.subject is None or ranking.count == 1:
        return
    asked = [noun for noun in query.columns if not noun.marker]
    if [noun.start for noun in asked] == [ranking.subject.start] and not asked[0].is_owned:
        query.ranking = replace(ranking, shows_measure=True)
