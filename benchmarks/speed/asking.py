"""A user of the sample data, who has told Tallytree a few things and never asks the same twice."""

import itertools
import random
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from datetime import date
from pathlib import Path

from benchmarks.speed.hosting import hosted
from benchmarks.speed.sampling import Cost
from tallytree import AsyncClient
from tallytree_cli.sample_data.generate import write_sample_data

TODAY = date(2026, 6, 15)

_FACTS = ("I work in the finance team.", "I live in Lisbon.", "Our fiscal year starts in April.")
_MEASURES = ("revenue", "number of orders", "total quantity", "average unit price")
_GROUPS = ("by channel", "by country", "by category", "by month", "by week")
_PERIODS = [f"in the last {days} days" for days in range(20, 700)]


def questions() -> Iterator[str]:
    """All different, and in the same order on every run."""
    every = [" ".join(parts) for parts in itertools.product(_MEASURES, _GROUPS, _PERIODS)]
    random.Random(0).shuffle(every)
    return iter(every)


def sample_data(folder: Path) -> str:
    write_sample_data(path := folder / "sample.sqlite", TODAY)
    return str(path)


class User:
    def __init__(self, client: AsyncClient) -> None:
        self._client = client
        self._questions = questions()
        # How long each turn took to its first event.
        self.first_events: list[Cost] = []

    async def introduce(self) -> None:
        """With no fact to find, a turn would skip the search of memory."""
        for fact in _FACTS:
            await self._client.ask(fact)
        if not (await self._client.ask("what do you know about me?")).used_memory_ids:
            raise SystemExit("Memory is not working, so a turn would seem quicker than it is.")

    async def ask(self, conversation_id: str = "", *, skip_memory: bool = False) -> str:
        """Get the next page in this conversation, or in a new one. Returns the conversation."""
        question, began = next(self._questions), Cost.so_far()
        async with self._client.stream(
            question, conversation_id=conversation_id, now=TODAY, skip_memory=skip_memory
        ) as run:
            await anext(run)
            self.first_events.append(Cost.so_far() - began)
            answer = await run.answer()
        if not answer.page_id:
            raise SystemExit(f"{question!r} gave no page: {answer.reply}")
        return answer.conversation_id


@asynccontextmanager
async def known_user(folder: Path) -> AsyncIterator[User]:
    async with hosted(folder, data=(sample_data(folder),)) as client:
        user = User(client)
        await user.introduce()
        yield user
