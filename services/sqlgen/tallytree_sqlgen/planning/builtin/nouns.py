"""Settles the nouns that no word gave a role: they are measured, listed, grouped by or context."""

from collections.abc import Iterator
from dataclasses import replace

from tallytree_sqlgen.planning.builtin.intent import Group, Intent, position_of
from tallytree_sqlgen.planning.builtin.mentions import NOUNS, Cost, Mention, Misfit
from tallytree_sqlgen.planning.builtin.phrase import Phrase

_LISTING = ("and", "comma")


def is_measure(noun: Mention, bare_amounts: bool = True) -> bool:
    return bool(noun.function) or noun.kind == "metric" or (bare_amounts and noun.kind == "amount")


def settle_nouns(phrase: Phrase, intent: Intent) -> Iterator[Intent]:
    nouns = list(phrase.each(*NOUNS))
    if _lists_rows(nouns, intent):
        yield replace(intent, details=nouns)
        return
    measures = intent.measures + [noun for noun in nouns if is_measure(noun)]
    others = [noun for noun in nouns if not is_measure(noun)]
    # "Revenue and orders" counts the orders, and so does "orders by city".
    tables = [noun for noun in others if noun.kind == "table"]
    counted = [table for table in tables if _is_listed(table, phrase)]
    if intent.groups and not measures and not counted:
        counted = tables[:1]
    yield from _variant(intent, measures + counted, [], others)

    # "Category revenue" and "customers and their revenue" group with no "by".
    first = min((noun.start for noun in (*measures, *(t.noun for t in intent.having))), default=0)
    leading = [noun for noun in others if noun.start < first]
    if leading and not (intent.groups and counted):
        doubt = Cost.UNMARKED_GROUP * sum(noun not in counted for noun in leading)
        rest = [table for table in counted if table not in leading]
        yield from _variant(
            replace(intent, cost=intent.cost + doubt), measures + rest, leading, others
        )


def _lists_rows(nouns: list[Mention], intent: Intent) -> bool:
    if intent.groups or intent.having or intent.ranking or intent.measures:
        return False
    if any(is_measure(noun, bare_amounts=False) for noun in nouns):
        return False
    kinds = {noun.kind for noun in nouns}
    shows_columns = bool(kinds & {"attribute", "time"})
    return bool(intent.wants_list or intent.sorting) or shows_columns or "amount" not in kinds


def _is_listed(noun: Mention, phrase: Phrase) -> bool:
    return any(
        look(noun, *_LISTING) and look(noun, *NOUNS, past=_LISTING)
        for look in (phrase.before, phrase.after)
    )


def _variant(
    intent: Intent, measures: list[Mention], grouped: list[Mention], others: list[Mention]
) -> Iterator[Intent]:
    context = [noun for noun in others if noun not in measures and noun not in grouped]
    if all(noun.kind == "table" for noun in context):
        groups = sorted([*intent.groups, *map(Group.of, grouped)], key=lambda g: g.position)
        measures = sorted(measures, key=lambda measure: measure.start)
        settled = replace(intent, measures=measures, groups=groups, context=context)
        _require_one_question(settled)
        yield settled


def _require_one_question(intent: Intent) -> None:
    """Refuse to merge what is really two questions, each with its own groups or filters."""
    ranking, starts = intent.ranking, [measure.start for measure in intent.measures]
    places = [group.position for group in intent.groups] + list(map(position_of, intent.filters))
    split = len(starts) > 1 and any(starts[0] < place < starts[-1] for place in places)
    late = ranking and ranking.subject and ranking.subject is not intent.groups[0]
    if split or (late and any(start < intent.groups[0].position for start in starts)):
        raise Misfit("That reads as several questions. Ask them one at a time.")
