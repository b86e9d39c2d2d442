"""Cuts a request into mentions in the cheapest ways that explain every word."""

from collections import defaultdict
from dataclasses import dataclass

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.links.linking import Links
from tallytree_sqlgen.planning.builtin.mentions import Mention
from tallytree_sqlgen.planning.builtin.routes import distance

_BEAM = 40
_MOST_BEHIND = 2.4
_NEAR = 4


@dataclass(frozen=True, slots=True)
class Reading:
    # Without filler.
    mentions: tuple[Mention, ...] = ()
    cost: float = 0.0
    # The tables of its nouns, and those of them that it names outright.
    tables: frozenset[str] = frozenset()
    named: frozenset[str] = frozenset()


def readings(links: Links, catalog: Catalog) -> list[Reading]:
    """Cheapest first."""
    ending: dict[int, list[Mention]] = defaultdict(list)
    for mention in links.mentions:
        ending[mention.end].append(mention)
    search = _Search(catalog)
    best = [[Reading()]]
    for end in range(1, len(links.tokens) + 1):
        longer = [search.extend(earlier, m) for m in ending[end] for earlier in best[m.start]]
        longer.sort(key=lambda reading: reading.cost)
        kept: dict[tuple[Mention, ...], Reading] = {}
        for reading in longer:
            if len(kept) == _BEAM or reading.cost > longer[0].cost + _MOST_BEHIND:
                break
            kept.setdefault(reading.mentions, reading)
        best.append(list(kept.values()))
    return best[-1]


class _Search:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._joins: dict[frozenset[str], int] = {}

    def extend(self, reading: Reading, mention: Mention) -> Reading:
        cost = reading.cost + Cost.SPAN + mention.cost + mention.misfit
        tables, named = reading.tables, reading.named
        if mention.kind == "filler":
            return Reading(reading.mentions, cost, tables, named)
        if mention.table:
            cost += _affinity(reading.mentions, mention)
        if mention.table and mention.kind != "value":
            tables = tables | {mention.table}
            if mention.kind == "table" and not mention.target.via and mention.cost < Cost.SYNONYM:
                named = named | {mention.table}
            cost += self._spread(tables, named) - self._spread(reading.tables, reading.named)
        return Reading((*reading.mentions, mention), cost, tables, named)

    def _spread(self, tables: frozenset[str], named: frozenset[str]) -> float:
        """The cost of the joins between some tables. One that is asked for by name is free."""
        if len(tables) < 2:
            return 0.0
        if tables not in self._joins:
            joined, *rest = sorted(tables)
            gaps = {table: distance(self._catalog, joined, table) for table in rest}
            total = 0
            while gaps:
                joined = min(gaps, key=gaps.__getitem__)
                total += gaps.pop(joined)
                gaps = {t: min(gap, distance(self._catalog, joined, t)) for t, gap in gaps.items()}
            self._joins[tables] = total
        return Cost.HOP * (self._joins[tables] - 0.8 * min(len(named), len(tables) - 1))


def _affinity(earlier: tuple[Mention, ...], mention: Mention) -> float:
    """A value is likelier in the column named beside it. A word keeps its earlier meaning."""
    things = [m for m in earlier if m.table]
    if things and mention.start - things[-1].end < _NEAR and things[-1].table == mention.table:
        last = things[-1]
        if "value" in (last.kind, mention.kind):
            if last.target.column == mention.target.column:
                return Cost.PAIRED
            if "table" in (last.kind, mention.kind) and mention.start == last.end:
                return Cost.REPEATED
    if mention.kind != "table" and any(m.same_as(mention) for m in things):
        return Cost.REPEATED
    return 0.0
