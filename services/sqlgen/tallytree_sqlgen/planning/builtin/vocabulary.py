"""An index of everything that a catalog can be asked about, by the words that name it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from weakref import WeakKeyDictionary

from tallytree_sqlgen.catalog.model import Catalog, Column, Table
from tallytree_sqlgen.planning.builtin.language import Language, Words
from tallytree_sqlgen.planning.builtin.mentions import Cost, Target
from tallytree_sqlgen.planning.builtin.tokens import keys_of

# A kind of mention, and what it points to.
Entry = tuple[str, Target]

MAX_SPAN = 16
_KEY_SUFFIXES = ("id", "key", "code", "no", "number", "fk")


class Vocabulary:
    def __init__(self, catalog: Catalog, language: Language) -> None:
        self._language = language
        self._names: dict[str, list[Entry]] = defaultdict(list)
        self._stems: dict[str, list[Entry]] = defaultdict(list)
        self._values: dict[Words, dict[tuple[str, str], Target]] = defaultdict(dict)
        # Whole names, for comparing by meaning, and single words, for mending typos.
        self.phrases: set[Words] = set()
        self.words: set[str] = set()
        # Text columns with too many values to index, where a quoted value may still be.
        self.unindexed: list[Target] = []
        for table in catalog.tables:
            self._add_table(table)
        for metric in catalog.metrics:
            self._add_name(
                "metric", Target(metric.table, language.words_of(metric.name), metric=metric)
            )
        self._add_roles(catalog)

    def named(self, words: Words) -> list[Entry]:
        return _without_outshone(self._names.get(self._language.spelling(words), []))

    def stemmed(self, words: Words) -> list[Entry]:
        return _without_outshone(self._stems.get(self._language.stems(words), []))

    def valued(self, words: Words) -> list[Target]:
        return list(self._values.get(words, {}).values())

    def _add_table(self, table: Table) -> None:
        words = self._singular(self._language.words_of(table.name))
        self._add_name("table", Target(table.name, words))
        if len(table.label_columns) > 1:
            for phrase in self._language.name_phrases:
                self._index(phrase, "attribute", Target(table.name, words))
        for column in table.columns:
            is_key = column.role == "id" and column.type != "text"
            said = self._language.words_of(column.name)
            target = Target(table.name, said, column.name, is_key=is_key)
            # A key is asked for by its whole name: "customer" means the customer, not the number.
            self._add_name(_kind(column), target, parts=column.role != "id")
            self._add_values(table, column, target)

    def _add_roles(self, catalog: Catalog) -> None:
        """A key such as manager_id names the row that it points to."""
        for link in catalog.relationships:
            words = self._language.words_of(link.columns[0])
            role = words[:-1] if words[-1:] and words[-1] in _KEY_SUFFIXES else words
            is_code = catalog.table(link.table).column(link.columns[0]).type == "text"
            if len(link.columns) > 1 or not role or (is_code and role == words):
                continue
            if not any(k == "table" and t.table == link.target for k, t in self.named(role)):
                self._add_name("table", Target(link.target, role, via=link.name))

    def _add_name(self, kind: str, target: Target, parts: bool = True) -> None:
        if not target.words:
            return
        self.phrases.add(target.words)
        self.words.update(target.words)
        self._index(target.words, kind, target)
        written = keys_of((target.column or "").replace("_", " "))
        if self._language.spelling(written) not in ("", self._language.spelling(target.words)):
            self._index(written, kind, target)
        for part, cost in _parts(target.words) if parts else ():
            if kind == "table" and cost == Cost.NAME_PART:
                continue  # "Orders" never means order lines.
            words = part if cost == Cost.NAME_END and kind != "time" else target.words
            self._index(part, kind, replace(target, words=words, cost=cost))

    def _index(self, words: Words, kind: str, target: Target) -> None:
        self._names[self._language.spelling(words)].append((kind, target))
        self._stems[self._language.stems(words)].append((kind, target))

    def _add_values(self, table: Table, column: Column, target: Target) -> None:
        if column.type != "text" or column.role == "time":
            return
        if column.distinct_count > len(column.values):
            self.unindexed.append(target)
        is_category = column.role == "category"
        target = target.costing(0 if is_category else Cost.RARE_VALUE)
        for value in column.values:
            keys = keys_of(value)
            if not keys or len(keys) > MAX_SPAN:
                continue
            spellings = {keys}
            if is_category:
                spellings |= {self._singular(keys), (*keys[:-1], self._language.plural(keys[-1]))}
                self.words.update(keys)
            for spelling in spellings:
                held = self._values[spelling].get((table.name, column.name), target)
                self._values[spelling][table.name, column.name] = replace(
                    held, values=(*held.values, value)
                )

    def _singular(self, words: Words) -> Words:
        return (*words[:-1], *map(self._language.singular, words[-1:]))


def _kind(column: Column) -> str:
    return {"measure": "amount", "time": "time"}.get(column.role, "attribute")


def _without_outshone(entries: list[Entry]) -> list[Entry]:
    """A table's whole name means that table: not a longer name's end, nor a number of that name."""
    if not any(kind == "table" and target.cost == 0 for kind, target in entries):
        return entries
    return [(k, t) for k, t in entries if not (t.is_key or (k == "table" and t.cost > 0))]


def _parts(words: Words) -> Iterator[tuple[Words, float]]:
    for cut in range(1, len(words)):
        yield words[cut:], Cost.NAME_END
        yield words[:cut], Cost.NAME_PART


_built: WeakKeyDictionary[Catalog, Vocabulary] = WeakKeyDictionary()


def vocabulary_of(catalog: Catalog, language: Language) -> Vocabulary:
    if catalog not in _built:
        _built[catalog] = Vocabulary(catalog, language)
    return _built[catalog]
