"""Finds a user's memories by meaning and by words together."""

from dataclasses import dataclass
from heapq import nlargest

from tallytree.errors import Unavailable
from tallytree_memory import store
from tallytree_memory.embedding.model import EmbeddingModel
from tallytree_memory.index.indexer import Indexer
from tallytree_memory.index.interface import IndexLost
from tallytree_memory.language.languages import is_first_person
from tallytree_memory.language.terms import terms_of_each
from tallytree_memory.memories import Kind, Memory
from tallytree_runtime.identity import Principal
from tallytree_runtime.storage.database import Database

BM25_WEIGHT = 0.04
# The least cosine at which a memory bears on a query. docs/memory.md says how they were chosen.
MIN_COSINE_WITH_SHARED_TERM = 0.2
MIN_COSINE_ABOUT_ONESELF = 0.38
MIN_COSINE = 0.5
# The model puts a greeting close to any short sentence.
MIN_COSINE_WITHOUT_TERMS = 0.7
# How many memories each index nominates, beyond those asked for.
_SPARE_CANDIDATES = 40


@dataclass(frozen=True, slots=True)
class Match:
    memory: Memory
    score: float


class Search:
    def __init__(self, database: Database, model: EmbeddingModel, indexer: Indexer) -> None:
        self._database = database
        self._model = model
        self._indexer = indexer

    async def find(
        self, owner: Principal, query: str, kind: Kind | None, limit: int
    ) -> list[Match]:
        revision = await self._database.read(store.searchable_revision, owner, kind)
        if revision is None:
            return []
        for _attempt in range(2):
            try:
                scores = await self._score(owner, revision, query, kind, limit + _SPARE_CANDIDATES)
                break
            except IndexLost as lost:
                self._indexer.discard(lost.index)
        else:
            raise Unavailable(
                "MEMORY_INDEX_UNAVAILABLE",
                "Can't search memories: their index failed again after it was rebuilt. "
                "The memories are safe. Check that the disk of TALLYTREE_HOME has room.",
            )
        if not scores:
            return []
        # SQL has the last word, so what was forgotten a moment ago is not returned.
        found = await self._database.read(store.by_entry, owner, list(scores))
        matches = (Match(memory, scores[memory.entry_id]) for memory in found)
        return nlargest(limit, matches, key=lambda match: (match.score, match.memory.position))

    async def _score(
        self, owner: Principal, revision: int, query: str, kind: Kind | None, candidates: int
    ) -> dict[str, float]:
        """The score of each candidate entry that bears on the query."""
        vectors = await self._indexer.vectors(owner, revision)
        keywords = await self._indexer.keywords(owner, revision)
        (embedded,) = await self._model.embed([query])
        (terms,) = await terms_of_each([query])
        bm25 = keywords.scores(terms, kind)
        cosines = await vectors.nearest(owner, embedded, kind, candidates)
        by_words_alone = set(nlargest(candidates, bm25, key=bm25.__getitem__)) - cosines.keys()
        cosines |= await vectors.cosines(owner, embedded, by_words_alone)
        floor = _min_cosine(query, terms)
        return {
            entry_id: cosine + BM25_WEIGHT * bm25.get(entry_id, 0.0)
            for entry_id, cosine in cosines.items()
            if cosine >= (MIN_COSINE_WITH_SHARED_TERM if entry_id in bm25 else floor)
        }


def _min_cosine(query: str, terms: list[str]) -> float:
    if is_first_person(query):
        return MIN_COSINE_ABOUT_ONESELF
    return MIN_COSINE if terms else MIN_COSINE_WITHOUT_TERMS
