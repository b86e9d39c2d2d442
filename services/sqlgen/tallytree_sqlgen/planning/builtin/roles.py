"""Gives each mention of a reading its role, by its kind and its neighbours."""

from collections.abc import Iterator
from dataclasses import replace

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.builtin import filter_passes
from tallytree_sqlgen.planning.builtin.intent import Group, Intent, Ranking, Sorting
from tallytree_sqlgen.planning.builtin.mentions import NOUNS, TWO_STEPS, Mention, Misfit
from tallytree_sqlgen.planning.builtin.nouns import is_measure, settle_nouns
from tallytree_sqlgen.planning.builtin.phrase import Phrase
from tallytree_sqlgen.planning.builtin.readings import Reading
from tallytree_sqlgen.plans.model import Function

_COLUMNS = ("amount", "attribute", "time")
_GROUPABLE = ("table", "grain", *_COLUMNS)
_LISTING = ("and", "comma")
_CONNECTIVES = (*_LISTING, "is", "preposition")
_MAX_TOP = 100_000


def qualify_columns(phrase: Phrase, intent: Intent, catalog: Catalog) -> None:
    """ "Customer city" and "city of the customer" both mean the customer's own column."""
    for column in phrase.each(*_COLUMNS, "metric"):
        left = phrase.before(column, "table")
        right = phrase.after(column, "table", past=("preposition",))
        for table in (left if left and left.end == column.start else None, right):
            roles = {target.table: target for target in table.targets} if table else {}
            own = [
                replace(target, via=roles[target.table].via).costing(roles[target.table].cost)
                for target in column.targets
                if target.table in roles
            ]
            if table and own:
                phrase.swap(column, column.narrowed(own))
                if table is left and not _stands_alone(phrase, table, column):
                    phrase.take(table)
                break


def _stands_alone(phrase: Phrase, table: Mention, column: Mention) -> bool:
    """In "orders shipped in May" the orders are still the subject."""
    governors = ("group",) if column.kind == "time" else ("group", "aggregate")
    return table.plural and not phrase.before(table, *governors, past=("distinct",))


def take_presentation(phrase: Phrase, intent: Intent, catalog: Catalog) -> None:
    for word in phrase.each("chart"):
        intent.chart = word.meaning
        phrase.take(word)
    for word in phrase.each("refine"):
        intent.refines = True
        phrase.take(word)
    for word in phrase.each("list"):
        intent.wants_list = True
        phrase.take(word)
    # "My orders by month" is about all orders. "Revenue in my region" is not about all regions.
    for word in phrase.each("mine"):
        if phrase.before(word, "preposition", "group", *NOUNS):
            raise Misfit(
                f'Without a language model I can\'t tell what "{word.text}" covers. Name it.'
            )
        phrase.take(word)


def take_aggregates(phrase: Phrase, intent: Intent, catalog: Catalog) -> None:
    for word in phrase.each("aggregate"):
        if phrase.after(word, "and", "comma") and phrase.after(word, "aggregate", past=_LISTING):
            # "Minimum and maximum price" share their noun.
            shared = phrase.after(
                word, "amount", "time", past=(*_LISTING, "aggregate", "preposition")
            )
            if shared is None:
                raise Misfit
            intent.measures.append(replace(shared, start=word.start, function=word.meaning))
            phrase.take(word, phrase.after(word, *_LISTING))
            continue
        adds_up = word.meaning in ("sum", "count")
        between = ("distinct", "preposition", "is", *["cadence"] * adds_up)
        noun = phrase.after(word, *NOUNS, past=between)
        if noun is None and phrase.after(word, "cadence", "aggregate"):
            raise Misfit(TWO_STEPS)
        if noun is None and word.meaning == "count":
            noun = phrase.before(word, "table")
        if noun is None or noun.function:
            raise Misfit
        distinct = phrase.before(noun, "distinct")
        function = _function(word, noun, bool(distinct))
        if function == "count_distinct" and phrase.after(noun, *NOUNS):
            raise Misfit  # In "how many shipped orders" it is the orders that are counted.
        phrase.take(word, distinct)
        phrase.swap(noun, replace(noun, function=function))


def _function(word: Mention, noun: Mention, distinct: bool) -> Function:
    function: Function = word.meaning
    if function == "count" and noun.kind != "table" and (distinct or not is_measure(noun)):
        return "count_distinct"
    if distinct and function != "count":
        raise Misfit
    return function


def take_sorting(phrase: Phrase, intent: Intent, catalog: Catalog) -> None:
    direction = next(phrase.each("direction"), None)
    word = next(phrase.each("sort"), None)
    if word or direction:
        by = phrase.after(word, *NOUNS, "grain") if word else None
        phrase.take(word, direction, by)
        way = direction.meaning if direction else ""
        descending = way in ("high", "last") if way else None
        intent.sorting = Sorting(by, descending, by_label=way in ("first", "last"))


def take_ranking(phrase: Phrase, intent: Intent, catalog: Catalog) -> None:
    word = next(phrase.each("rank", "superlative"), None)
    if word is None:
        return
    descending = word.meaning == "high"
    by = phrase.after(word, "table", "amount", "metric", "attribute")
    earlier = (m for m in phrase.each("table", "attribute", "grain") if m.start < word.start)
    subject = next((m for m in earlier if not m.function and not phrase.before(m, "group")), None)
    if word.kind == "superlative" and subject and by:
        # "The 3 countries with the most orders".
        opener = phrase.before(subject, "rank", past=("number",))
        number = phrase.before(subject, "number")
        by = replace(by, function=by.function or ("count" if by.kind == "table" else None))
        phrase.take_through(word, by)
        intent.measures.append(by)
    else:
        number = phrase.after(word, "number") or phrase.before(word, "number")
        if word.kind == "superlative" and not number and by and by.kind == "amount":
            if by.function:
                raise Misfit(TWO_STEPS)
            phrase.swap(by, replace(by, function="max" if descending else "min"))
            phrase.take(word)
            return
        # "Top 3 countries by revenue", or "revenue by country, top 3".
        opener, by = word, None
        subject = phrase.after(word, "table", "attribute", "grain", past=("number",))
        subject = None if subject and subject.function else subject
    phrase.take(opener, number, subject)
    count = _count(number) if number else 1 if subject and not subject.plural else None
    group = Group.of(subject) if subject else None
    intent.ranking = Ranking(descending, count, group, by)
    intent.groups += [group] if group else []
    marker = subject and not by and phrase.after(subject, "group", "preposition")
    if marker and (by := phrase.after(marker, "table", "amount", "metric")):
        by = replace(by, function=by.function or ("count" if by.kind == "table" else None))
        if marker.kind == "group" or by.kind != "table":
            phrase.take_through(marker, by)
            intent.measures.append(by)
            intent.ranking = replace(intent.ranking, by=by)


def _count(number: Mention) -> int:
    if number.meaning != int(number.meaning) or not 1 <= number.meaning <= _MAX_TOP:
        raise Misfit(f"A top list takes a whole number from 1 to {_MAX_TOP:,}.")
    return int(number.meaning)


def take_groups(phrase: Phrase, intent: Intent, catalog: Catalog) -> None:
    for word in phrase.each("cadence"):
        phrase.take(word)
        intent.groups.append(Group(word.start, grain=word.meaning))
    for marker in phrase.each("group"):
        intent.adds_groups |= marker.meaning == "add"
        noun = phrase.after(marker, *_GROUPABLE, "metric")
        if noun and is_measure(noun, bare_amounts=False):
            # "Countries by revenue" names the group first.
            noun = phrase.before(marker, "table", "attribute")
            if noun is None or noun.function:
                raise Misfit
            phrase.take(marker)
            intent.groups.append(_take_group(phrase, noun))
            continue
        if noun is None:
            raise Misfit
        phrase.take(marker)
        while noun:
            intent.groups.append(_take_group(phrase, noun))
            joint = phrase.after(noun, "and", "comma")
            noun = joint and phrase.after(
                joint, "table", "grain", "attribute", "time", past=("and",)
            )
            # In "revenue by month and orders by city", the orders are a second question.
            if noun and (noun.function or (noun.plural and phrase.after(noun, "group"))):
                noun = None


def _take_group(phrase: Phrase, noun: Mention) -> Group:
    """A unit beside a time column cuts that column: "by hire year", "by month of order date"."""
    grain = phrase.after(noun, "grain") if noun.kind in ("time", "table") else None
    time = phrase.after(noun, "time", past=("preposition",)) if noun.kind == "grain" else None
    phrase.take(noun, grain, time)
    if grain:
        return Group(noun.start, noun, grain.meaning)
    return Group(noun.start, time, noun.meaning) if time else Group.of(noun)


PASSES = (
    qualify_columns,
    take_presentation,
    filter_passes.take_periods,
    filter_passes.take_values,
    filter_passes.take_blanks,
    take_aggregates,
    filter_passes.take_comparisons,
    take_sorting,
    take_ranking,
    filter_passes.take_equalities,
    take_groups,
)


def intents(reading: Reading, catalog: Catalog) -> Iterator[Intent]:
    """What a reading may ask for. Raises Misfit if a mention is left without a role."""
    phrase, intent = Phrase(reading.mentions), Intent(cost=reading.cost)
    # What follows a closing "for" or "and" was taken as filler, but must have meant something.
    if any(
        m.kind in ("and", "preposition") and m.meaning != "having" for m in reading.mentions[-1:]
    ):
        raise Misfit
    for assign in PASSES:
        assign(phrase, intent, catalog)
    for word in phrase.each("distinct"):
        if phrase.after(word, "attribute", "table"):
            intent.wants_distinct = True
            phrase.take(word)
    if any(not m.is_noun and m.kind not in _CONNECTIVES for m in phrase.mentions):
        raise Misfit
    return settle_nouns(phrase, intent)
