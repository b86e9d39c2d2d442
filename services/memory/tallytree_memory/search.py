"""Finds a user's memories by meaning and by words together, and a line of dialog by its context."""

import asyncio
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from heapq import nlargest
from itertools import islice
from statistics import fmean

from tallytree_memory.embedding.model import EmbeddingModel
from tallytree_memory.index.indexer import Indexer
from tallytree_memory.index.keywords import Document, KeywordIndex
from tallytree_memory.language.languages import is_first_person, language_of
from tallytree_memory.language.terms import terms_of_each
from tallytree_memory.memories import Kind, Memory, Selection
from tallytree_memory.store import reading
from tallytree_runtime.identity import Principal
from tallytree_runtime.storage.database import Database

BM25_WEIGHT = 0.04
# The least cosine at which a memory bears on a query. docs/memory.md says how they were chosen.
MIN_COSINE_WITH_SHARED_TERM = 0.2
MIN_COSINE_ABOUT_ONESELF = 0.38
MIN_COSINE = 0.5
# The model puts a greeting close to any short sentence.
MIN_COSINE_WITHOUT_TERMS = 0.7

# How much of a nearby turn's score a turn gets, by where that one stands.
_CONTEXT = {-2: 0.1, -1: 0.1, 1: 0.15, 2: 0.1}
# "Yes, in May" says nothing by itself, but answers the question before it.
_AFTER_A_QUESTION = 0.5
# A question that names someone is most often about what they said themselves.
_NAMED_SPEAKER = 0.2
# People tend to ask about a thing in the language in which they told it.
_OTHER_LANGUAGE = 0.1
# How many memories each index nominates, beyond those asked for.
_SPARE_CANDIDATES = 30
_TURNS_FOR_THE_MEAN = 48


@dataclass(frozen=True, slots=True)
class Match:
    memory: Memory
    score: float


@dataclass(frozen=True)
class Found:
    matches: list[Match]
    # The kinds that the owner has any memory of.
    kinds_held: list[Kind]


class Search:
    def __init__(self, database: Database, model: EmbeddingModel, indexer: Indexer) -> None:
        self._database = database
        self._model = model
        self._indexer = indexer

    async def find(self, owner: Principal, query: str, selection: Selection, limit: int) -> Found:
        kinds = (selection.kind,) if selection.kind else (Kind.FACT, Kind.TURN)
        revision, held = await self._database.glance(reading.holdings, owner)
        if set(kinds).isdisjoint(held):
            return Found([], held)
        scores = await self._indexer.retrying(
            lambda: self._score(owner, revision, query, selection, kinds, limit + _SPARE_CANDIDATES)
        )
        if not scores:
            return Found([], held)
        # SQL has the last word, so what was forgotten a moment ago is not returned.
        best = nlargest(limit * 2, scores, key=scores.__getitem__)
        found = await self._database.read(reading.by_entry, owner, best)
        matches = (Match(memory, scores[memory.entry_id]) for memory in found)
        return Found(nlargest(limit, matches, key=lambda m: (m.score, m.memory.position)), held)

    async def _score(
        self,
        owner: Principal,
        revision: int,
        query: str,
        selection: Selection,
        kinds: Collection[Kind],
        count: int,
    ) -> dict[str, float]:
        """The score of each candidate entry that bears on the query."""
        vectors = await self._indexer.vectors(owner, revision)
        keywords = await self._indexer.keywords(owner, revision)

        def is_wanted(entry_id: str) -> bool:
            document = keywords.documents.get(entry_id)
            return bool(document and document.kind in kinds and selection.takes(document.metadata))

        async def by_words() -> tuple[list[str], dict[str, float], list[str]]:
            (terms,) = await terms_of_each([query])
            bm25 = keywords.scores(terms)
            ranked = filter(is_wanted, sorted(bm25, key=bm25.__getitem__, reverse=True))
            return terms, bm25, list(islice(ranked, count))

        # The model works in its own process meanwhile.
        (embedded,), (terms, bm25, named) = await asyncio.gather(
            self._model.embed([query]), by_words()
        )
        if selection.metadata:
            cosines = await vectors.cosines(
                owner, embedded, list(filter(is_wanted, keywords.documents))
            )
            cosines = dict(nlargest(count, cosines.items(), key=lambda item: item[1]))
        else:
            cosines = await vectors.nearest(owner, embedded, kinds, count)
        nominated = {*cosines, *named}
        candidates = set(filter(is_wanted, nominated | _around(nominated, keywords, (1,))))
        context = _around(candidates, keywords, _CONTEXT)
        sample = keywords.sample_of_turns(_TURNS_FOR_THE_MEAN) if context else []
        cosines |= await vectors.cosines(
            owner, embedded, {*candidates, *context, *sample} - cosines.keys()
        )

        own = {e: cosine + BM25_WEIGHT * bm25.get(e, 0.0) for e, cosine in cosines.items()}
        mean = fmean([own[entry_id] for entry_id in sample if entry_id in own] or [0.0])
        floor, language = _min_cosine(query, terms), language_of(query)

        def bears(entry_id: str) -> bool:
            return cosines.get(entry_id, 0) >= (
                MIN_COSINE_WITH_SHARED_TERM if entry_id in bm25 else floor
            )

        scores = {}
        for entry_id in candidates & own.keys() & keywords.documents.keys():
            document = keywords.documents[entry_id]
            near = list(_context_of(document, keywords))
            if bears(entry_id) or any(w == _AFTER_A_QUESTION and bears(e) for e, w in near):
                scores[entry_id] = own[entry_id] + sum(
                    w * (own.get(e, mean) - mean) for e, w in near
                )
                scores[entry_id] += _NAMED_SPEAKER * (not document.speaker.isdisjoint(terms))
                scores[entry_id] -= _OTHER_LANGUAGE * (document.language is not language)
        return scores


def _around(entry_ids: set[str], keywords: KeywordIndex, offsets: Collection[int]) -> set[str]:
    documents = filter(None, map(keywords.documents.get, entry_ids))
    near = (keywords.neighbour(document, offset) for document in documents for offset in offsets)
    return {document.entry_id for document in near if document}


def _context_of(turn: Document, keywords: KeywordIndex) -> Iterator[tuple[str, float]]:
    for offset, weight in _CONTEXT.items():
        if other := keywords.neighbour(turn, offset):
            yield (
                other.entry_id,
                _AFTER_A_QUESTION if offset == -1 and other.is_question else weight,
            )


def _min_cosine(query: str, terms: list[str]) -> float:
    if is_first_person(query):
        return MIN_COSINE_ABOUT_ONESELF
    return MIN_COSINE if terms else MIN_COSINE_WITHOUT_TERMS
