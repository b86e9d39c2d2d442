"""Gives each mention of a reading its role, by its kind and its neighbours."""

from collections.abc import Iterator
from dataclasses import replace

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.builtin import filter_passes
from tallytree_sqlgen.planning.builtin.intent import Group, Intent, Ranking, Sorting, position_of
from tallytree_sqlgen.planning.builtin.mentions import NOUNS, Cost, Mention, Misfit
from tallytree_sqlgen.planning.builtin.phrase import Phrase
from tallytree_sqlgen.planning.builtin.readings import Reading

_COLUMNS = ("amount", "attribute", "time")
_GROUPABLE = ("table", "grain", *_COLUMNS)
_CONNECTIVES = ("and", "comma", "is", "preposition")
_MAX_TOP = 100_000
_TWO_STEPS = "That takes one aggregate of another, which needs a language model."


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
                start = min(table.start, column.start) if table is left else column.start
                phrase.swap(column, replace(column.narrowed(own), start=start))
                # "Top 5 orders total" still ranks orders.
                if table is left and not (table.plural and column.kind in ("amount", "metric")):
                    phrase.take(table)
                break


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
        if not phrase.before(word, "preposition", "group", *NOUNS):
            phrase.take(word)


def take_aggregates(phrase: Phrase, intent: Intent, catalog: Catalog) -> None:
    for word in phrase.each("aggregate"):
        between = (
            "distinct",
            "preposition",
            "is",
            *["cadence"] * (word.meaning in ("sum", "count")),
        )
        noun = phrase.after(word, *NOUNS, past=between)
        if noun is None and phrase.after(word, "cadence", "aggregate"):
            raise Misfit(_TWO_STEPS)
        if noun is None and word.meaning == "count":
            noun = phrase.before(word, "table")
        if noun is None or noun.function:
            raise Misfit
        function, distinct = word.meaning, phrase.before(noun, "distinct")
        if function == "count" and noun.kind in ("attribute", "time"):
            if phrase.after(noun, *NOUNS):
                raise Misfit  # In "how many shipped orders" it is the orders that are counted.
            function = "count_distinct"
        elif function == "count" and noun.kind == "amount" and distinct:
            function = "count_distinct"
        elif distinct and function != "count":
            raise Misfit
        phrase.take(
            word, distinct, phrase.after(word, "preposition") if word.end <= noun.start else None
        )
        phrase.swap(noun, replace(noun, function=function))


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
                raise Misfit(_TWO_STEPS)
            phrase.swap(by, replace(by, function="max" if descending else "min"))
            phrase.take(word)
            return
        # "Top 3 countries by revenue", or "revenue by country, top 3".
        opener, by = word, None
        subject = phrase.after(word, "table", "attribute", "grain", past=("number",))
        subject = None if subject and subject.function else subject
    phrase.take(opener, number, subject)
    count = _count(number) if number else 1 if subject and not subject.plural else None
    group = _group(subject) if subject else None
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
        if noun and _is_measure(noun, bare_amounts=False):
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
    return Group(noun.start, time, noun.meaning) if time else _group(noun)


def _group(noun: Mention) -> Group:
    if noun.kind == "grain":
        return Group(noun.start, grain=noun.meaning)
    return Group(noun.start, noun, "day" if noun.kind == "time" else None)


def _is_measure(noun: Mention, bare_amounts: bool = True) -> bool:
    return bool(noun.function) or noun.kind == "metric" or (bare_amounts and noun.kind == "amount")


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
    for settled in _settle_nouns(phrase, intent):
        settled.groups.sort(key=lambda group: group.position)
        settled.measures.sort(key=lambda measure: measure.start)
        _require_one_question(settled)
        yield settled


def _settle_nouns(phrase: Phrase, intent: Intent) -> Iterator[Intent]:
    """Nouns that no word gave a role are measured, listed, grouped by, or only context."""
    nouns = list(phrase.each(*NOUNS))
    grouped = intent.groups or intent.having or intent.ranking or intent.measures
    if not grouped and not any(_is_measure(noun, bare_amounts=False) for noun in nouns):
        is_list = (
            intent.wants_list
            or intent.sorting
            or any(n.kind in ("attribute", "time") for n in nouns)
        )
        if is_list or not any(noun.kind == "amount" for noun in nouns):
            yield replace(intent, details=nouns)
            return

    def is_listed(noun: Mention) -> bool:
        joined = phrase.before(noun, "and", "comma") or phrase.after(noun, "and", "comma")
        return bool(
            joined
            and (
                phrase.before(noun, *NOUNS, past=("and", "comma"))
                or phrase.after(noun, *NOUNS, past=("and", "comma"))
            )
        )

    measures = [noun for noun in nouns if _is_measure(noun)]
    tables = [noun for noun in nouns if noun.kind == "table" and noun not in measures]
    if intent.groups:
        counted = [table for table in tables if is_listed(table)]
        nothing_else = not (measures or intent.measures)
        measures += tables[:1] if nothing_else and not counted else counted
    others = [noun for noun in nouns if noun not in measures]
    measures = intent.measures + measures
    first = min((m.start for m in (*measures, *(t.noun for t in intent.having))), default=0)
    leading = [noun for noun in others if noun.start < first]
    for groups in [[], leading] if leading else [[]]:
        context = [noun for noun in others if noun not in groups]
        if all(noun.kind == "table" for noun in context):
            yield replace(
                intent,
                measures=list(measures),
                groups=intent.groups + list(map(_group, groups)),
                context=context,
                cost=intent.cost + Cost.UNMARKED_GROUP * len(groups),
            )


def _require_one_question(intent: Intent) -> None:
    """Refuse to merge what is really two questions, each with its own groups or filters."""
    ranking, starts = intent.ranking, [measure.start for measure in intent.measures]
    places = [group.position for group in intent.groups] + list(map(position_of, intent.filters))
    split = len(starts) > 1 and any(starts[0] < place < starts[-1] for place in places)
    late = ranking and ranking.subject and ranking.subject is not intent.groups[0]
    if split or (late and any(start < intent.groups[0].position for start in starts)):
        raise Misfit("That reads as several questions. Ask them one at a time.")
