"""Chooses, among the English candidates for each noun, the name or value that the catalog has."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

from tallytree_sqlgen.planning.translation.catalog_names import Name
from tallytree_sqlgen.planning.translation.segmenting import Holdings, value_word
from tallytree_sqlgen.planning.translation.words import NOUNS, Word, Words, has

_MAX_COMPOUND = 5
_MAX_READINGS = 400
_OTHER_TABLE = 0.5
_SYNONYM = 0.25
_LATER_OPTION = 0.06
# What a value costs beside a name: less than a part of one.
_VALUE = 0.75
# Words of grammar that are nouns when they have nothing to work on.
_OPERATORS = ("count", "aggregate", "summary")
_NOMINAL = ("term", "foreign", "unit")
_PARTICIPLE = re.compile("[a-z]{2,}[^e]ed")
_COUNTABLE = (*NOUNS, "foreign", "value", "superlative", "verb", "unit", "measure")
_JOINTS = ("of", "prep")


def choose_nouns(words: Words, holdings: Holdings, head_is_last: bool) -> Words:
    return _Chooser(words, holdings, head_is_last).chosen()


class _Chooser:
    def __init__(self, words: Words, holdings: Holdings, head_is_last: bool) -> None:
        self._words = [_with_options(w, words[max(n - 2, 0) : n + 3]) for n, w in enumerate(words)]
        self._holdings = holdings
        self._head_is_last = head_is_last
        self._tables = {
            name.table
            for word in self._words
            for option in word.options
            for name in holdings.names.find(option)
            if word.kind == "term" and name.kind == "table" and name.cost < 0.5
        }

    def chosen(self) -> Words:
        result: Words = []
        start = 0
        while start < len(self._words):
            ends = range(min(len(self._words), start + _MAX_COMPOUND), start + 1, -1)
            compounds = ((end, word) for end in ends if (word := self._compound(start, end)))
            end, word = next(compounds, None) or (start + 1, self._single(start))
            result.append(word)
            start = end
        return result

    def _compound(self, start: int, end: int) -> Word | None:
        """Several words that are one name or value, in whatever order."""
        run = self._words[start:end]
        parts = [word for word in run if word.kind not in _JOINTS]
        if has([run[0], run[-1]], *_JOINTS) or any(word.follows_gap for word in run[1:]):
            return None
        if not all(word.options for word in parts) or not has(parts, *_NOMINAL, "verb"):
            return None
        is_plain = all(word.kind in _NOMINAL for word in run)
        found = [(cost, name) for cost, name in self._names(parts) if is_plain or name.cost == 0]
        said = ("" if self._head_is_last else " ").join(word.said for word in run)
        if not found:
            is_value = is_plain and not any(map(self._best, parts))
            readings = islice(product(*(word.options for word in parts)), _MAX_READINGS)
            value = is_value and self._holdings.values.translated(map(" ".join, readings))
            return replace(value_word(value), said=said) if value else None
        name = min(found, key=lambda pair: pair[0])[1]
        owner = self._best(run[0 if self._head_is_last else -1])
        if owner and owner.kind == "table" and owner.cost < _OTHER_TABLE and name.kind != "table":
            # The number of flights is not a flight number.
            if has(parts, "count"):
                return None
            # In "the name and id of a customer", the customer owns more than one column.
            beside = self._words[end:][:1] if self._head_is_last else self._words[:start][-1:]
            is_apart = has(beside, "and", "comma") or has(run, "of")
            if is_apart and owner.table in {name.table for _, name in found}:
                return None
        return Word(name.kind, name.text, said, (name.text,), follows_gap=run[0].follows_gap)

    def _single(self, position: int) -> Word:
        word = self._words[position]
        if word.kind == "foreign":
            name = self._best(word)
            is_name = name and (name.cost == 0 or word.english.islower() or word.english == "ID")
            return word.as_kind(name.kind if name and is_name else "value")
        if word.kind != "term" and not (self._stands_alone(position) or self._is_noun(position)):
            return word
        before, after = self._words[:position][-1:], self._words[position + 1 :][:1]
        if word.english == "sales" and any(w.english == "overview" for w in before + after):
            return word  # It is the page's subject, which is more than its revenue.
        # What is averaged or compared is a number, if the word can be one.
        is_number = has(before, "aggregate") or has(after, "summary", "comparison")
        ranked = (
            (cost - _OTHER_TABLE * (is_number and name.kind == "amount"), name)
            for cost, name in self._names([word])
        )
        cost, name = min(ranked, key=lambda pair: pair[0], default=(9.0, None))
        value = self._holdings.values.translated(word.options)
        if value and word.kind == "term" and cost > _VALUE:
            return replace(value_word(value), said=word.said)
        if name:
            word = replace(word, kind=name.kind, english=name.text)
        word = replace(word, is_absent=word.kind == "term")
        # "Cancelled" picks rows as a value does, whether or not a column has that name.
        is_state = word.kind in ("term", "attribute", "time") and _PARTICIPLE.fullmatch(
            word.english
        )
        return word.as_kind("value") if is_state else word

    def _is_noun(self, position: int) -> bool:
        """Whether a verb such as 花费 stands where only a noun could."""
        before, after = self._words[:position][-1:], self._words[position + 1 :][:1]
        is_last = not after or has(after, "stop", "comma", "and")
        return has(self._words[position : position + 1], "verb", "has") and (
            has(before, "aggregate", "each", "by")
            or has(after, "summary")
            or (has(before, "of") and (is_last or has(after, "comparison", "superlative")))
        )

    def _stands_alone(self, position: int) -> bool:
        """Whether a word such as "quantity" has no noun beside it to count or add up."""
        if self._words[position].kind not in _OPERATORS:
            return False
        # "Sorted by number" means the count that was asked for.
        if has(self._words[:position], "count", "how_many"):
            return False
        takes_earlier = self._head_is_last and self._words[position].kind != "aggregate"
        others = self._words[:position][::-1] if takes_earlier else self._words[position + 1 :]
        passed = ("of", "distinct", "and", "comma") + ("aggregate", "count") * (not takes_earlier)
        beside = [word for word in others if word.kind not in passed][:2]
        # In 各产品的数量 the products are the groups, and not what is counted.
        is_grouped = takes_earlier and has(beside[1:], "each", "by")
        names = [name for _, name in self._names([self._words[position]])]
        amounts = [name for name in names if name.kind == "amount" and name.cost < _OTHER_TABLE]
        is_sum = self._words[position].options[:1] == ("amount",)
        if has(beside[:1], *_COUNTABLE) and not is_grouped:
            # Сумма заказа is a column, if orders have one.
            owner = self._best(beside[0]) if is_sum else None
            tables = {name.table for name in amounts}
            return owner is not None and owner.kind == "table" and owner.table in tables
        return bool(is_sum and amounts) or any(name.cost == 0 for name in names)

    def _best(self, word: Word) -> Name | None:
        return min(self._names([word]), key=lambda pair: pair[0], default=(0, None))[1]

    def _names(self, words: Words) -> Iterator[tuple[float, Name]]:
        readings = product(*(enumerate(word.options) for word in words))
        for reading in islice(readings, _MAX_READINGS):
            lateness = sum(_SYNONYM + _LATER_OPTION * rank for rank, _ in reading if rank)
            options = [option for _, option in reading]
            if len(set(options)) < len(options):
                continue
            for name in self._holdings.names.find(*options):
                is_near = name.kind == "table" or name.table in self._tables or not self._tables
                kind_cost = 0 if (name.kind == "table") == (name.cost == 0) else 0.01
                kind_cost += _LATER_OPTION * 2 * (name.kind == "table" and lateness > 0)
                yield name.cost + lateness + kind_cost + (0 if is_near else _OTHER_TABLE), name


def _with_options(word: Word, near: Words) -> Word:
    has_surname = any("last name" in other.options for other in near)
    if has_surname and "first name" in word.options:
        return replace(word, english="first name", options=("first name", *word.options))
    return replace(word, options=(word.english,)) if word.kind == "foreign" else word
