"""Supplies what a request leaves unsaid about its shape: what is counted, and what a bare number is."""

from dataclasses import replace

from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.mentions import NOWHERE, Mention, Misfit
from tallytree_sqlgen.planning.builtin.passes.aggregates import counted
from tallytree_sqlgen.planning.builtin.phrase import Phrase
from tallytree_sqlgen.planning.builtin.query import Bounds, Values, Within, leaves
from tallytree_sqlgen.planning.builtin.routes import fans_out, routes_to
from tallytree_sqlgen.planning.builtin.schema import is_step, labels_of, usual_function
from tallytree_sqlgen.plans.model import Calendar, Dates, Period, Unit
from tallytree_sqlgen.plans.periods import whole

ROWS = Mention(0, 0, "rows", "rows", function="count")
_SUMMARIES = ("bar", "line", "area", "pie", "heatmap")
_UNITS: tuple[Unit, ...] = ("year", "quarter", "month", "week", "day")


def compare_side_by_side(phrase: Phrase) -> None:
    """ "Oslo vs Cork" has a row for each, and so has "this year vs last year"."""
    query = phrase.query
    is_charted = bool(query.cues & {"versus", "chart"} or query.sortings)
    for test in query.conditions:
        is_alone = not any(noun.kind != "amount" and noun.kind != "table" for noun in query.columns)
        if isinstance(test, Values) and len(test.values) > 1:
            is_wanted = test.joint == "versus" or (test.joint == "and" and is_alone and is_charted)
            if is_wanted and not any(noun.same_as(test.noun) for noun in query.columns):
                query.columns.append(replace(test.noun, kind="attribute", marker="split"))
                query.cues.add("by")
        elif isinstance(test, Within) and len(test.periods) > 1:
            unit = _unit_of(test.periods)
            if test.joint == "versus" or "versus" in query.cues:
                if unit is None:
                    raise Misfit(
                        "I can compare periods only if they are of one kind, such as two months."
                    )
                if not any(noun.grain for noun in query.columns):
                    query.columns.append(replace(test.noun, kind="grain", grain=unit, marker="by"))
                    query.cues.add("by")


def _unit_of(periods: tuple[Period, ...]) -> Unit | None:
    def is_one(period: Period, unit: Unit) -> bool:
        if isinstance(period, Dates):
            return bool(period.first) and whole(unit, period.first) == period  # type: ignore[arg-type]
        return isinstance(period, Calendar) and (period.unit, period.count) == (unit, 1)

    return next((unit for unit in _UNITS if all(is_one(p, unit) for p in periods)), None)


def step_through_time(phrase: Phrase) -> None:
    """A change needs two periods: the one before the period asked for, or each one in turn."""
    query = phrase.query
    if query.change is None or any(noun.grain for noun in query.columns):
        return
    period = next((test for test in query.conditions if isinstance(test, Within)), None)
    own = _unit_of(period.periods) if period else None
    unit = query.change.unit or own
    if (
        period
        and own == unit
        and query.change.shown_as == "pair"
        and isinstance(period.periods[0], Calendar)
    ):
        widened = period.periods[0].model_copy(update={"count": 2})
        query.conditions[query.conditions.index(period)] = replace(period, periods=(widened,))
        query.change = None
    elif period and not (
        "stepwise" in query.cues
        and own != unit
        and (own is None or _UNITS.index(own) < _UNITS.index(unit or own))
    ):  # type: ignore[arg-type]
        return
    query.columns.append(Mention(0, 0, "time", "grain", grain=unit or "auto", marker="by"))
    query.cues.add("by")


def rank_groups_or_rows(phrase: Phrase) -> None:
    """A ranking by a number of other rows adds that number up. One by a row's own number does not."""
    query, ranking = phrase.query, phrase.query.ranking
    amounts = [noun for noun in query.columns if noun.kind == "amount" and not noun.marker]
    if (
        ranking
        and not ranking.by
        and not query.measures
        and len(amounts) == 1
        and ranking.subject
        and ranking.subject.kind == "table"
        and ranking.subject.table == amounts[0].table
    ):
        ranking = query.ranking = replace(ranking, by=amounts[0])
    if ranking is None or ranking.by is None:
        return
    by, subject = ranking.by, ranking.subject
    if (
        not by.is_measure
        and subject
        and by.kind == "amount"
        and by.text
        and _is_total_of(phrase, by, subject)
    ):
        by = replace(by, function="sum" if by.is_tally else _usual(phrase, by))
        query.ranking = replace(ranking, by=by)


def _is_total_of(phrase: Phrase, by: Mention, subject: Mention) -> bool:
    query = phrase.query
    if by.target.column and by.text.lower().endswith("est"):
        return False  # "The oldest" is one row.
    tables = [noun for noun in (*query.columns, *query.context) if noun.kind == "table"]
    if subject.kind == "grain":
        return True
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


def _usual(phrase: Phrase, noun: Mention) -> str:
    function = usual_function(noun.target, phrase.catalog, phrase.language)
    word = "average" if function == "avg" else "sum"
    phrase.query.notes.append(f'No aggregate was named for "{noun.text}", so it is the {word}.')
    return function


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
    # A bare "how many" repeats a count that is already there.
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


def settle_amounts(phrase: Phrase) -> None:
    """A number with no aggregate is grouped by, given the usual aggregate, or listed."""
    query = phrase.query
    measured = {measure.target.place for measure in query.measures}
    query.columns = [
        n for n in query.columns if n.kind != "amount" or n.marker or n.target.place not in measured
    ]
    amounts = [noun for noun in query.columns if noun.kind == "amount"]
    if not amounts:
        return
    steps = [n for n in amounts if _is_step(phrase, n)]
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


def _is_step(phrase: Phrase, noun: Mention) -> bool:
    return is_step(noun, phrase.catalog, phrase.language)


def _measure(phrase: Phrase, noun: Mention, function: str | None = None) -> None:
    function = function or ("sum" if noun.is_tally else _usual(phrase, noun))
    phrase.query.columns.remove(noun)
    phrase.query.measures.append(replace(noun, function=function))  # type: ignore[arg-type]
    phrase.query.measures.sort(key=lambda measure: measure.start)


def _is_summary(phrase: Phrase, amounts: list[Mention]) -> bool:
    """Whether bare numbers are to be aggregated, rather than listed row by row."""
    query, cues = phrase.query, phrase.query.cues
    groups = [noun for noun in query.columns if noun not in amounts]
    home = amounts[0].table
    coarser = [noun for noun in groups if not _is_one_row(phrase, noun, home)]
    if (
        query.change
        or (query.share and query.share.meaning == "fraction")
        or any(n.grain for n in groups)
    ):
        return True
    if len(amounts) > 1 and query.chart not in _SUMMARIES:
        is_paired = query.chart == "scatter" or "versus" in cues or any(n.marker for n in amounts)
        if is_paired or (not groups and "chart" in cues):
            query.chart = query.chart or "scatter"
            return any(n.kind == "table" and n.marker for n in coarser)
    if not groups:
        if query.chart == "line":
            return True
        is_one_row = any(
            isinstance(t, Values) and _is_one_row(phrase, t.noun, home) for t in query.conditions
        )
        is_listed = (
            any(n.is_owner and n.start > amounts[0].start for n in query.context) or query.sortings
        )
        is_listed = (
            is_listed
            or cues & {"list", "distinct"}
            or query.chart == "histogram"
            or "spread" in cues
        )
        functions = {usual_function(n.target, phrase.catalog, phrase.language) for n in amounts}
        is_listed = is_listed or (len(amounts) > 1 and functions != {"sum"})
        return amounts[0].is_tally or (not is_one_row and ("how_much" in cues or not is_listed))
    if not coarser or (query.chart == "scatter" and not any(n.marker for n in coarser)):
        return False
    if any(
        _is_one_row(phrase, noun, home) and (noun.marker or noun.kind != "table") for noun in groups
    ):
        return False
    is_before = all(noun.kind == "table" and noun.end == amounts[0].start for noun in coarser)
    is_beside = any(noun.end == amounts[0].start and noun.kind == "attribute" for noun in coarser)
    return bool(
        cues & {"by", "versus:against", "versus:change", "versus:relation"}
        or query.ranking
        or is_before
        or is_beside
        or amounts[0].is_tally
    )


def _is_one_row(phrase: Phrase, noun: Mention, home: str) -> bool:
    """Whether a noun picks out single rows of the table `home`."""
    if noun.table != home:
        routes = (
            routes_to(phrase.catalog, noun.table, replace(NOWHERE, table=home))
            if noun.table
            else []
        )
        if not routes or fans_out(phrase.catalog, routes[0].path):
            return False
    if noun.target.column is None:
        return not noun.target.via
    table = phrase.catalog.table(noun.table)
    return phrase.column(noun).unique or noun.target.column in labels_of(table, phrase.language)


def count_rows(phrase: Phrase) -> None:
    """ "Orders by status" and "a pie of statuses" count, though no word says so."""
    query, cues = phrase.query, phrase.query.cues
    if query.measures or (query.ranking and query.ranking.by):
        return
    tables = [noun for noun in query.columns if noun.kind == "table" and not noun.marker]
    groups = [noun for noun in query.columns if noun not in tables]
    if any(
        noun.kind == "amount" and not noun.marker and not _is_step(phrase, noun) for noun in groups
    ):
        return
    if query.chart == "scatter" or "details" in cues or (query.ranking and not groups):
        return
    marked = [noun for noun in groups if noun.marker]
    is_summary = (
        "spread" in cues or query.chart in (*_SUMMARIES, "histogram") or query.share or query.change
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
            n.target.column and _is_one_row(phrase, n, n.table) and len(groups) > 1 for n in groups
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
        own = [
            n
            for n in others
            if n.table == table.table and n.target.via == table.target.via and not n.grain
        ]
        if is_grouped:
            is_home = any(m.table == table.table and not table.target.via for m in query.measures)
            # "Average price of products by category".
            is_spare = is_home and (bool(others) or not table.marker)
        else:
            is_asked_later = bool(others) and (
                table.is_owner
                or any(stop.start > table.start for stop in phrase.earlier(others[0], "stop"))
            )
            is_dot = query.chart == "scatter" and len(others) > 1 and table.marker != "split"
            is_spare = is_dot or (
                is_asked_later and not (table.marker and len(others) == 1 and "chart" in query.cues)
            )
            is_spare |= table.marker == "each" and len(own) > 1
            is_spare |= bool(others) and not labels_of(
                phrase.catalog.table(table.table), phrase.language
            )
        if is_spare:
            query.columns.remove(table)
            query.context.append(replace(table, is_owner=True))
    if query.chart == "scatter" and not is_grouped and len(query.columns) > 2:
        names = [
            n
            for n in query.columns
            if n.marker != "split"
            and n.kind == "attribute"
            and (not n.target.column or not phrase.column(n).is_numeric)
            and _is_one_row(phrase, n, n.table)
        ]
        query.columns = [noun for noun in query.columns if noun not in names]


def doubt_groups(phrase: Phrase) -> None:
    """People seldom group by a number with many values, or colour a scatter plot by one."""
    query = phrase.query
    fine = [n for n in query.columns if n.kind == "amount" and not _is_step(phrase, n)]
    query.cost += Cost.NO_MODIFIER * (
        len(fine) if query.measures else max(0, len(fine) - 2) * bool(query.chart)
    )


def draw_over_time(phrase: Phrase) -> None:
    query = phrase.query
    if not query.measures or query.columns or query.share:
        return
    if query.chart in ("line", "area"):
        query.columns.append(Mention(0, 0, "time", "grain", grain="auto", marker="by"))
    elif query.chart in ("bar", "pie", "scatter") and not (
        query.chart == "bar" and query.measures[1:]
    ):
        raise Misfit(f'A {query.chart} chart needs groups. Say what to split by, as in "by city".')


SHAPES = (
    compare_side_by_side,
    step_through_time,
    rank_groups_or_rows,
    settle_counts,
    settle_amounts,
    count_rows,
    drop_individuals,
    doubt_groups,
    draw_over_time,
)
