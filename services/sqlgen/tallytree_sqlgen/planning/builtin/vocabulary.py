"""An index of everything that a catalog can be asked about, by the words that name it."""

from dataclasses import replace
from weakref import WeakKeyDictionary

from tallytree_sqlgen.catalog.model import Catalog, Column, Relationship, Table
from tallytree_sqlgen.catalog.naming import Words
from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.language import Language
from tallytree_sqlgen.planning.builtin.links.names import Entry, NameIndex
from tallytree_sqlgen.planning.builtin.links.values import ValueIndex, holds_countries
from tallytree_sqlgen.planning.builtin.mentions import Target
from tallytree_sqlgen.planning.builtin.schema import holds_numbers, key_of, labels_of
from tallytree_sqlgen.planning.builtin.tokens import keys_of


class Vocabulary:
    def __init__(self, catalog: Catalog, language: Language) -> None:
        self._language = language
        self._entries: list[Entry] = []
        self._columns: list[tuple[Column, Target, bool]] = []
        # Whole names, for comparing by meaning, and single words, for mending typos.
        self.phrases: set[Words] = set()
        self.words: set[str] = set()
        self.times: list[Target] = []
        self._tables = {language.spelling(language.words_of(t.name)) for t in catalog.tables}
        self._references = {(r.table, r.columns[0]) for r in catalog.relationships}
        # The table that each column of numbers refers to.
        self.references: dict[tuple[str, str | None], str] = {
            (link.table, link.columns[0]): link.target
            for link in catalog.relationships
            if catalog.table(link.table).column(link.columns[0]).is_numeric
        }
        for table in catalog.tables:
            self._add_table(table)
        for metric in catalog.metrics:
            target = Target(metric.table, language.words_of(metric.name), metric=metric)
            self._add("metric", target, metric.synonyms)
        for link in catalog.relationships:
            self._add_role(link, catalog)
        self.names = NameIndex(self._entries, language)
        self.values = ValueIndex(self._columns, language)
        self.words |= self.values.words

    def _add_table(self, table: Table) -> None:
        language = self._language
        own = tuple(map(language.singular, language.words_of(table.name)))
        said = tuple(w for w in own if w not in language.name_parts["padding"]) or own
        rows = Target(table.name, said)
        self._add("table", rows, table.synonyms, words=self._unglued(own))
        labels, key = labels_of(table, language), key_of(table)
        if labels and not table.label_columns and table.column(labels[0]).unique:
            # Where a column such as "model" tells the rows apart, the rows are models.
            kind = language.words_of(labels[0])
            if not language.name_parts["labels"].intersection(kind) and not set(kind) <= set(own):
                self._add_alias("table", replace(rows, words=kind, cost=0.04), kind)
        for phrase in language.name_phrases if len(labels) > 1 else ():
            self._add_alias("attribute", rows, phrase)
        words = {word for column in table.columns for word in language.words_of(column.name)}
        if len(labels) > 1 or words & language.personal_columns:
            for word in language.people:
                self._add_alias("table", rows.costing(Cost.SYNONYM), (word,))
        for column in table.columns:
            name = language.words_of(table.bare_name(column.name))
            target = Target(table.name, name, column.name)
            self._add_column(column, target, own)
            self._columns.append((column, target, column.name in labels))
            aliases = language.name_phrases * (labels == (column.name,))
            for phrase in aliases + language.key_phrases * (key == (column.name,)):
                self._add_alias("attribute", target.costing(Cost.ALIAS), phrase)

    def _add_column(self, column: Column, target: Target, owner: Words) -> None:
        kind = {"measure": "amount", "time": "time"}.get(column.role, "attribute")
        if holds_numbers(column):
            kind = "amount"
        if kind == "time":
            self.times.append(target)
        words = self._unglued(target.words)
        if (target.table, column.name) in self._references:
            # The table that it refers to is the likelier meaning, if that has the same name.
            is_bare = words[-1:] and words[-1] not in self._language.name_parts["keys"]
            target = target.costing(0.25 if is_bare and column.type != "text" else 0.02)
        elif (
            column.role == "id"
            and column.is_numeric
            and self._language.spelling(words) in self._tables
        ):
            # A bare number is not the thing that it stands for.
            target = target.costing(Cost.STRAY)
        self._add(kind, target, column.synonyms, owner, words)
        for word in self._language.country_names if holds_countries(column, self._language) else ():
            self._add_alias(kind, target.costing(Cost.SYNONYM - 0.1), (word,))
        written = keys_of(column.name.replace("_", " "))
        if self._language.spelling(written) != self._language.spelling(words):
            self._add_alias(kind, target, written)

    def _add_role(self, link: Relationship, catalog: Catalog) -> None:
        """A key such as manager_id names the row that it points to."""
        language = self._language
        name = catalog.table(link.table).bare_name(link.columns[0])
        words = self._unglued(language.words_of(name))
        role = words[:-1] if words[-1:] and words[-1] in language.name_parts["keys"] else words
        target = language.spelling(language.words_of(link.target))
        if len(link.columns) > 1 or not role or language.spelling(role) in target:
            return
        if link.columns[0].casefold() == link.target_columns[0].casefold() and role != words[:-1]:
            return  # The same key under the same name.
        if len("".join(role)) < 3 or language.spelling(role) in self._tables:
            return
        # A code such as "JFK" is fit to show, so its column is the likelier meaning.
        is_code = catalog.table(link.table).column(link.columns[0]).type == "text"
        cost = 0.3 if is_code and role == words else 0.0
        owner = tuple(map(language.singular, language.words_of(link.target)))
        self._add("table", Target(link.target, role, via=link.name, cost=cost), (), owner)

    def _add(
        self,
        kind: str,
        target: Target,
        synonyms: tuple[str, ...],
        owner: Words = (),
        words: Words = (),
    ) -> None:
        self._entries.append(Entry(kind, target, words or target.words, owner))
        for phrase in (target.words, *map(keys_of, synonyms)):
            self.phrases.update([phrase] if phrase else [])
            self.words.update(phrase)
        for synonym in synonyms:
            self._add_alias(kind, target, keys_of(synonym))

    def _add_alias(self, kind: str, target: Target, words: Words) -> None:
        self._entries.append(Entry(kind, target, words, is_whole=True))

    def _unglued(self, words: Words) -> Words:
        """ "Tailnum" is "tail number"."""
        language = self._language
        for ending in sorted(language.name_parts["glued"]) if words else ():
            start = words[-1].removesuffix(ending)
            is_word = words[-1] in language.glossary_words or words[-1] in language.averaged
            if start != words[-1] and len(start) > 3 - (ending == "name") and not is_word:
                return language.expanded((*words[:-1], start, ending))
        return words


_built: WeakKeyDictionary[Catalog, Vocabulary] = WeakKeyDictionary()


def vocabulary_of(catalog: Catalog, language: Language) -> Vocabulary:
    if catalog not in _built:
        _built[catalog] = Vocabulary(catalog, language)
    return _built[catalog]
