"""Prices each link by its company: a column is likelier to belong to the table named beside it."""

from collections import defaultdict
from dataclasses import replace

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.language import Language
from tallytree_sqlgen.planning.builtin.links.linking import Links
from tallytree_sqlgen.planning.builtin.mentions import COLUMNS, Mention
from tallytree_sqlgen.planning.builtin.routes import UNREACHABLE, distance

_POSSESSIVES = ("its", "their", "his", "her")
_MOST_PER_SPAN = 8
_FIRM = Cost.SYNONYM + 0.2


def fit(links: Links, catalog: Catalog, language: Language, page: set[str]) -> Links:
    """`page` holds the source tables of the page that the request may be about."""
    company = _Company(links, catalog, language, page)
    spans: dict[tuple[int, int], list[Mention]] = defaultdict(list)
    for mention in links.mentions:
        if mention.table:
            spans[mention.start, mention.end].append(mention)
    fitted = [mention for mention in links.mentions if not mention.table]
    for rivals in spans.values():
        priced = company.priced(rivals)
        priced.sort(key=lambda m: m.cost + m.misfit + Cost.HOP * company.distance(m.table))
        fitted += priced[:_MOST_PER_SPAN]
    return replace(links, mentions=fitted)


class _Company:
    def __init__(self, links: Links, catalog: Catalog, language: Language, page: set[str]) -> None:
        self._catalog = catalog
        self._language = language
        self._links = links
        self._keys = [token.key for token in links.tokens]
        nouns = [m for m in links.mentions if m.is_noun and m.cost <= _FIRM]
        # A word inside a longer name, as "order" is in "order date", does not name its table.
        self._tables = [
            m
            for m in nouns
            if m.kind in ("table", "metric") and not any(_outshines(other, m) for other in nouns)
        ]
        self._named = {m.table for m in self._tables}
        by_span = defaultdict(set)
        for noun in nouns:
            by_span[noun.start, noun.end].add(noun.table)
        self._anchors = self._named | {t for ts in by_span.values() if len(ts) == 1 for t in ts}
        self._anchors = self._anchors or {t.name for t in catalog.tables if t.name in page}
        listing = (*COLUMNS, "and", "comma", "filler", "aggregate", "distinct")
        self._listed = self._positions(listing)
        self._modifiers = self._positions(
            ("filler", "all", "value", "distinct", "superlative", "number", "rank")
        )
        self._modifiers |= {n for n, key in enumerate(self._keys) if key in ("each", "every")}

    def distance(self, table: str) -> int:
        return min((distance(self._catalog, anchor, table) for anchor in self._anchors), default=0)

    def priced(self, rivals: list[Mention]) -> list[Mention]:
        columns = [m for m in rivals if m.kind not in ("table", "metric", "value")]
        values = [m for m in rivals if m.kind == "value"]
        priced = [m for m in rivals if m.kind in ("table", "metric")]
        for group, costs in (
            (columns, self._column_costs(columns)),
            (values, self._value_costs(values)),
        ):
            least = min(costs, default=0)
            priced += [
                replace(m, misfit=c - least * 0.8) for m, c in zip(group, costs, strict=True)
            ]
        return priced

    def _column_costs(self, columns: list[Mention]) -> list[float]:
        if not columns or not self._tables:
            holders = {
                m.table for m in self._links.mentions if m.kind == "value" and m.cost < Cost.SYNONYM
            }
            return [Cost.NOT_NEAREST * bool(holders and c.table not in holders) for c in columns]
        owners = self._owners(columns[0])
        earlier = [t for t in self._tables if t.end <= columns[0].start] or self._tables
        first, last = self._subject(earlier), max(t.start for t in earlier)
        n = columns[0].start - 1
        while n in self._listed and self._keys[n] not in _POSSESSIVES:
            n -= 1
        if n >= 0 and self._keys[n] in _POSSESSIVES and not owners:
            last = first
        opens = any(t.opens_sentence for t in self._links.tokens[last + 1 : columns[0].start + 1])
        # A new sentence goes back to the subject: "Which shops have orders? List their names."
        nearest = {
            t.table
            for t in earlier
            if t.start == (first if opens or last > columns[0].start else last)
        }

        def cost(table: str) -> float:
            if table in (owners or nearest):
                return 0.0
            far = Cost.OTHER_OWNER if owners else Cost.NOT_NEAREST
            return far + Cost.UNNAMED_TABLE * (table not in self._named)

        return [cost(column.table) for column in columns]

    def _subject(self, tables: list[Mention]) -> int:
        """Where the table stands that the request is about: the one after "each", or the first."""
        starts = sorted({table.start for table in tables})
        return next((n for n in starts if n and self._keys[n - 1] in ("each", "every")), starts[0])

    def _owners(self, column: Mention) -> set[str]:
        """The tables named as in "customer city", "oldest customer" or "city of the customer"."""
        tables = [t for t in self._tables if t.kind == "table"]
        left = {t.table for t in tables if t.end == column.start}
        if left and not self._links.tokens[column.start].opens_sentence:
            return left
        n = column.end
        if column.kind != "superlative":
            while n in self._listed and self._keys[n] not in ("of", "for"):
                n += 1
            if self._keys[n : n + 1] not in (["of"], ["for"]):
                return set()
            if self._keys[n - 1] in ("number", "count") and n > column.end:
                return set()
            n += 1
        while not (found := {t.table for t in tables if t.start == n}) and n in self._modifiers:
            n += 1
        return found

    def _value_costs(self, values: list[Mention]) -> list[float]:
        if not values:
            return []
        way = self._way(values[0].start)
        # Of two columns for the same thing, such as a country, the nearer one is meant.
        nearest: dict[tuple[str, ...], int] = {}
        costs = {}
        for value in sorted(values, key=lambda value: self.distance(value.table)):
            target, hops = value.target, self.distance(value.table)
            is_label = target.column in self._catalog.table(target.table).label_columns
            thing = (target.table,) if is_label else target.words[-1:]
            cost = Cost.HOP * (hops - nearest.setdefault(thing, hops)) + Cost.HOP_TO_VALUE * hops
            cost += Cost.UNNAMED_TABLE * (bool(self._named) and target.table not in self._named)
            cost += Cost.SIDEWAYS * (hops == UNREACHABLE)
            ways = {w for w, words in self._language.directions.items() if words & {*target.words}}
            if way and ways:
                cost += -0.2 if way in ways else Cost.WRONG_WAY * 2
            costs[value] = cost
        return [costs[value] for value in values]

    def _way(self, start: int) -> str:
        ways = [
            m
            for m in self._links.mentions
            if start - 4 < m.end <= start
            and m.kind in ("way", "preposition")
            and m.meaning in ("from", "to")
        ]
        return str(max(ways, key=lambda m: m.end).meaning) if ways else ""

    def _positions(self, kinds: tuple[str, ...]) -> set[int]:
        found = (m for m in self._links.mentions if m.kind in kinds)
        inside = {n for m in found for n in range(m.start, m.end)}
        return {n for n in inside if not self._links.tokens[n].opens_sentence}


def _outshines(longer: Mention, mention: Mention) -> bool:
    holds = longer.start <= mention.start and mention.end <= longer.end
    is_longer = longer.end - longer.start > mention.end - mention.start
    if holds and not is_longer:
        return longer.cost + Cost.NO_ENDING < mention.cost
    return holds and longer.cost <= Cost.NO_ENDING and longer.table != mention.table
