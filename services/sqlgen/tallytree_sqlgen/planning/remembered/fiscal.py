"""Fiscal years. A request is planned as if on the calendar, and its plan is then moved."""

import re
from datetime import date, timedelta
from typing import Any

from dateutil.relativedelta import relativedelta

from tallytree_sqlgen.planning.outcomes import Fact
from tallytree_sqlgen.planning.remembered.words import languages, plain
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.periods import start_of

_DAY = timedelta(days=1)


def first_month(fact: Fact) -> int | None:
    for words in languages().values():
        if found := re.search(words.fiscal_year, plain(fact.text), re.IGNORECASE):
            for month, name in enumerate(words.months, start=1):
                if re.search(name, found["month"], re.IGNORECASE):
                    # A year that starts on the 6th is not one that we can count in.
                    day = re.search(r"(?<!\d)(\d{1,2})(?![\d月])", found["month"])
                    if found["ends"]:
                        return month % 12 + 1 if not day or int(day[1]) >= 28 else None
                    return month if not day or day[1] == "1" else None
    return None


def on_the_calendar(text: str) -> str:
    for words in languages().values():
        for fiscal, ordinary in words.fiscal:
            text = re.sub(fiscal, ordinary, text, flags=re.IGNORECASE)
    return text


def says_relative_year(text: str) -> bool:
    return any(
        re.search(words.relative_year, text, re.IGNORECASE) for words in languages().values()
    )


def moved(
    plan: m.Plan, month: int, latest_by: date | None, kept: set[m.Node], ahead: int
) -> m.Plan:
    """A fiscal year is named for the year in which it ends.

    Where the request named no year, a period is the latest one that has begun by `latest_by`.
    Nodes in `kept` come from the page that the request refines, and stay as they are.
    `ahead` is 1 where "Q4 last year" was counted from a calendar year that the fiscal one is past.
    """

    def visit(node: Any) -> Any:
        if isinstance(node, tuple):
            return tuple(map(visit, node))
        if not isinstance(node, m.Node) or (isinstance(node, m.Dates) and node in kept):
            return node
        if isinstance(node, m.Dates):
            return _moved_dates(node, month, latest_by, ahead)
        changes = {name: visit(value) for name, value in vars(node).items()}
        if isinstance(node, m.Calendar | m.Dimension):
            unit = node.unit if isinstance(node, m.Calendar) else node.grain
            changes |= {"year_start": month} if unit in ("year", "quarter") else {}
        return node.model_copy(update=changes)

    result: m.Plan = visit(plan)
    return result


def _moved_dates(dates: m.Dates, month: int, latest_by: date | None, ahead: int) -> m.Dates:
    edges = [dates.first, dates.last + _DAY if dates.last else None]
    if month == 1 or any(edge and start_of("quarter", edge) != edge for edge in edges):
        return dates
    shifts = [
        relativedelta(months=month - 13 + 12 * years)
        for years in ((2, 1, 0) if latest_by else (ahead,))
    ]
    begun = (s for s in shifts if not (latest_by and edges[0]) or edges[0] + s <= latest_by)
    shift = next(begun, shifts[-1])
    first, end = (edge + shift if edge else None for edge in edges)
    return m.Dates(first=first, last=end - _DAY if end else None)
