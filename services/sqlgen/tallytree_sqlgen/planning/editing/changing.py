"""Follow-ups that change components: a filter for all; a grain, chart or top N where it fits."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from tallytree_sqlgen.planning.asking import Asker
from tallytree_sqlgen.planning.component_types import charts_for
from tallytree_sqlgen.planning.drafts import Declined, Draft, Part
from tallytree_sqlgen.planning.editing.page import Page
from tallytree_sqlgen.planning.editing.removing import filters_named
from tallytree_sqlgen.planning.fields import fields_of, is_earlier_value, is_timeline
from tallytree_sqlgen.planning.filters import (
    carry,
    filters_of,
    is_period,
    with_comparison,
    with_filters,
    without_comparison,
)
from tallytree_sqlgen.planning.measuring import names_no_measure
from tallytree_sqlgen.planning.outcomes import Refusal
from tallytree_sqlgen.planning.page_words import chart_named, pattern
from tallytree_sqlgen.plans import model as m

_TARGET = r"(?P<target>(?:the )?(?:[\w'-]+ ){0,5}?(?:<component>|<charts>|<trend>)(?: [0-9]+)?)"
_TARGETED = (
    rf"(?P<change>.+) <instead_of> {_TARGET}",
    rf"(?:<change> ){_TARGET} (?:<into> )?(?P<change>.+)",
    rf"(?:<preposition> )?{_TARGET}[,:]? (?:<into> )?(?P<change>.+)",
    rf"(?P<change>.+) (?:in|on|for) (?=the ){_TARGET}(?: only)?",
)
_CHART = r"(?:<into> )?(?:<article> )?(?P<chart><charts>)(?: <component>)?"


def change(text: str, page: Page, asker: Asker) -> list[Draft]:
    """None if the words are a new question, or a change that the built-in planner makes alone."""
    targets, words = _targets(text, page)
    words = _plainly(words, page, asker)
    if len(page.parts) == 1 and words == text:
        return []
    if found := pattern(_CHART).fullmatch(words):
        return [_with_chart(chart_named(found["chart"]), targets, page, asker)]
    if targets and not set(targets) & set(page.planned):
        title = page.shown[targets[0]]
        raise Declined("NOT_UNDERSTOOD", asker.say("refusals.written_sql", part=title))
    bare = {n: _bare(page.parts[n]) for n in page.planned if not targets or n in targets}
    fresh = [part.plan for part in asker.readings(words)]
    is_edit = bool(targets) or words != text or names_no_measure(words)
    refined = {}
    for n, part in bare.items():
        readings = asker.readings(words, part)
        is_new = not is_edit and [reading.plan for reading in readings] == fresh
        if readings and not is_new and (targets or _measures(readings[0]) == _measures(part)):
            refined[n] = readings
    if refined:
        return _Change(page, asker, bare, refined, is_targeted=bool(targets)).drafts()
    for part in bare.values():
        outcome = asker.verdict(words, part).outcome
        if not fresh and isinstance(outcome, Refusal) and outcome.reason != "READ_ONLY":
            raise asker.declined(words, part)
    if not fresh and (targets or words != text):
        raise Declined("NOT_UNDERSTOOD", asker.say("refusals.nothing_fits"))
    return []


def _targets(text: str, page: Page) -> tuple[list[int], str]:
    """The components that are named, and the rest of the words."""
    for shape in _TARGETED:
        found = pattern(shape).fullmatch(text)
        if not found or pattern("(?:the )?<page>").fullmatch(found["target"]):
            continue
        is_definite = pattern(r"the |<ordinals>|.* [0-9]+$").match(found["target"])
        is_question = pattern("of ").match(found["change"])
        if is_definite and not is_question and (targets := page.named(found["target"])):
            return targets, found["change"]
    return [], text


def _plainly(text: str, page: Page, asker: Asker) -> str:
    """ "Change the grain to week" is "by week". "Change the price to 5" stays as it is."""
    if found := pattern(r"(?:<add> )?(?:a )?<filter> (?:<into>|on|by) (.+)").fullmatch(text):
        return f"only {found[1]}"
    setting = r"<change> (?:the )?(?:(?P<what>.+?) )??<into> (?P<to>.+)"
    found = pattern(setting).fullmatch(text) or pattern(
        r"<change> (?:(?P<what>it|them|everything) |(?=(?:an? )?<charts>))(?P<to>.+)"
    ).fullmatch(text)
    if found:
        what, to = found["what"] or "it", found["to"]
        if pattern("<limit>(?: [0-9]+)?").fullmatch(what):
            return f"top {to}" if to.isdigit() else to
        if pattern("<grain>").fullmatch(what) and not pattern("<grouping>|<cadence>").match(to):
            return f"by {to}"
        if pattern("<page>|<grain>").fullmatch(what):
            text = to
        elif pattern("<period>|(?:.+ )?<filter>").fullmatch(what) or filters_named(
            what, page, asker
        ):
            return f"only {to}"
    return f"by {text}" if pattern("<unit>").fullmatch(text.removesuffix("s")) else text


def _bare(part: Part) -> Part:
    return Part(without_comparison(part.plan), part.chart)


def _measures(part: Part) -> list[m.Expression]:
    return [measure.of for measure in part.plan.measures]


def _groups(plan: m.Plan) -> list[m.Expression]:
    return [dimension.of for dimension in (*plan.dimensions, *plan.details)]


def _with_chart(chart: str | None, targets: Sequence[int], page: Page, asker: Asker) -> Draft:
    fitting = targets or [n for n in page.planned if _suits(chart, page.parts[n].plan, asker)]
    fitting = [0] if len(page.parts) == 1 else fitting
    if not fitting:
        raise Declined("NOT_UNDERSTOOD", asker.say("refusals.nothing_fits"))
    return page.edited(
        [replace(p, chart=chart) if n in fitting else p for n, p in enumerate(page.parts)]
    )


def _suits(chart: str | None, plan: m.Plan, asker: Asker) -> bool:
    """Unless it is named, a trend does not become a pie, nor a ranking a line."""
    over_time = any(map(is_timeline, plan.dimensions))
    is_apt = {"line": over_time, "area": over_time, "pie": not over_time}.get(chart or "", True)
    return bool(_groups(plan)) and is_apt and chart in charts_for(plan, asker.catalog)


class _Change:
    """Applies to a page what the built-in planner made of a follow-up on each component."""

    def __init__(
        self,
        page: Page,
        asker: Asker,
        before: Mapping[int, Part],
        after: Mapping[int, Sequence[Part]],
        is_targeted: bool,
    ) -> None:
        self._page, self._asker, self._before, self._after = page, asker, before, after
        self._is_targeted = is_targeted or len(page.parts) == 1
        # "By week" keeps the groups of a trend, and "top 3 artists" those of the artists.
        self._kept = [n for n in after if _groups(after[n][0].plan) == _groups(before[n].plan)]
        self._lead = (self._kept or list(after))[0]

    def drafts(self) -> list[Draft]:
        return [self._draft(choice) for choice in range(len(self._after[self._lead]))]

    def _draft(self, choice: int) -> Draft:
        page, say = self._page, self._asker.say
        after = {n: found[min(choice, len(found) - 1)] for n, found in self._after.items()}
        lead, parts, notes = after[self._lead], list(page.parts), []
        old = filters_of(self._before[self._lead].plan)
        added = [test for test in filters_of(lead.plan) if test not in old]
        dropped = [test for test in old if test not in filters_of(lead.plan)]
        reshaped = self._reshaped(after)
        for n in reshaped:
            parts[n] = self._in_shape(parts[n], after[n])
        for n, part in enumerate(parts):
            if not (added or dropped) or (self._is_targeted and n not in self._before):
                continue
            if isinstance(part.query, str):
                raise Declined("NOT_UNDERSTOOD", say("refusals.written_sql", part=part.title))
            if plan := self._filtered(part.query, added, dropped, lead.plan):
                parts[n] = replace(part, query=plan)
            elif n in after:
                parts[n] = replace(part, query=with_filters(part.query, filters_of(after[n].plan)))
            else:
                notes.append(say("notes.unfiltered", part=page.shown[n]))
        if not (self._kept or self._is_targeted):
            parts.append(replace(lead, label=""))
        else:
            parts[self._lead] = replace(
                parts[self._lead], remarks=lead.remarks, is_exact=lead.is_exact
            )
        return page.edited(parts, lead.label, notes)

    def _reshaped(self, after: Mapping[int, Part]) -> list[int]:
        if self._is_targeted:
            return list(after)
        before = self._before
        grouped = [n for n in self._kept if _groups(before[n].plan)]
        if any(after[n].plan.top != before[n].plan.top for n in grouped):
            named = [n for n in grouped if not any(d.grain for d in before[n].plan.dimensions)]
            return [n for n in named if before[n].plan.top] or named or grouped
        if any(after[n].plan.order != before[n].plan.order for n in grouped):
            return [n for n in grouped if before[n].chart not in ("line", "area")] or grouped
        return [
            n
            for n in grouped
            if after[n].plan.dimensions != before[n].plan.dimensions
            or _suits(after[n].chart, after[n].plan, self._asker)
        ]

    def _in_shape(self, part: Part, refined: Part) -> Part:
        plan = with_filters(refined.plan, filters_of(part.plan))
        if refined.plan.source != part.plan.source:
            plan = refined.plan
        for measure in part.plan.measures:
            if is_earlier_value(measure, part.plan) and isinstance(measure.of, m.Shift):
                plan = with_comparison(plan, measure.of.unit)
        is_same = (plan.dimensions, plan.top) == (part.plan.dimensions, part.plan.top)
        return replace(part, query=plan, chart=refined.chart, title=part.title * is_same)

    def _filtered(
        self,
        plan: m.Plan,
        added: Sequence[m.Predicate],
        dropped: Sequence[m.Predicate],
        origin: m.Plan,
    ) -> m.Plan | None:
        catalog = self._asker.catalog
        carried = [test for t in added if (test := carry(t, origin, plan, catalog))]
        if len(carried) < len(added):
            return None
        gone = [carry(test, origin, plan, catalog) for test in dropped]
        # "And Chile?" replaces Peru, where "except Chile" adds to what is there.
        replacing = [test for test in carried if isinstance(test, m.In | m.During)]
        is_dated = any(isinstance(test, m.During) for test in replacing)
        kept = [
            test
            for test in filters_of(plan)
            if test not in gone
            and fields_of(test) not in map(fields_of, replacing)
            and not (is_dated and dropped and is_period(test, plan, catalog))
        ]
        return with_filters(plan, [*kept, *carried])
