"""Settles what is counted where a request does not say, and which tables are shown by name."""

from dataclasses import replace

from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.mentions import Mention
from tallytree_sqlgen.planning.builtin.passes.aggregates import counted
from tallytree_sqlgen.planning.builtin.passes.amounts import SUMMARY_CHARTS, is_one_row
from tallytree_sqlgen.planning.builtin.phrase import Phrase
from tallytree_sqlgen.planning.builtin.query import Bounds, leaves
from tallytree_sqlgen.planning.builtin.schema import labels_of

ROWS = Mention(0, 0, "rows", "rows", function="count")


def settle_counts(phrase: Phrase) -> None:
    """Counting a column that is also grouped by, or is all that a chart has, counts rows."""
    query = phrase.query
    is_charted = bool(query.cues & {"chart", "spread"} or query.sortings or query.share)
    for n, noun in enumerate(query.measures):
        if noun.function != "count" or noun.kind not in ("attribute", "time"):
            continue
        is_grouped = any(column.same_as(noun) for column in query.columns)
        if is_charted and not any(
            column.kind != "table" or column.marker for column in query.columns
        ):
            query.context += query.columns
            query.columns, is_grouped = [replace(noun, function=None, marker="by")], True
        if is_grouped:
            query.measures[n] = replace(noun, kind="rows")
        elif noun.kind == "attribute" and noun.target.column:
            query.measures[n] = replace(noun, function="count_distinct")


def merge_counts(phrase: Phrase) -> None:
    """A bare "how many" repeats a count that is already there."""
    query = phrase.query
    ranked = query.ranking.by if query.ranking else None
    compared = (t.noun for c in query.conditions for t in leaves(c) if isinstance(t, Bounds))
    counts = [
        m
        for m in (*query.measures, ranked, *compared)
        if m and m.kind != "rows" and m.function in ("count", "count_distinct")
    ]
    tallies = [m for m in query.columns if m.is_tally and not m.marker]
    others = [m for m in query.measures if m.kind != "rows"]
    if counts or tallies or (others and "axis" in query.cues):
        rows = [m for m in query.measures if m.kind == "rows"]
        query.measures = others + (
            counts[:1] if rows and counts and counts[0] not in others else []
        )
    else:
        query.measures = [
            m
            for n, m in enumerate(query.measures)
            if m.kind != "rows" or all(o.kind != "rows" for o in query.measures[:n])
        ]


def average_per_event(phrase: Phrase) -> None:
    """ "Revenue per order by channel" is an average: orders have no names to be listed by."""
    query = phrase.query
    events = (n for n in query.columns if n.kind == "table" and f"per:{n.table}" in query.cues)
    event = next(events, None)
    if event is None or len(query.columns) < 2 or query.ranking:
        return
    if labels_of(phrase.catalog.table(event.table), phrase.language):
        return
    for n, noun in enumerate(query.measures):
        function = noun.target.metric.function if noun.target.metric else noun.function
        if function in ("sum", "count") and not (noun.outer or noun.divisor):
            query.measures[n] = replace(noun, function=function, outer="avg")


def count_rows(phrase: Phrase) -> None:
    """ "Orders by status" and "a pie of statuses" count, though no word says so."""
    query, cues = phrase.query, phrase.query.cues
    if query.measures or (query.ranking and query.ranking.by):
        return
    tables = [noun for noun in query.columns if noun.kind == "table" and not noun.marker]
    groups = [noun for noun in query.columns if noun not in tables]
    if any(
        noun.kind == "amount" and not noun.marker and not phrase.is_step(noun) for noun in groups
    ):
        return
    if query.chart == "scatter" or "details" in cues or (query.ranking and not groups):
        return
    marked = [noun for noun in groups if noun.marker]
    is_summary = (
        "spread" in cues
        or query.chart in (*SUMMARY_CHARTS, "histogram")
        or query.share
        or query.change
    )
    if (
        tables
        and (query.share or query.change or (marked and len(marked) == len(groups)))
        and not (cues & {"list"} and "group:each" in cues)
    ):
        query.columns.remove(tables[0])
        query.measures.append(counted(tables[0]))
    elif tables and not groups and not is_summary:
        table = phrase.catalog.table(tables[0].table)
        is_nameless = not labels_of(table, phrase.language) and len(tables) == 1
        if is_nameless and not (cues & {"list", "distinct"} or query.sortings):
            query.columns, query.measures = [], [counted(tables[0])]  # "Orders in March".
    elif phrase.has_page and len(marked) == len(query.columns):
        return
    elif groups and (is_summary or ("chart" in cues and len(groups) == 1)):
        is_numbered = len(groups) > 1 and any(
            n.target.column and phrase.column(n).is_numeric and not n.marker for n in groups[1:]
        )
        if not is_numbered and not any(
            n.target.column and is_one_row(phrase, n, n.table) and len(groups) > 1 for n in groups
        ):
            query.context += tables
            query.columns, query.measures = groups, [ROWS]
            query.cost += Cost.LOOSE_END / 2


def drop_individuals(phrase: Phrase) -> None:
    """Settles tables beside their own columns: those are shown in place of the rows' names."""
    query = phrase.query
    is_grouped = bool(
        query.measures or (query.ranking and query.ranking.by and query.ranking.by.is_measure)
    )
    for table in [noun for noun in query.columns if noun.kind == "table"]:
        others = [noun for noun in query.columns if noun is not table]
        is_spare = _is_spare_group if is_grouped else _is_spare_column
        if is_spare(phrase, table, others):
            query.columns.remove(table)
            query.context.append(replace(table, is_owner=True))
    if query.chart == "scatter" and not is_grouped and len(query.columns) > 2:
        query.columns = [noun for noun in query.columns if not _names_a_dot(phrase, noun)]


def _is_spare_group(phrase: Phrase, table: Mention, others: list[Mention]) -> bool:
    """ "Average price of products by category", "average total per order"."""
    query = phrase.query
    is_home = any(m.table == table.table and not table.target.via for m in query.measures)
    is_mean = all(m.function == "avg" and not m.outer for m in query.measures) and not query.chart
    return is_home and (bool(others) or not table.marker or is_mean)


def _is_spare_column(phrase: Phrase, table: Mention, others: list[Mention]) -> bool:
    if not others:
        return False
    query, place = phrase.query, (table.table, table.target.via)
    own = [n for n in others if (n.table, n.target.via) == place and not n.grain]
    is_asked_later = table.is_owner or any(
        stop.start > table.start for stop in phrase.earlier(others[0], "stop")
    )
    is_axis = table.marker and len(others) == 1 and "chart" in query.cues
    return (
        (query.chart == "scatter" and len(others) > 1 and table.marker != "split")
        or (is_asked_later and not is_axis)
        or (table.marker == "each" and len(own) > 1)
        or not labels_of(phrase.catalog.table(table.table), phrase.language)
    )


def _names_a_dot(phrase: Phrase, noun: Mention) -> bool:
    if noun.marker == "split" or noun.kind != "attribute":
        return False
    is_number = noun.target.column and phrase.column(noun).is_numeric
    return not is_number and is_one_row(phrase, noun, noun.table)
