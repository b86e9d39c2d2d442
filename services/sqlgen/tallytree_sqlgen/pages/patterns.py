"""Gives a page's query other days or texts, without applying, compiling or describing it again."""

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from tallytree.errors import TallytreeError
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.compiler.redating import fixed_periods
from tallytree_sqlgen.pages.captions import with_notes
from tallytree_sqlgen.pages.filters.values import DATE_RANGE, Value
from tallytree_sqlgen.pages.model import Artifact, Requery
from tallytree_sqlgen.pages.stand_ins import are_only_bound, filled, with_stand_ins
from tallytree_sqlgen.planning.period_names import period_name
from tallytree_sqlgen.planning.reading import describe_for_other_dates
from tallytree_sqlgen.planning.titles import title_for
from tallytree_sqlgen.planning.wording import wording
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import substitute
from tallytree_sqlgen.plans.periods import resolve
from tallytree_sqlgen.queries import as_of, refilled
from tallytree_sqlgen.recent import Recent


@dataclass(frozen=True)
class Filtered:
    """An artifact's plan with some values applied, and all that follows from it."""

    plan: m.Plan
    requery: Requery
    # Otherwise it has kept its saved title.
    is_titled_by_plan: bool


@dataclass(frozen=True)
class _Dating:
    dates: m.Dates
    # The saved plan's own periods, which stay as they are.
    fixed: Mapping[m.Dates, m.Dates]
    describe: Callable[[m.Dates], str]


# In characters.
_PATTERNS = Recent[tuple[Filtered, _Dating | None]](budget=2_000_000)


class Patterns:
    def __init__(self, catalog: Catalog, now: datetime, language: str) -> None:
        self._catalog = catalog
        self._now = now
        self._language = language
        self._as_of = as_of(catalog, now)

    def find(self, artifact: Artifact, values: Mapping[str, Value]) -> Requery | None:
        """None unless it has learnt values that differ in nothing but their days and texts."""
        general, texts = with_stand_ins(values, artifact.filter_targets, self._catalog)
        pattern = _PATTERNS.find(self._key(artifact, general))
        return pattern and self._fill(*pattern, _dates_in(values), texts)

    def learn(
        self,
        artifact: Artifact,
        values: Mapping[str, Value],
        apply: Callable[[Mapping[str, Value]], Filtered],
    ) -> Requery:
        general, texts = with_stand_ins(values, artifact.filter_targets, self._catalog)
        if not texts:
            return self._keep(apply(values), values).requery
        # A refusal must quote the user's own values.
        with suppress(TallytreeError):
            self._keep(apply(general), general)
        return self.find(artifact, values) or apply(values).requery

    def _keep(self, filtered: Filtered, values: Mapping[str, Value]) -> Filtered:
        artifact, query = filtered.requery.artifact, filtered.requery.query
        dates = _dates_in(values)
        dating = self._dating(filtered, dates) if dates else None
        if (dating or not dates) and are_only_bound(query):
            key = self._key(artifact, values)
            _PATTERNS.keep(key, (filtered, dating), 5 * len(query.shown_sql))
        return filtered

    def _dating(self, filtered: Filtered, dates: m.Dates) -> _Dating | None:
        saved = filtered.requery.artifact.component.query
        assert isinstance(saved, m.Plan)
        fixed = {period: period for period in fixed_periods(saved)}
        if dates in fixed:
            # The filter's days can't be told from the plan's own.
            return None
        said = filtered.plan, dates, self._catalog, self._now, self._language
        describe = describe_for_other_dates(*said)
        return describe and _Dating(dates, fixed, describe)

    def _fill(
        self,
        pattern: Filtered,
        dating: _Dating | None,
        dates: m.Dates | None,
        texts: Mapping[str, str],
    ) -> Requery | None:
        before = pattern.requery
        if not (dates or texts):
            return before
        periods = {**dating.fixed, dating.dates: dates} if dating and dates else {}
        query = refilled(before.query, periods, texts, self._catalog, self._now)
        # With its saved values it has its saved reading.
        if query is None or query.shown_sql == before.artifact.shown_sql:
            return None
        title, reading, days = before.title, before.reading, before.days
        swaps = {key: (filled(a, texts), filled(b, texts)) for key, (a, b) in before.swaps.items()}
        if dating and dates:
            reading = with_notes(dating.describe(dates), query.notes, self._language)
            days = resolve(dates, self._now.date())
            if DATE_RANGE in swaps:
                name = period_name(dates, wording(self._language))
                swaps[DATE_RANGE] = swaps[DATE_RANGE][0], name
        if pattern.is_titled_by_plan:
            plan = _refilled_plan(pattern.plan, periods, texts)
            title = title_for(plan, self._catalog, self._language)
        reading = filled(reading, texts)
        return replace(before, query=query, title=title, reading=reading, days=days, swaps=swaps)

    def _key(self, artifact: Artifact, values: Mapping[str, Value]) -> Hashable:
        """A pattern holds on to its artifact, so no other can have that id."""
        shapes: dict[str, object] = dict(sorted(values.items()))
        if dates := _dates_in(values):
            days = resolve(dates, self._now.date())
            shapes[DATE_RANGE] = days.start is None, days.end is None
        # As text, since 1 and true compare equal.
        return self._as_of, id(artifact), repr(shapes)


def _dates_in(values: Mapping[str, Value]) -> m.Dates | None:
    dates = values.get(DATE_RANGE)
    return dates if isinstance(dates, m.Dates) else None


def _refilled_plan(
    plan: m.Plan, periods: Mapping[m.Dates, m.Dates], texts: Mapping[str, str]
) -> m.Plan:
    def change(node: m.Node) -> m.Node | None:
        if isinstance(node, m.Constant) and isinstance(node.value, str) and node.value in texts:
            return m.Constant(value=texts[node.value])
        return periods.get(node) if isinstance(node, m.Dates) else None

    return substitute(plan, change)
