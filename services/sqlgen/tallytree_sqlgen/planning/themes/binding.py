"""Fills a theme's slots from a schema, by the roles of its columns."""

from collections.abc import Iterator
from dataclasses import replace

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.catalog.naming import name_words
from tallytree_sqlgen.planning.asking import Asker
from tallytree_sqlgen.planning.drafts import MAX_COMPONENTS, Declined, Draft, Part
from tallytree_sqlgen.planning.fields import is_timeline
from tallytree_sqlgen.planning.filters import (
    can_compare,
    filters_of,
    periods_of,
    under_filters_of,
    with_comparison,
    with_filters,
)
from tallytree_sqlgen.planning.labels import subject_name
from tallytree_sqlgen.planning.period_names import dated_name, resolved_days
from tallytree_sqlgen.planning.themes.groups import Group, groups_of
from tallytree_sqlgen.planning.themes.library import Role, Slot, Theme, Title, in_language
from tallytree_sqlgen.planning.themes.measures import (
    adds_up,
    is_average,
    key_measures,
    with_plain_counts,
)
from tallytree_sqlgen.planning.themes.timing import period_of, timeline_of
from tallytree_sqlgen.planning.wording import capitalised
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import all_of, between, map_paths, walk
from tallytree_sqlgen.plans.periods import resolve
from tallytree_sqlgen.queries import prepare

# A line needs more points than this to show a shape.
_FEW_POINTS_DAYS = {"day": 4, "week": 28, "month": 125, "quarter": 370, "year": 1500}


class Binder:
    """`asked` is what the request says beside the theme's word: measures, filters and groups."""

    def __init__(self, name: str, theme: Theme, asked: Part, asker: Asker) -> None:
        self._name, self._theme, self._asked, self._asker = name, theme, asked, asker
        self._catalog, self._say = asker.catalog, asker.say
        self._today = asker.request.now.date()
        self._notes: list[str] = []
        plan = with_plain_counts(self._at_its_own_table(asked.plan), self._catalog)
        self._named = plan.dimensions
        self._subject = m.Plan(
            source=plan.source, measures=plan.measures, where=all_of(filters_of(plan))
        )
        self._timeline = timeline_of(self._subject, self._catalog)
        self._measures = key_measures(self._subject, self._catalog)
        self._groups = groups_of(self._subject, self._catalog)
        self._shown: list[tuple[m.Expression, m.Expression]] = []
        self._subject_name = subject_name(self._subject, self._catalog, self._say.language)

    def draft(self) -> Draft:
        self._settle_period()
        parts: list[Part] = []
        named = [Group(d, size=1000) for d in self._named if not is_timeline(d)]
        for slot in self._theme.components:
            if slot.by not in (None, "time"):
                top = self._asked.plan.top
                first = Slot(by="any", top=top.count if top else slot.top, compare=slot.compare)
                parts += [self._breakdown(first, self._measures[0], group) for group in named]
                named = []
            filled = [part for part in self._fill(slot) if self._compiles(part)]
            if slot.required and not filled:
                raise self._lacks(slot.by if slot.by not in (None, "weekday") else "time")
            title = self._title(slot.title) if slot.title and len(filled) == 1 else ""
            parts += [replace(part, title=title) for part in filled]
        parts += [self._breakdown(Slot(), self._measures[0], group) for group in named]
        if not parts:
            raise self._lacks("any")
        parts[0] = replace(parts[0], remarks=self._asked.remarks)
        return Draft(
            tuple(parts[:MAX_COMPONENTS]),
            self._title(self._theme.title),
            self._name,
            tuple(self._notes),
            self._asked.label,
            self._asked.is_exact,
        )

    def _at_its_own_table(self, plan: m.Plan) -> m.Plan:
        root = next((n.root for n in walk(plan.measures[0]) if isinstance(n, m.Aggregate)), ())
        source = self._catalog.destination(plan.source, root).name
        moved = map_paths(plan, lambda path: between(root, path))
        return moved.model_copy(update={"source": source})

    def _settle_period(self) -> None:
        timeline, say, today = self._timeline, self._say, self._today
        if timeline is None:
            return
        compares = any(slot.compare for slot in self._theme.components)
        self._years_as_dates(timeline.field)
        if compares:
            self._subject = with_filters(
                self._subject, list(map(_so_far, filters_of(self._subject)))
            )
        period = period_of(self._subject)
        if period and not timeline.overlaps(period, today):
            days = resolved_days(period, today, say)
            self._notes.append(
                say("notes.outside_data", first=timeline.first, last=timeline.last, period=days)
            )
        elif period and compares and not timeline.covers_the_one_before(period, today):
            self._notes.append(say("notes.partly_compared", first=timeline.first))
        is_open = self._theme.period == "recent" and not periods_of(self._subject, self._catalog)
        if is_open and (period := timeline.recent_period(today)):
            during = m.During(field=timeline.field, period=period)
            self._subject = with_filters(self._subject, [*filters_of(self._subject), during])
            self._notes.append(say("notes.default_period", period=dated_name(period, today, say)))

    def _years_as_dates(self, field: m.Field) -> None:
        """A filter on a year column has no period before it, but the same year in dates has."""
        table = self._catalog.destination(self._subject.source, field.path)
        tests = filters_of(self._subject)
        for index, test in enumerate(tests):
            match test:
                case m.Compare(
                    left=m.Field() as year, operator="=", right=m.Constant(value=int(n))
                ):
                    is_part = year.column in table.column(field.column).parts
                    if is_part and name_words(year.column) == ("year",) and 1 < n < 9999:
                        days = m.Dates.model_validate(
                            {"first": f"{n:04}-01-01", "last": f"{n:04}-12-31"}
                        )
                        tests[index] = m.During(field=field, period=days)
        self._subject = with_filters(self._subject, tests)

    def _fill(self, slot: Slot) -> Iterator[Part]:
        if slot.ask:
            yield from self._from_words(slot.ask, slot)
            return
        for measure in self._measures_for(slot):
            if slot.by is None:
                if not (slot.required and slot.compare) or can_compare(self._subject):
                    yield Part(self._plan(slot, measure), slot.chart)
            elif slot.by == "time" or slot.by == "weekday":
                yield from self._over_time(slot, measure)
            else:
                for _ in range(slot.repeat):
                    if group := self._next_group(slot.by, measure):
                        yield self._breakdown(slot, measure, group)

    def _measures_for(self, slot: Slot) -> list[m.Measure]:
        match slot.measure:
            case "main":
                return self._measures[:1]
            case "second":
                return self._measures[1:2]
            case "average":
                return list(filter(is_average, self._measures[1:]))[:1]
        return self._measures

    def _next_group(self, role: Role, measure: m.Measure) -> Group | None:
        if len(self._shown) >= self._theme.most_breakdowns:
            return None
        fitting = (group for group in self._groups if group.plays(role))
        return next((g for g in fitting if (measure.of, g.dimension.of) not in self._shown), None)

    def _breakdown(self, slot: Slot, measure: m.Measure, group: Group) -> Part:
        self._shown.append((measure.of, group.dimension.of))
        dimensions = (group.dimension, *self._split(slot, group))
        plan = self._plan(slot, measure, *dimensions)
        if slot.top and group.size > slot.top:
            per = tuple(dimension.name for dimension in plan.dimensions[1:])
            top = m.Top(count=slot.top, by=measure.name, per=per)
            plan = plan.model_copy(update={"top": top})
        else:
            plan = plan.model_copy(update={"order": (m.Order(by=measure.name, descending=True),)})
        is_misleading = slot.chart == "pie" and (plan.top or not adds_up(measure))
        return Part(plan, None if is_misleading else slot.chart)

    def _split(self, slot: Slot, taken: Group | None = None) -> list[m.Dimension]:
        fitting = (g for g in self._groups if slot.split and g.plays(slot.split) and g != taken)
        return [group.dimension for group in fitting][:1]

    def _over_time(self, slot: Slot, measure: m.Measure) -> Iterator[Part]:
        split, period = self._split(slot), period_of(self._subject)
        if self._timeline is None or (slot.split and not split):
            return
        named = next((d.grain for d in self._named if is_timeline(d)), None)
        grain = named or self._timeline.grain(period, self._today)
        grain = "weekday" if slot.by == "weekday" else grain
        time = m.Dimension(name=grain, of=self._timeline.field, grain=grain)
        days = resolve(period or m.Dates(), self._today)
        span = (days.last or self._timeline.last) - (days.start or self._timeline.first)
        is_short = span.days < _FEW_POINTS_DAYS.get(grain, 0)
        chart = slot.chart or ("bar" if is_short else None)
        yield Part(self._plan(slot, measure, time, *split), chart)

    def _plan(self, slot: Slot, measure: m.Measure, *dimensions: m.Dimension) -> m.Plan:
        apart = tuple(
            d.model_copy(update={"name": f"{d.name}_group"}) if d.name == measure.name else d
            for d in dimensions
        )
        plan = self._subject.model_copy(update={"measures": (measure,), "dimensions": apart})
        return with_comparison(plan) if slot.compare else plan

    def _from_words(self, question: str, slot: Slot) -> Iterator[Part]:
        text = question.replace("{measure}", self._measures[0].name.replace("_", " "))
        readings = self._asker.readings(text)
        if len(readings) == 1 and not readings[0].label:
            [part] = readings
            if plan := under_filters_of(self._subject, part.plan, self._catalog):
                plan = with_comparison(plan) if slot.compare else plan
                yield replace(part, query=plan, chart=slot.chart or part.chart)
                return
        if slot.required:
            raise self._asker.declined(text, before=self._say("refusals.part", part=text))
        self._notes.append(self._say("notes.slot_skipped", part=text))

    def _compiles(self, part: Part) -> bool:
        try:
            prepare(part.plan, self._catalog, self._asker.request.now)
        except InvalidArgument:
            return False
        return True

    def _title(self, title: Title) -> str:
        text = in_language(title, self._say.language)
        return capitalised(text.replace("{subject}", self._subject_name))

    def _lacks(self, role: str | None) -> Declined:
        needs = self._say(f"roles.{role}")
        message = self._say(
            "refusals.theme_needs", theme=self._name, role=needs, subject=self._subject_name
        )
        return Declined("NO_SUCH_DATA", message)


def _so_far(test: m.Predicate) -> m.Predicate:
    """A month in progress is set against as much of the month before, not against all of it."""
    match test:
        case m.During(period=m.Calendar(offset=0) as period) if period.unit != "day":
            return m.During(field=test.field, period=period.model_copy(update={"to_date": True}))
    return test
