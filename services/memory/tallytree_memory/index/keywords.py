"""One user's memories as search sees them: BM25 by that user's own measure of a rare word, each
memory's metadata, and which lines of dialog stand next to which."""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tallytree_memory.language.languages import Language, language_of
from tallytree_memory.language.terms import terms_of
from tallytree_memory.memories import Kind, Memory

_SPEAKER = re.compile(r"([^:：\n]{1,40})(?:: |：)")
_K1 = 1.2
# Memories are short, and a longer one is seldom just wordier, so length counts for little.
_B = 0.3


@dataclass(frozen=True, slots=True)
class Document:
    entry_id: str
    kind: Kind
    position: int
    terms: Sequence[str]
    metadata: Mapping[str, Any]
    # Equal for the turns of one dialog.
    occasion: tuple[str, str]
    is_question: bool
    # The terms of the name in a turn such as "Ann: it shipped".
    speaker: frozenset[str]
    language: Language | None


class KeywordIndex:
    def __init__(self) -> None:
        self.documents: dict[str, Document] = {}
        self._turns: dict[int, Document] = {}
        self._postings: defaultdict[str, dict[str, int]] = defaultdict(dict)
        self._total_length = 0

    def __len__(self) -> int:
        return len(self.documents)

    def add(self, memory: Memory, terms: Sequence[str]) -> None:
        named = _SPEAKER.match(memory.text)
        document = self.documents[memory.entry_id] = Document(
            memory.entry_id,
            memory.kind,
            memory.position,
            terms,
            json.loads(memory.metadata_json),
            (memory.said_at, memory.source_node_id),
            "?" in memory.text or "？" in memory.text,
            frozenset(terms_of(named[1]) if named and memory.kind is Kind.TURN else ()),
            language_of(memory.text),
        )
        if memory.kind is Kind.TURN:
            self._turns[memory.position] = document
        self._total_length += len(terms)
        for term, count in Counter(terms).items():
            self._postings[term][memory.entry_id] = count

    def remove(self, entry_id: str) -> None:
        document = self.documents.pop(entry_id)
        self._turns.pop(document.position, None)
        self._total_length -= len(document.terms)
        for term in set(document.terms):
            del self._postings[term][entry_id]
            if not self._postings[term]:
                del self._postings[term]

    def neighbour(self, turn: Document, offset: int) -> Document | None:
        other = self._turns.get(turn.position + offset) if turn.kind is Kind.TURN else None
        return other if other and other.occasion == turn.occasion else None

    def sample_of_turns(self, count: int) -> list[str]:
        turns = list(self._turns.values())
        return [turn.entry_id for turn in turns[:: max(1, len(turns) // count)]]

    def scores(self, query: Iterable[str]) -> dict[str, float]:
        """The score of each entry that shares a term with the query."""
        scores: defaultdict[str, float] = defaultdict(float)
        documents = self.documents
        for term in sorted({term for term in query if term in self._postings}):
            posting = self._postings[term]
            rarity = math.log(1 + (len(self) - len(posting) + 0.5) / (len(posting) + 0.5))
            base, per_term = _K1 * (1 - _B), _K1 * _B * len(self) / self._total_length
            for entry_id, count in posting.items():
                damping = base + per_term * len(documents[entry_id].terms)
                scores[entry_id] += rarity * count * (_K1 + 1) / (count + damping)
        return dict(scores)
