"""Applies words such as "average" and "how many" to their nouns."""

from dataclasses import replace

from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.mentions import COLUMNS, LISTING, NOUNS, Mention, Misfit
from tallytree_sqlgen.planning.builtin.phrase import Phrase
from tallytree_sqlgen.planning.builtin.schema import holds_numbers, labels_of, usual_function
from tallytree_sqlgen.plans.model import Function

_MODIFIERS = (
    "distinct",
    "preposition:of",
    "condition",
    "value",
    "period",
    "cadence",
    "not",
)


def take_aggregates(phrase: Phrase) -> None:
    """From the right, so that in "average number of orders" the count is there to be averaged."""
    for word in reversed(list(phrase.each("aggregate"))):
        if _shares_noun(phrase, word):
            continue
        past = _MODIFIERS + (("group:each", "and", "or") if word.meaning == "count" else ())
        noun = phrase.after(word, *NOUNS, "rows", past=past)
        if noun and not _reaches(phrase, word, noun):
            noun = None
        if (
            noun
            and noun.kind == "table"
            and word.meaning != "count"
            and phrase.before(word, "amount")
        ):
            noun = None
        if noun is None:
            # "Order count", "gross summed by genre".
            kinds = (
                ("table", "attribute", "amount")
                if word.meaning == "count"
                else ("amount", "metric")
            )
            left = phrase.before(word, *kinds)
            noun = left if left and left.end == word.start and not left.function else None
        if noun:
            _apply(phrase, word, noun)


def _reaches(phrase: Phrase, word: Mention, noun: Mention) -> bool:
    between = phrase.between(word, noun)
    kinds = [m.kind for m in between]
    if {"and", "or"} & {*kinds[:1], *kinds[-1:]}:
        return False
    if "group" in kinds:
        # "The number of each type" counts by type.
        return False
    if word.meaning != "count" and noun.kind == "table" and not noun.function:
        return word.meaning == "sum" or bool(
            phrase.later(noun, "group", "cadence") or "cadence" in kinds
        )
    return True


def _shares_noun(phrase: Phrase, word: Mention) -> bool:
    """ "Minimum and maximum price"."""
    joint = phrase.after(word, *LISTING)
    shared = joint and phrase.after(joint, *COLUMNS, past=(*LISTING, "superlative"))
    if (
        not shared
        or not (shared.function or phrase.before(shared, "superlative"))
        or word.meaning == "count"
    ):
        return False
    if phrase.before(word, "comparison"):
        return False
    phrase.change(
        word, kind=shared.kind, target=shared.target, function=word.meaning, text=shared.text
    )
    return True


def _apply(phrase: Phrase, word: Mention, noun: Mention) -> None:
    function: Function = word.meaning
    between = phrase.between(word, noun)
    distinct = next((m for m in between if m.kind == "distinct"), None) or phrase.before(
        word, "distinct"
    )
    if function != "count" or (
        noun.kind == "amount" and not word.text.lower().startswith(("how", "count"))
    ):
        distinct = distinct if distinct in between and function == "count" else None
    if function == "count" and word.text.lower().startswith("number") and word.start < noun.start:
        # "Order numbers of…" names a column.
        left = phrase.before(word, "table", "attribute")
        phrase.query.cost += Cost.STRAY * bool(left and left.end == word.start and not left.plural)
    cadence = next((m for m in between if m.kind == "cadence"), None)
    phrase.take(word, distinct, *(m for m in between if m.kind == "preposition"))
    if noun.kind == "rows":
        phrase.change(noun, function="count")
    elif (
        noun.function
        or noun.kind == "metric"
        or (noun.kind == "table" and function not in ("count", "sum"))
    ):
        own = noun.function or (noun.target.metric.function if noun.target.metric else "count")
        if function not in ("count", "sum", own):
            phrase.change(noun, function=noun.function or own, outer=function)
    elif noun.kind == "table":
        phrase.change(noun, function="count")
        phrase.query.cost += Cost.LOOSE_END * (
            function == "sum" and (not noun.plural or bool(between))
        )
    elif function == "count":
        _count(phrase, noun, bool(distinct))
    elif not _can_take(phrase, noun, function):
        raise Misfit(
            f'"{noun.text}" is no number, so it has no {word.text}.', is_final=function != "sum"
        )
    elif (cadence and function != "sum") or (function == "avg" and _is_per_event(phrase, noun)):
        phrase.change(noun, function="sum", outer=function)  # "Average monthly total".
    else:
        phrase.change(noun, function=function)


def _is_per_event(phrase: Phrase, noun: Mention) -> bool:
    """ "Average quantity per order" is one figure: orders have no names to be listed by."""
    per = phrase.after(noun, "group:each")
    event = phrase.after(per, "table") if per and per.text.lower() == "per" else None
    if event is None or event.table == noun.table:
        return False
    adds_up = usual_function(noun.target, phrase.catalog, phrase.language) == "sum"
    return adds_up and not labels_of(phrase.catalog.table(event.table), phrase.language)


def _count(phrase: Phrase, noun: Mention, distinct: bool) -> None:
    if distinct:
        counted = phrase.change(noun, function="count_distinct")
        # "How many different cities and countries".
        other = phrase.after(counted, "attribute", past=("and",))
        if other and phrase.after(counted, "and"):
            phrase.change(other, function="count_distinct")
    elif noun.kind == "amount":
        phrase.change(noun, is_tally=True)
    elif (rows := phrase.after(noun, "table")) and rows.start == noun.end:
        phrase.change(rows, function="count")  # "How many shipped orders".
    else:
        phrase.change(noun, function="count")


def _can_take(phrase: Phrase, noun: Mention, function: Function) -> bool:
    if noun.target.column is None:
        return False
    column = phrase.column(noun)
    if column.is_numeric or holds_numbers(column):
        return True
    return function in ("min", "max") and column.role == "time"


def take_loose_aggregates(phrase: Phrase) -> None:
    """One with no noun beside it counts rows, or applies to the request's one number."""
    for word in phrase.each("aggregate", "rows"):
        if word.kind == "rows":
            if not word.function:
                phrase.take(word)
            continue
        bare = [noun for noun in phrase.each("amount") if not noun.function]
        measured = [noun for noun in phrase.each(*NOUNS, "rows") if noun.is_measure]
        ranked = phrase.query.ranking.by if phrase.query.ranking else None
        if ranked and ranked.function == word.meaning and not bare and word.meaning != "count":
            phrase.change(word, kind=ranked.kind, target=ranked.target, function=ranked.function)
        elif word.meaning == "count" or (
            word.meaning == "sum" and not bare and not measured and "chart" in phrase.query.cues
        ):
            phrase.change(word, kind="rows", function="count")
            phrase.query.cost += Cost.STRAY * 1.5 * (word.meaning != "count")
        elif bare:
            phrase.take(word)
            phrase.change(min(bare, key=lambda n: abs(n.start - word.start)), function=word.meaning)
            phrase.query.cost += Cost.LOOSE_END
        elif measured and word.meaning in ("sum", measured[0].function):
            phrase.take(word)
            phrase.query.cost += Cost.LOOSE_END
        elif len(measured) == 1 and (
            measured[0].kind == "metric" or measured[0].function == "count"
        ):
            phrase.take(word)  # "How many orders per customer, on average".
            phrase.change(measured[0], outer=word.meaning)
        else:
            raise Misfit(word=word)


def counted(noun: Mention) -> Mention:
    """A table stands for the number of its rows, where a number is needed."""
    return replace(noun, function="count") if noun.kind == "table" and not noun.function else noun
