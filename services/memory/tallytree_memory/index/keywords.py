"""BM25 over one user's memories, so that a word is rare or common by that user's own measure."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tallytree_memory.memories import Kind

_K1 = 1.2
# Memories are short, and a longer one is seldom just wordier, so length counts for little.
_B = 0.3


@dataclass(frozen=True, slots=True)
class _Document:
    kind: Kind
    terms: Sequence[str]


class KeywordIndex:
    def __init__(self) -> None:
        self._documents: dict[str, _Document] = {}
        self._postings: defaultdict[str, dict[str, int]] = defaultdict(dict)
        self._total_length = 0

    def __len__(self) -> int:
        return len(self._documents)

    def entry_ids(self) -> set[str]:
        return set(self._documents)

    def add(self, entry_id: str, kind: Kind, terms: Sequence[str]) -> None:
        self._documents[entry_id] = _Document(kind, terms)
        self._total_length += len(terms)
        for term, count in Counter(terms).items():
            self._postings[term][entry_id] = count

    def remove(self, entry_id: str) -> None:
        terms = self._documents.pop(entry_id).terms
        self._total_length -= len(terms)
        for term in set(terms):
            del self._postings[term][entry_id]
            if not self._postings[term]:
                del self._postings[term]

    def scores(self, query: Iterable[str], kind: Kind | None) -> dict[str, float]:
        """The score of each entry that shares a term with the query."""
        scores: dict[str, float] = {}
        for term in sorted(self._postings.keys() & set(query)):
            posting = self._postings[term]
            rarity = math.log(1 + (len(self) - len(posting) + 0.5) / (len(posting) + 0.5))
            average_length = self._total_length / len(self)
            for entry_id, count in posting.items():
                document = self._documents[entry_id]
                if kind in (None, document.kind):
                    damping = _K1 * (1 - _B + _B * len(document.terms) / average_length)
                    gain = rarity * count * (_K1 + 1) / (count + damping)
                    scores[entry_id] = scores.get(entry_id, 0.0) + gain
        return scores
