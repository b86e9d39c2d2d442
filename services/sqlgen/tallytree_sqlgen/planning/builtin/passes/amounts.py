"""Settles each number that has no aggregate: it is grouped by, aggregated, or listed."""

from dataclasses import replace

from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.mentions import Mention, Misfit, Target
from tallytree_sqlgen.planning.builtin.phrase import Phrase
from tallytree_sqlgen.planning.builtin.query import Values
from tallytree_sqlgen.planning.builtin.routes import fans_out, routes_to
from tallytree_sqlgen.planning.builtin.schema import labels_of, usual_function
from tallytree_sqlgen.plans.model import Function

SUMMARY_CHARTS = ("bar", "line", "area", "pie", "heatmap")


def rank_groups_or_rows(phrase: Phrase) -> None:
    """A ranking by a number in other rows adds it up. One by a row's own number does not."""
    query, ranking = phrase.query, phrase.query.ranking
    if ranking is None or ranking.subject is None:
        return
    subject, by = ranking.subject, ranking.by
    own = [
        n for n in query.columns if n.kind == "amount" and n.table == subject.table and not n.marker
    ]
    if by is None and len(own) == 1 and subject.kind == "table" and not query.measures:
        by = own[0]  # "The pay of the clerk who is paid the least".
    if by and by.kind == "amount" and not by.is_measure and _is_total_of(phrase, by, subject):
        by = replace(by, function="sum" if by.is_tally else _usual(phrase, by))
    query.ranking = replace(ranking, by=by)


def _is_total_of(phrase: Phrase, by: Mention, subject: Mention) -> bool:
    query = phrase.query
    if by.target.column and by.text.lower().endswith("est"):
        return False  # "The oldest" is one row.
    tables = [noun for noun in (*query.columns, *query.context) if noun.kind == "table"]
    if subject.kind == "grain":
        return True
    if query.ranking and query.ranking.shows_measure:
        # In "top 5 cities by order total" the order only says which total.
        tables = [table for table in tables if table.end != by.start]
    if any(table.table == by.table and table.start < by.start for table in tables):
        return False
    if subject.table == by.table:
        is_repeated = bool(subject.target.column) and not phrase.column(subject).unique
        is_label = subject.target.column in labels_of(
            phrase.catalog.table(by.table), phrase.language
        )
        is_top = bool(query.ranking and query.ranking.shows_measure)
        adds_up = usual_function(by.target, phrase.catalog, phrase.language) == "sum"
        return is_repeated and not is_label and subject.kind == "attribute" and (is_top or adds_up)
    routes = routes_to(phrase.catalog, subject.table, by.target)
    return bool(routes) and fans_out(phrase.catalog, routes[0].path)


def _usual(phrase: Phrase, noun: Mention) -> Function:
    function = usual_function(noun.target, phrase.catalog, phrase.language)
    word = "average" if function == "avg" else "sum"
    phrase.query.notes.append(f'No aggregate was named for "{noun.text}", so it is the {word}.')
    return function


def settle_amounts(phrase: Phrase) -> None:
    """A number with no aggregate is grouped by, given the usual aggregate, or listed."""
    query = phrase.query
    measured = {measure.target.place for measure in query.measures if not measure.divisor}
    query.columns = [
        n for n in query.columns if n.kind != "amount" or n.marker or n.target.place not in measured
    ]
    amounts = [noun for noun in query.columns if noun.kind == "amount"]
    if not amounts:
        return
    steps = [n for n in amounts if phrase.is_step(n)]
    if query.measures or (query.ranking and query.ranking.by and query.ranking.by.is_measure):
        entities = {noun.table for noun in query.columns if noun.kind == "table"}
        for noun in (n for n in amounts if not n.marker and n.table not in entities):
            earlier = [m for m in query.measures if m.start < noun.start and m.kind == "amount"]
            if (
                earlier
                and phrase.before(noun, "and", "comma")
                and not (noun in steps and "chart" in query.cues)
            ):
                _measure(phrase, noun, earlier[-1].function)  # "Average price and weight".
            elif noun not in steps and (noun.is_tally or any(m.marker for m in query.columns)):
                _measure(phrase, noun)
        return
    is_spread = "spread" in query.cues or query.chart == "histogram"
    lone = [] if is_spread else [n for n in amounts if not n.marker][-1:]
    free = [n for n in amounts if n not in steps] or lone
    if not free or (query.ranking and query.ranking.by):
        return
    if _is_summary(phrase, free):
        for noun in [n for n in free if not n.marker] or free:
            _measure(phrase, noun)


def _measure(phrase: Phrase, noun: Mention, function: Function | None = None) -> None:
    function = function or ("sum" if noun.is_tally else _usual(phrase, noun))
    phrase.query.columns.remove(noun)
    phrase.query.measures.append(replace(noun, function=function))
    phrase.query.measures.sort(key=lambda measure: measure.start)


def _is_summary(phrase: Phrase, amounts: list[Mention]) -> bool:
    """Whether bare numbers are to be aggregated, rather than listed row by row."""
    query, cues, first = phrase.query, phrase.query.cues, amounts[0]
    groups = [noun for noun in query.columns if noun not in amounts]
    coarser = [noun for noun in groups if not is_one_row(phrase, noun, first.table)]
    is_share = query.share and query.share.meaning == "fraction"
    if query.change or is_share or any(noun.grain for noun in groups):
        return True
    if len(amounts) > 1 and query.chart not in SUMMARY_CHARTS:
        is_paired = query.chart == "scatter" or "versus" in cues or any(n.marker for n in amounts)
        if is_paired or (not groups and "chart" in cues):
            query.chart = query.chart or "scatter"
            return any(noun.kind == "table" and noun.marker for noun in coarser)
    if not groups:
        return _is_one_figure(phrase, amounts)
    is_row_named = any(n.marker or n.kind != "table" for n in groups if n not in coarser)
    if (
        not coarser
        or is_row_named
        or (query.chart == "scatter" and not any(n.marker for n in coarser))
    ):
        return False
    # "Category revenue" groups with no "by".
    is_beside = any(noun.end == first.start for noun in coarser)
    is_split = cues & {"by", "versus:against", "versus:change", "versus:relation"}
    return bool(is_split or is_beside or query.ranking or first.is_tally)


def _is_one_figure(phrase: Phrase, amounts: list[Mention]) -> bool:
    """A bare "shipping" is a total. "The shipping of orders" is a list."""
    query, first = phrase.query, amounts[0]
    if query.chart == "line" or first.is_tally:
        return True
    named = (test.noun for test in query.conditions if isinstance(test, Values))
    if any(is_one_row(phrase, noun, first.table) for noun in named):
        return False
    functions = {usual_function(n.target, phrase.catalog, phrase.language) for n in amounts}
    is_listed = (
        any(noun.is_owner and noun.start > first.start for noun in query.context)
        or query.sortings
        or query.cues & {"list", "distinct", "spread"}
        or query.chart == "histogram"
        or (len(amounts) > 1 and functions != {"sum"})
    )
    return "how_much" in query.cues or not is_listed


def is_one_row(phrase: Phrase, noun: Mention, home: str) -> bool:
    """Whether a noun picks out single rows of the table `home`."""
    routes = routes_to(phrase.catalog, noun.table, Target(home, ())) if noun.table else []
    if not routes or fans_out(phrase.catalog, routes[0].path):
        return False
    if noun.target.column is None:
        return not noun.target.via
    table = phrase.catalog.table(noun.table)
    return phrase.column(noun).unique or noun.target.column in labels_of(table, phrase.language)


def doubt_groups(phrase: Phrase) -> None:
    """People seldom group by a number with many values, or colour a scatter plot by one."""
    query = phrase.query
    fine = [n for n in query.columns if n.kind == "amount" and not phrase.is_step(n)]
    query.cost += Cost.NO_MODIFIER * (
        len(fine) if query.measures else max(0, len(fine) - 2) * bool(query.chart)
    )


def require_an_amount(phrase: Phrase) -> None:
    query = phrase.query
    by = query.ranking.by if query.ranking else None
    nouns = [*query.measures, *query.columns, *([by] if by else [])]
    has_number = any(noun.kind in ("amount", "metric") for noun in nouns)
    is_ranked = by and by.is_measure
    if "how_much" in query.cues and not has_number and not (is_ranked or query.change):
        raise Misfit('Say how much of what, as in "how much revenue".')
