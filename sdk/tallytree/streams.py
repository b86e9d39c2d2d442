"""A run's events as they happen, and its answer at the end."""

from collections.abc import AsyncGenerator, AsyncIterable, Callable, Generator, Iterable
from typing import Generic, Self, TypeVar, cast

from tallytree.answers import Answer, Gatherer
from tallytree.errors import Unavailable
from tallytree.orchestrator.v1.orchestrator_pb2 import RunEvent, WatchRunRequest

Events = TypeVar("Events")


class _Stream(Generic[Events]):
    def __init__(
        self,
        events: Events,
        watch: Callable[[WatchRunRequest], Events],
        run_id: str = "",
        after_sequence: int = 0,
    ) -> None:
        self._events = events
        self._watch = watch
        self._gatherer = Gatherer(run_id, after_sequence)
        self._is_replay = False

    @property
    def run_id(self) -> str:
        """Empty until a new run's first event."""
        return self._gatherer.run_id

    @property
    def last_sequence(self) -> int:
        """The number of the last event that was read: where to watch from after a break."""
        return self._gatherer.last_sequence

    def _replay(self) -> Self:
        """The whole run again, for a stream that missed the ending or some of the rows."""
        if self._is_replay or not self.run_id:
            raise Unavailable(
                "RUN_INTERRUPTED",
                "The server stopped sending before the answer was ready. Try again.",
                run_id=self.run_id,
            )
        events = self._watch(WatchRunRequest(run_id=self.run_id))
        replay = type(self)(events, self._watch, self.run_id)
        replay._is_replay = True
        return replay


class RunStream(_Stream[Iterable[RunEvent]]):
    """Iterate for the events, then call `answer`. Closing it leaves the run going."""

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> RunEvent:
        event = next(self._generator)
        self._gatherer.add(event)
        return event

    def answer(self) -> Answer:
        """Read the remaining events, and return the answer with all its rows."""
        for _ in self:
            pass
        return self._gatherer.answer() or self._replay().answer()

    def close(self) -> None:
        self._generator.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def _generator(self) -> Generator[RunEvent, None, None]:
        return cast(Generator[RunEvent, None, None], self._events)


class AsyncRunStream(_Stream[AsyncIterable[RunEvent]]):
    """Like `RunStream`, for `async for` and `async with`."""

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> RunEvent:
        event = await anext(self._generator)
        self._gatherer.add(event)
        return event

    async def answer(self) -> Answer:
        """Read the remaining events, and return the answer with all its rows."""
        async for _ in self:
            pass
        return self._gatherer.answer() or await self._replay().answer()

    async def close(self) -> None:
        await self._generator.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    @property
    def _generator(self) -> AsyncGenerator[RunEvent, None]:
        return cast(AsyncGenerator[RunEvent, None], self._events)
