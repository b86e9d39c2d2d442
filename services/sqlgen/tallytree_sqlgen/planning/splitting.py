"""Reads one request as several components. No part of it is ever left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

from tallytree_sqlgen.planning.asking import Asker
from tallytree_sqlgen.planning.drafts import Declined, Draft, Part
from tallytree_sqlgen.planning.fields import fields_of
from tallytree_sqlgen.planning.filters import filters_of, narrowed, periods_of
from tallytree_sqlgen.planning.labels import relabelled
from tallytree_sqlgen.planning.localising import as_written
from tallytree_sqlgen.planning.measuring import names_no_measure, with_measure_of
from tallytree_sqlgen.planning.page_words import essence, outside_quotes, pattern
from tallytree_sqlgen.planning.titles import scope_of, title_for
from tallytree_sqlgen.plans.model import Plan, Predicate

_MAX_PIECES = 12
_MAX_CHOICES = 8
_SEPARATOR = r" ?(?:(?:;|,(?![0-9]{3})|\.(?= )) ?(?:<separator> )?| <separator> )"


@dataclass(frozen=True)
class _Segment:
    text: str
    readings: Sequence[Part]


class Splitter:
    def __init__(self, text: str, asker: Asker) -> None:
        self._text = text = essence(text)
        self._asker = asker
        cuts = outside_quotes(pattern(_SEPARATOR), text)
        if pattern(".<drawing_detail>").search(text):
            cuts = [cut for cut in cuts if ";" in cut[0]]
        self._starts = [0, *(cut.end() for cut in cuts)]
        self._ends = [*(cut.start() for cut in cuts), len(text)]
        self._joints = [cut[0].strip() for cut in cuts]
        self._count = len(self._starts)
        self._failed: set[int] = set()

    def lists_charts(self) -> bool:
        """Whether two pieces each have a grouping or a ranking of their own."""
        return self._count <= _MAX_PIECES and self._charts_in(0, self._count) > 1

    def drafts(self) -> list[Draft]:
        """None if the request is no list of statistics. Raises Declined for a part that fails."""
        if not 1 < self._count <= _MAX_PIECES:
            return []
        segments = self._segments(0, None)
        if segments is None:
            return []
        choices = islice(product(*(segment.readings for segment in segments)), _MAX_CHOICES)
        return [draft for parts in choices for draft in self._pages(segments, parts)]

    def declined(self) -> Declined | None:
        """Names the first part that fails, if others do not."""
        if not self._failed or not self.lists_charts():
            return None
        start = max(self._failed)
        later = range(start + 1, self._count)
        end = next((n for n in later if self._charts_in(start, n + 1) > 1), self._count)
        text = self._span(start, end)
        named = self._asker.say("refusals.part", part=as_written(text, self._asker.request))
        return self._asker.declined(text, before=named)

    def _span(self, start: int, end: int) -> str:
        return essence(self._text[self._starts[start] : self._ends[end - 1]])

    def _charts_in(self, start: int, end: int) -> int:
        pieces = [self._span(n, n + 1) for n in range(start, end)]
        # "In 2024" opens a request, but goes on with it anywhere else.
        pieces[0] = pattern("^<continuation> ").sub("", pieces[0]) if start == 0 else pieces[0]
        own = pattern(r"(?!<continuation>|<grouping>).*?(?:<grouping>|<ranking>|<trend>|<cadence>)")
        return sum(bool(own.match(piece)) for piece in pieces)

    def _segments(self, start: int, lender: Plan | None) -> list[_Segment] | None:
        """The longest stretches that are each one statistic."""
        if start == self._count:
            return []
        if start in self._failed:
            return None
        for end in range(self._count - (start == 0), start, -1):
            if self._charts_in(start, end) > 1 or self._goes_on(start, end):
                continue
            text = self._span(start, end)
            if lender is None and names_no_measure(text) and (later := self._after(text, end)):
                return later
            if readings := self._read(text, lender):
                rest = self._segments(end, readings[0].plan)
                if rest is not None:
                    return [_Segment(text, readings), *rest]
        self._failed.add(start)
        return None

    def _after(self, text: str, end: int) -> list[_Segment] | None:
        """An opening part with no measure takes that of the next one."""
        rest = self._segments(end, None)
        readings = self._read(text, rest[0].readings[0].plan) if rest else []
        return [_Segment(text, readings), *rest] if rest and readings else None

    def _goes_on(self, start: int, end: int) -> bool:
        """In "orders and revenue by month", the orders are by month too."""
        if end == self._count:
            return False
        if pattern("<continuation>").match(self._text[self._starts[end] :]):
            return self._joints[end - 1] != ";"
        text = self._span(start, end)
        stands_alone = self._charts_in(start, end) or pattern("(?:the )?<total>").match(text)
        return self._joints[end - 1] == "and" and not stands_alone

    def _read(self, text: str, lender: Plan | None) -> list[Part]:
        if lender and lender.measures and names_no_measure(text):
            return with_measure_of(lender, text, self._asker)
        readings = self._asker.readings(text)
        is_listed = pattern("(?:the )?<ranking>|list ").match(text)
        return readings if is_listed or all(part.plan.measures for part in readings) else []

    def _pages(self, segments: Sequence[_Segment], chosen: Sequence[Part]) -> Iterator[Draft]:
        say, catalog = self._asker.say, self._asker.catalog
        parts = self._share_periods(chosen)
        label = say("joints.clause").join(part.label for part in parts if part.label)

        def others(part: Part) -> list[Predicate]:
            return [t for t in filters_of(part.plan) if t not in periods_of(part.plan, catalog)]

        if pattern("<preposition>").match(self._text):
            parts = [self._narrow(part, others(parts[0]), parts[0]) for part in parts]
        last, closing = parts[-1], others(parts[-1])
        if not closing or any(map(others, parts[:-1])):
            yield Draft(tuple(parts), label=label)
            return
        # A closing filter may be about the last part, or about them all.
        is_shared = names_no_measure(segments[-1].text)
        try:
            everywhere = tuple(self._narrow(part, closing, last) for part in parts)
        except Declined:
            everywhere = ()
        if not everywhere or not (is_shared or _ends_with_filter(segments[-1].text)):
            yield Draft(tuple(parts), label=label)
        elif is_shared:
            yield Draft(everywhere, label=label)
        else:
            scope = say.listed(scope_of(closing, last.plan, catalog, say), "comma")
            for option, key in ((everywhere, "choices.all"), (tuple(parts), "choices.last")):
                yield Draft(option, label=f"{label} {say(key, filter=scope)}".strip())

    def _share_periods(self, parts: Sequence[Part]) -> list[Part]:
        """A part with no period takes that of the next one, or else of the one before."""
        catalog = self._asker.catalog
        shared = []
        for index, part in enumerate(parts):
            nearest = (*parts[index:], *reversed(parts[:index]))
            dated = next((p for p in nearest if periods_of(p.plan, catalog)), part)
            tests = [] if dated is part else periods_of(dated.plan, catalog)
            shared.append(self._narrow(part, tests, dated))
        return shared

    def _narrow(self, part: Part, tests: Sequence[Predicate], origin: Part) -> Part:
        own = [fields_of(test) for test in filters_of(part.plan)]
        if part.plan.source == origin.plan.source:
            tests = [test for test in tests if fields_of(test) not in own]
        if not tests:
            return part
        say, catalog = self._asker.say, self._asker.catalog
        if plan := narrowed(part.plan, tests, origin.plan, catalog):
            return replace(part, query=plan)
        scope = say.listed(scope_of(tests, origin.plan, catalog, say), "comma")
        title = title_for(relabelled(part.plan, catalog, say.language), catalog, say.language)
        raise Declined("CANNOT_COMBINE", say("refusals.unfiltered", filter=scope, part=title))


def _ends_with_filter(text: str) -> bool:
    return bool(pattern(r"(?:<grouping>|<ranking>).* (?:<preposition>|where|only) ").search(text))
