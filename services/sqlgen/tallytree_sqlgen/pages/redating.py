"""Gives a page's query another date range, without applying, compiling or describing it again."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.compiler.redating import fixed_periods
from tallytree_sqlgen.pages.captions import with_notes
from tallytree_sqlgen.pages.filters.values import DATE_RANGE, Value
from tallytree_sqlgen.pages.model import Artifact, Requery
from tallytree_sqlgen.planning.period_names import period_name
from tallytree_sqlgen.planning.reading import describe_for_other_dates
from tallytree_sqlgen.planning.titles import title_for
from tallytree_sqlgen.planning.wording import wording
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import substitute
from tallytree_sqlgen.plans.periods import resolve
from tallytree_sqlgen.queries import as_of, redated
from tallytree_sqlgen.recent import Recent


@dataclass(frozen=True)
class _Pattern:
    """An artifact as it was prepared for one date range."""

    requery: Requery
    plan: m.Plan
    dates: m.Dates
    # The saved plan's own periods, which stay as they are.
    fixed: Mapping[m.Dates, m.Dates]
    describe: Callable[[m.Dates], str]
    is_titled_by_plan: bool


# In characters.
_PATTERNS = Recent[_Pattern](budget=1_000_000)


class Redating:
    def __init__(self, catalog: Catalog, now: datetime, language: str) -> None:
        self._catalog = catalog
        self._now = now
        self._language = language
        self._as_of = as_of(catalog, now)

    def find(self, artifact: Artifact, values: Mapping[str, Value]) -> Requery | None:
        """None unless it was prepared for values that differ in nothing but their days."""
        dates = values.get(DATE_RANGE)
        if not isinstance(dates, m.Dates):
            return None
        pattern = _PATTERNS.find(self._key(artifact, values, dates))
        if pattern is None:
            return None
        before = pattern.requery
        changes = {**pattern.fixed, pattern.dates: dates}
        query = redated(before.query, changes, self._catalog, self._now)
        if query is None or query.shown_sql == artifact.shown_sql:
            return None
        title, swaps = before.title, dict(before.swaps)
        if pattern.is_titled_by_plan:
            plan = substitute(pattern.plan, lambda node: dates if node == pattern.dates else None)
            title = title_for(plan, self._catalog, self._language)
        if DATE_RANGE in swaps:
            swaps[DATE_RANGE] = swaps[DATE_RANGE][0], period_name(dates, wording(self._language))
        reading = with_notes(pattern.describe(dates), query.notes, self._language)
        days = resolve(dates, self._now.date())
        return replace(before, query=query, title=title, reading=reading, days=days, swaps=swaps)

    def keep(
        self, requery: Requery, values: Mapping[str, Value], plan: m.Plan, is_titled_by_plan: bool
    ) -> None:
        """`plan` is the artifact's, with the values applied."""
        dates, saved = values.get(DATE_RANGE), requery.artifact.component.query
        if not isinstance(dates, m.Dates) or isinstance(saved, str):
            return
        fixed = {period: period for period in fixed_periods(saved)}
        describe = describe_for_other_dates(plan, dates, self._catalog, self._now, self._language)
        # Where the saved plan has the same days, the filter's can't be told from its own.
        if describe and dates not in fixed:
            pattern = _Pattern(requery, plan, dates, fixed, describe, is_titled_by_plan)
            key = self._key(requery.artifact, values, dates)
            _PATTERNS.keep(key, pattern, 5 * len(requery.query.shown_sql))

    def _key(self, artifact: Artifact, values: Mapping[str, Value], dates: m.Dates) -> Hashable:
        """A pattern holds on to its artifact, so no other can have that id."""
        # As text, since 1 and true compare equal.
        others = repr(sorted(item for item in values.items() if item[0] != DATE_RANGE))
        ends = resolve(dates, self._now.date())
        return self._as_of, id(artifact), others, ends.start is None, ends.end is None
