"""Describes as much of a catalog as a token budget allows, the parts that matter first."""

import json
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import islice

from tallytree_runtime.model.messages import estimate_tokens
from tallytree_sqlgen.catalog.model import Catalog, Column, Table
from tallytree_sqlgen.catalog.naming import singular_words
from tallytree_sqlgen.planning.by_model.names import metric_name

_SAMPLE_VALUES = 6
_LONGEST_VALUE = 60
_LONGEST_DESCRIPTION = 160
_LINKED_TABLES = 8
# No one table takes more than this share of the budget, however wide it is.
_SHARE_OF_ONE_TABLE = 0.4
# Kept for naming the tables that there is no room to describe.
_SHARE_OF_NAMES = 0.15
_CLOSING_TOKENS = 20


def outline(catalog: Catalog, text: str, linked: Sequence[str], tokens: int) -> str:
    request = _Words(text)
    tables = _by_relevance(catalog, request, linked)
    lines: list[str] = []
    left = tokens - _CLOSING_TOKENS
    for index, table in enumerate(tables):
        reserve = int(tokens * _SHARE_OF_NAMES) if 0 < index < len(tables) - 1 else 0
        room = min(left - reserve, int(tokens * _SHARE_OF_ONE_TABLE))
        if not (line := _describe(catalog, table, request, room)):
            break
        lines.append(line)
        left -= estimate_tokens(line) + 1
    rest = tables[len(lines) :]
    if names := _as_many_as_fit((table.name for table in rest), left):
        lines.append(f"Other tables: {', '.join(names)}")
    if len(names) < len(rest):
        lines.append(f"({len(rest) - len(names)} more tables)")
    return "\n".join(lines)


class _Words:
    def __init__(self, text: str) -> None:
        self.text = text.casefold()
        self._words = set(singular_words(text))

    def share_of(self, name: str) -> float:
        """How much of a name the request has. Chinese has no spaces to find words by."""
        words = singular_words(name)
        found = sum(w in self._words or (not w.isascii() and w in self.text) for w in words)
        return found / len(words) if words else 0

    def mention_of(self, thing: Table | Column) -> float:
        return max(map(self.share_of, (thing.name, *thing.synonyms)))

    def values_of(self, column: Column) -> list[str]:
        return [
            value for value in column.values if len(value) > 1 and value.casefold() in self.text
        ]


def _by_relevance(catalog: Catalog, request: _Words, linked: Sequence[str]) -> list[Table]:
    scores = {
        table.name: 2 * request.mention_of(table)
        + max(map(request.mention_of, table.columns), default=0)
        for table in catalog.tables
    }
    ranked = sorted(scores, key=lambda name: -scores[name])
    named = [name for name in ranked if scores[name] >= 1]
    first = list(dict.fromkeys(n for n in (*linked, *named) if n in scores))[:_LINKED_TABLES]
    near = _neighbours(catalog, first)
    order = [*first, *sorted(near, key=lambda name: -scores[name]), *linked]
    order += [*_neighbours(catalog, near), *ranked]
    return [catalog.table(name) for name in dict.fromkeys(order) if name in scores]


def _neighbours(catalog: Catalog, names: Iterable[str]) -> list[str]:
    """Tables referred to come before referrers, of which there may be hundreds."""
    hops = sorted(
        ((name, hop) for name in names for hop in catalog.hops_from(name)),
        key=lambda pair: pair[1].reverse,
    )
    return list(dict.fromkeys(catalog.destination(name, (hop,)).name for name, hop in hops))


def _describe(catalog: Catalog, table: Table, request: _Words, tokens: int) -> str | None:
    links = [catalog.relationship(h.relationship) for h in catalog.hops_from(table.name)]
    targets = {c: link.target for link in links if link.table == table.name for c in link.columns}
    metrics = "".join(
        f"\n  metric {metric_name(metric)} = {metric.definition}{_also(metric.synonyms)}"
        for metric in catalog.metrics
        if metric.table == table.name
    )
    heading = f"{table.name} ({table.row_count} rows){_also(table.synonyms, table.description)}: "

    def importance(column: Column) -> tuple[float, bool]:
        asked = request.mention_of(column) + bool(request.values_of(column))
        return -asked, not (column.name in targets or column.role in ("time", "label"))

    ranked = sorted(table.columns, key=importance)
    room = tokens - estimate_tokens(f"{heading}{metrics}; and 9999 more columns\n")
    described = (
        _column(c, targets.get(c.name), request) + _also(c.synonyms, c.description) for c in ranked
    )
    texts = _as_many_as_fit(described, room)
    if len(texts) < min(len(ranked), 3):
        return None
    kept = {column.name: text for column, text in zip(ranked, texts, strict=False)}
    parts = [kept[column.name] for column in table.columns if column.name in kept]
    if left_out := len(table.columns) - len(parts):
        parts.append(f"and {left_out} more columns")
    return heading + "; ".join(parts) + metrics


def _column(column: Column, target: str | None, request: _Words) -> str:
    if target:
        return f"{column.name} -> {target}"
    if column.role == "time":
        known = isinstance(column.minimum, date)
        return f"{column.name} date" + f" {column.minimum}..{column.maximum}" * known
    if column.is_numeric:
        return f"{column.name} {'id' if column.role == 'id' else 'number'}"
    # Names, addresses and the like are sent only if the request has them.
    samples = column.values[:_SAMPLE_VALUES] if column.role == "category" else ()
    asked = sorted(request.values_of(column), key=len, reverse=True)
    short = (value for value in dict.fromkeys((*asked, *samples)) if len(value) <= _LONGEST_VALUE)
    values = [json.dumps(value, ensure_ascii=False) for value in islice(short, _SAMPLE_VALUES)]
    if values and len(values) < column.distinct_count:
        values.append("…")
    return f"{column.name} {', '.join(values) or column.type}"


def _also(synonyms: Sequence[str], description: str = "") -> str:
    """What the semantic layer says of a table, a column or a metric."""
    said = [" ".join(description.split())[:_LONGEST_DESCRIPTION]]
    said += [f"also called {', '.join(synonyms[:_SAMPLE_VALUES])}"] * bool(synonyms)
    text = "; ".join(filter(None, said))
    return text and f" [{text}]"


def _as_many_as_fit(texts: Iterable[str], tokens: int) -> list[str]:
    kept = []
    for text in texts:
        tokens -= estimate_tokens(text) + 1
        if tokens < 0:
            break
        kept.append(text)
    return kept
