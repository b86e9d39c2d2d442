"""A request's tokens, as far as they may be parts of a date."""

from collections.abc import Sequence

from tallytree_sqlgen.planning.builtin.language import Language

YEARS = range(1800, 2201)
_MAX_COUNT = 5000


class DateWords:
    def __init__(self, keys: Sequence[str], language: Language) -> None:
        self.keys = keys
        self._language = language
        # Where date words end, by their meaning and their start.
        self._date_words: dict[tuple[str, int], list[int]] = {}
        for start in range(len(keys)):
            for end, meaning in language.date_words.at(keys, start):
                self._date_words.setdefault((meaning, start), []).append(end)

    def after(self, word: str, start: int) -> list[int]:
        """Where each phrase with this meaning ends, of those that start here."""
        return [*self._date_words.get((word, start), ())]

    def key(self, position: int) -> str:
        return self.keys[position] if position < len(self.keys) else ""

    def digits(self, position: int) -> int:
        key = self.key(position)
        return int(key) if key.isascii() and key.isdigit() and len(key) < 5 else 0

    def year(self, position: int) -> int | None:
        return year if (year := self.digits(position)) in YEARS else None

    def count(self, position: int) -> int:
        count = self.digits(position) or self._language.numbers.get(self.key(position), 0)
        return count if count <= _MAX_COUNT else 0
