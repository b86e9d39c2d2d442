"""Links words by embedding. Such a link is too loose to answer from, so it only ever asks."""

import asyncio
import re
from collections import OrderedDict
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tallytree.memory.v1 import memory_pb2
from tallytree_runtime.peers import Peers
from tallytree_sqlgen.planning.builtin.language import english
from tallytree_sqlgen.planning.builtin.search import plan_builtin
from tallytree_sqlgen.planning.builtin.tokens import normalise
from tallytree_sqlgen.planning.builtin.vocabulary import vocabulary_of
from tallytree_sqlgen.planning.outcomes import Choice, Clarification, Proposal, Request

_MIN_SIMILARITY = 0.7
_MAX_UNKNOWN = 2
_MAX_NAMES = 2000
_MAX_CACHED = 20_000
_BATCH = 256
_Vectors = NDArray[np.float32]


class SimilarNames:
    def __init__(self, peers: Peers) -> None:
        self._peers = peers
        self._model = ""
        self._cache: OrderedDict[str, _Vectors] = OrderedDict()

    async def suggest(self, request: Request, unknown: tuple[str, ...]) -> Clarification | None:
        """Offer the request with each unknown word replaced by the name that is closest in meaning.

        Raises TallytreeError if memory, which holds the embedding model, is down.
        """
        names = sorted(map(" ".join, vocabulary_of(request.catalog, english()).phrases))
        if len(unknown) > _MAX_UNKNOWN or not 0 < len(names) <= _MAX_NAMES:
            return None
        # Words go uncached, which also tells us if the model has changed.
        words = await self._embed(list(unknown))
        scores = words @ (await self._cached(names)).T
        if scores.max(axis=1).min() < _MIN_SIMILARITY:
            return None
        text = normalise(request.text)
        for word, best in zip(unknown, scores.argmax(axis=1), strict=True):
            text = re.sub(rf"(?<!\w){re.escape(word)}(?!\w)", names[best].replace("\\", ""), text)
        outcome = (await asyncio.to_thread(plan_builtin, replace(request, text=text))).outcome
        if isinstance(outcome, Proposal):
            outcome = Clarification("", (Choice(outcome.title, outcome),))
        if not isinstance(outcome, Clarification):
            return None
        listed = " or ".join(f'"{word}"' for word in unknown)
        return replace(outcome, question=f"I can't find {listed} in this data. Do you mean this?")

    async def _cached(self, names: list[str]) -> _Vectors:
        vectors = {name: self._cache[name] for name in names if name in self._cache}
        missing = [name for name in names if name not in vectors]
        for start in range(0, len(missing), _BATCH):
            batch = missing[start : start + _BATCH]
            vectors.update(zip(batch, await self._embed(batch), strict=True))
        self._cache.update(vectors)
        while len(self._cache) > _MAX_CACHED:
            self._cache.popitem(last=False)
        return np.stack([vectors[name] for name in names])

    async def _embed(self, texts: list[str]) -> _Vectors:
        response = await self._peers.memory.Embed(memory_pb2.EmbedRequest(texts=texts))
        if response.model != self._model:
            self._model = response.model
            self._cache.clear()
        return np.array([vector.values for vector in response.vectors], dtype=np.float32)
