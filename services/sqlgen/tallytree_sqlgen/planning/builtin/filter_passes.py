"""The passes that find a reading's filters."""

from dataclasses import replace
from decimal import Decimal

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.builtin.intent import (
    Bounds,
    EmptyFilter,
    Intent,
    NumberFilter,
    PeriodFilter,
    ValueFilter,
)
from tallytree_sqlgen.planning.builtin.mentions import Mention, Misfit
from tallytree_sqlgen.planning.builtin.phrase import Phrase
from tallytree_sqlgen.plans.model import Dates

_LINKS = ("is", "preposition")
_LISTING = ("and", "or", "comma")


def take_periods(phrase: Phrase, intent: Intent, catalog: Catalog) -> None:
    """A time column just before a period says which date is meant: "shipped in March"."""
    for first in phrase.each("period"):
        periods = [first]
        while following := phrase.after(periods[-1], "period", past=(*_LISTING, "preposition")):
            if not any(
                periods[-1].start < m.start < following.start for m in phrase.each(*_LISTING)
            ):
                break
            periods.append(following)
        if len(periods) > 1 and any(_is_open(mention) for mention in periods):
            periods = [first]  # "After March and before June" is two conditions.
        negation = phrase.before(first, "not", "without", past=_LINKS)
        time = phrase.before(negation or first, "time", past=_LINKS)
        if time and phrase.before(time, "group", "aggregate", "sort"):
            time = None
        lead = time or negation or phrase.before(first, "preposition") or first
        phrase.take_through(lead, periods[-1])
        meanings = tuple(mention.meaning for mention in periods)
        intent.filters.append(PeriodFilter(first.start, meanings, time, bool(negation)))


def _is_open(period: Mention) -> bool:
    return isinstance(period.meaning, Dates) and not (period.meaning.first and period.meaning.last)


def take_values(phrase: Phrase, intent: Intent, catalog: Catalog) -> None:
    """Values of one column that stand together are alternatives: "in Peru and Chile"."""
    for first in phrase.each("value"):
        value, last, joints = _gather(phrase, first)
        negation = phrase.before(first, "not", "without", past=_LINKS)
        preposition = phrase.before(first, "preposition", "group", past=("not",))
        lead = min(filter(None, (first, negation, preposition)), key=lambda m: m.start)
        equals = phrase.before(first, "comparison")
        if equals and equals.meaning in ("=", "!="):
            lead, negation = equals, equals if equals.meaning == "!=" else None
        left = phrase.before(lead, "attribute", "table", past=_LINKS)
        right = phrase.after(last, "attribute", "table")
        phrase.take_through(lead, last)
        located = False
        for noun in (right if right and right.start == last.end else None, left):
            if noun and noun is left and lead.kind == "group":
                value = _not_its_own_name(value, noun, catalog)
            elif noun and not located:
                value, located = _locate(value, noun, phrase, catalog, several=last is not first)
        if value.meaning == "unindexed" and not located:
            raise Misfit(f'Say which column holds "{value.text}".')
        if preposition and preposition.meaning == "having" and "and" in joints:
            raise Misfit('I can\'t ask for rows that have both. Use "or", or one value at a time.')
        way = preposition.meaning if preposition and preposition.kind == "preposition" else "plain"
        intent.filters.append(ValueFilter(value, bool(negation), way))


def _gather(phrase: Phrase, first: Mention) -> tuple[Mention, Mention, set[str]]:
    """One mention for a list of values, the list's last member, and the words that join it."""
    value, last, joints = first, first, set[str]()
    while following := phrase.after(last, "value", past=_LISTING):
        shared = [
            replace(ours, values=ours.values + theirs.values, cost=ours.cost + theirs.cost)
            for ours in value.targets
            for theirs in following.targets
            if ours.same_as(theirs)
        ]
        between = {m.kind for m in phrase.mentions if last.start < m.start < following.start}
        if not shared or not between:
            break
        value, last, joints = value.narrowed(shared), following, joints | between
    return value, last, joints


def _locate(
    value: Mention, noun: Mention, phrase: Phrase, catalog: Catalog, several: bool
) -> tuple[Mention, bool]:
    """Narrow a value to the column or table that is named beside it, if it is there."""
    if noun.kind == "attribute":
        named = [
            target.costing(name.cost)
            for target in value.targets
            for name in noun.targets
            if target.same_as(name)
        ]
        if named and not phrase.before(noun, "group", "aggregate", "distinct", "number"):
            phrase.take(noun)
        return (value.narrowed(named), True) if named else (value, False)

    if noun.plural and not several:
        value = _not_its_own_name(value, noun, catalog)
    roles = {name.table: name.via for name in noun.targets}
    inside = [replace(t, via=roles[t.table]) for t in value.targets if t.table in roles]
    return (value.narrowed(inside), True) if inside else (value, False)


def _not_its_own_name(value: Mention, noun: Mention, catalog: Catalog) -> Mention:
    """Products by Acme, or Acme products, are Acme's, even if one product is called Acme."""
    tables = {name.table for name in noun.targets if name.column is None}
    others = [
        target
        for target in value.targets
        if target.table not in tables
        or target.column not in catalog.table(target.table).label_columns
    ]
    return value.narrowed(others) if others else value


def take_blanks(phrase: Phrase, intent: Intent, catalog: Catalog) -> None:
    for word in phrase.each("without"):
        noun = phrase.after(word, "attribute", "amount", "time")
        if noun is None:
            raise Misfit
        phrase.take(word, noun)
        intent.filters.append(EmptyFilter(noun))


def take_comparisons(phrase: Phrase, intent: Intent, catalog: Catalog) -> None:
    """A column is compared row by row; an aggregate, a metric or a count, group by group."""
    previous = None
    for word in phrase.each("comparison"):
        bounds, last = _bounds(phrase, word)
        counted = phrase.after(last, "table", "amount", "metric")
        noun = phrase.before(word, "amount", "attribute", "metric", "table", past=_LINKS)
        joint = phrase.before(word, "and")
        if counted and counted.start == last.end:
            phrase.take_through(word, counted)
            noun = replace(counted, function="count") if counted.kind == "table" else counted
        elif noun and (noun.kind != "table" or noun.function):
            phrase.take_through(word, last)
            # "Total over 100 by country" still adds up the total.
            is_clause = phrase.before(noun, "preposition", "and", "comma", "table", "is")
            if is_clause or noun.function or noun.kind == "metric":
                phrase.take(noun)
        elif previous and joint:
            phrase.take_through(joint, last)
            noun = previous
        else:
            raise Misfit(f'Say what should be {word.text} {last.text}, as in "with total over 10".')
        test, previous = NumberFilter(noun, bounds), noun
        if noun.function or noun.kind == "metric":
            intent.having.append(test)
        else:
            intent.filters.append(test)


def _bounds(phrase: Phrase, word: Mention) -> tuple[Bounds, Mention]:
    number = phrase.after(word, "number")
    if number is None:
        raise Misfit
    if word.meaning != "between":
        return ((word.meaning, number.meaning),), number
    joint = phrase.after(number, "and")
    other = joint and phrase.after(joint, "number")
    if not other:
        raise Misfit
    low, high = sorted((number.meaning, other.meaning))
    return ((">=", low), ("<=", high)), other


def take_equalities(phrase: Phrase, intent: Intent, catalog: Catalog) -> None:
    """Runs after rankings, so a number that is still free belongs to the column before it."""
    for number in phrase.each("number"):
        noun = phrase.before(number, "amount", "attribute", past=_LINKS)
        if noun and not noun.function and not phrase.before(noun, "group"):
            phrase.take_through(noun, number)
            value: Decimal = number.meaning
            intent.filters.append(NumberFilter(noun, (("=", value),)))
