"""Sorts rows into places along an axis, series and panels."""

from collections.abc import Sequence
from dataclasses import dataclass

from tallytree.render.charts.spec import PALETTE
from tallytree.render.charts.timeline import read_timeline
from tallytree.render.frame import Column, Frame

_MOST_MEASURES = 6
_MOST_PERIODS = 400
# Beyond this ratio the smaller measure is too flat to read on the larger one's axis.
_SHARED_AXIS_RATIO = 5


@dataclass(frozen=True)
class Groups:
    labels: Sequence[str]
    # Each row's index into `labels`, or None for a row that is left out.
    of_row: Sequence[int | None]
    # The order means something, so a reader can tell an unlabelled group from its neighbours.
    is_sequence: bool = False

    def first(self, count: int) -> "Groups":
        kept = [group if group is not None and group < count else None for group in self.of_row]
        return Groups(self.labels[:count], kept, self.is_sequence)


def each_row(columns: Sequence[Column]) -> Groups:
    """A group for each row, so that two rows with one label stay apart."""
    labels = [" · ".join(texts) for texts in zip(*(c.texts for c in columns), strict=True)]
    return Groups(labels, range(len(labels)))


def distinct(column: Column) -> Groups:
    """A group for each value, in the order that they first appear."""
    labels = dict(zip(column.cells, column.texts, strict=True))
    index = {cell: number for number, cell in enumerate(labels)}
    return Groups(list(labels.values()), [index[cell] for cell in column.cells])


def in_sequence(column: Column) -> Groups | None:
    """Periods or numbers in order, and then nulls. A period without rows keeps its place."""
    timeline = read_timeline(column)
    if timeline is None and not (column.is_numeric and not column.is_id):
        return None
    keys = timeline.positions if timeline else column.numbers
    labels = {key: text for key, text in zip(keys, column.texts, strict=True) if key is not None}
    if timeline and len(timeline.periods) <= min(_MOST_PERIODS, 4 * len(labels)):
        labels = {period: timeline.label(period) for period in timeline.periods}
    order = sorted(labels)
    index = {key: number for number, key in enumerate(order)}
    return Groups(
        [labels[key] for key in order] + [column.words.none] * (None in keys),
        [len(order) if key is None else index[key] for key in keys],
        is_sequence=True,
    )


def largest_series(column: Column, measure: Column) -> Groups:
    """A series for each value, or for the largest where there are more values than colours."""
    groups = distinct(column)
    sizes = [0.0] * len(groups.labels)
    for group, number in zip(groups.of_row, measure.numbers, strict=True):
        sizes[group or 0] += abs(number or 0)
    kept = sorted(range(len(sizes)), key=lambda group: -sizes[group])[: len(PALETTE)]
    if ordered := in_sequence(column):
        rank = dict(zip(groups.of_row, ordered.of_row, strict=True))
        kept.sort(key=lambda group: rank[group] or 0)
    index: dict[int | None, int] = {group: number for number, group in enumerate(kept)}
    return Groups([groups.labels[group] for group in kept], [*map(index.get, groups.of_row)])


def repeats(*columns: Column) -> bool:
    """Whether two rows agree in all these columns, and so would be drawn over each other."""
    keys = list(zip(*(column.cells for column in columns), strict=True))
    return len(set(keys)) < len(keys)


def measures_by_panel(frame: Frame) -> list[list[Column]]:
    """Empty if the measures cannot be drawn. Colour tells measures apart only if it is free."""
    measures = list(frame.measures)
    drawable = all(m.is_numeric or all(cell is None for cell in m.cells) for m in measures)
    if not (drawable and any(m.is_numeric for m in measures)) or len(measures) > _MOST_MEASURES:
        return []
    sizes = [max(abs(number or 0) for number in measure.numbers) for measure in measures]
    alike = len({measure.is_percent for measure in measures}) == 1
    # A measure is always set against its own earlier value, however small that was.
    paired = len(measures) == 2 and measures[1].previous_of == measures[0].name
    close = max(sizes) <= _SHARED_AXIS_RATIO * min(sizes)
    if len(frame.dimensions) == 1 and alike and (paired or close):
        return [measures]
    return [[measure] for measure in measures]
