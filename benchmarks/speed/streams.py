"""200 users stream replies from a slow model at once, through one `tallytree up` process."""

import asyncio
import statistics
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.speed.asking import TODAY, questions, sample_data
from benchmarks.speed.results import Result
from tallytree import AsyncClient
from tallytree.errors import TallytreeError
from tests.support.processes import Command
from tests.support.scripted_model import Reply, Request, ScriptedModel

STREAMS = 200

_PIECES = ("Here is ", "a slow reply, ", "piece by piece.")
_SECONDS_A_PIECE = 0.5
# The last of them asks for a page.
_TURNS_IN_A_CONVERSATION = 5
_MOST_GROWTH = 1.05


class SlowModel:
    def __init__(self) -> None:
        self.server = ScriptedModel(otherwise=self._reply)
        self.has_held_all = False
        self._all_waiting: threading.Barrier | None = None

    def hold_for_all(self) -> None:
        """Hold the next replies until every stream is waiting for one."""
        self._all_waiting = threading.Barrier(STREAMS, timeout=100)

    def _reply(self, request: Request) -> Reply:
        self.server.requests.clear()
        reply = Reply()
        reply.chunks = self._slowly()
        return reply

    def _slowly(self) -> Iterator[str]:
        if self._all_waiting and not self.has_held_all:
            with suppress(threading.BrokenBarrierError):
                self._all_waiting.wait()
                self.has_held_all = True
        for piece in _PIECES:
            time.sleep(_SECONDS_A_PIECE)
            yield piece


class Crowd:
    def __init__(self, address: str, server: psutil.Process) -> None:
        self.errors: Counter[str] = Counter()
        # The server's resident memory after each turn.
        self.megabytes: list[float] = []
        self._address = address
        self._server = server
        self._questions = questions()

    async def talk(self, user: int, turns: int) -> None:
        conversation_id = ""
        async with AsyncClient(self._address, user=f"user-{user}") as client:
            for number in range(1, turns + 1):
                is_last = number % _TURNS_IN_A_CONVERSATION == 0
                text = next(self._questions) if is_last else f"Tell joke {user}-{number}, please."
                try:
                    conversation_id = await self._turn(client, text, conversation_id, is_last)
                except TallytreeError as failure:
                    self.errors[failure.reason] += 1
                self.megabytes.append(self._server.memory_info().rss / 1e6)

    async def _turn(self, client: AsyncClient, text: str, conversation: str, is_page: bool) -> str:
        async with client.stream(text, conversation_id=conversation, now=TODAY) as run:
            events = [event async for event in run]
            answer = await run.answer()
        said = "".join(event.content_delta.text for event in events)
        if [event.sequence for event in events] != list(range(1, len(events) + 1)):
            self.errors["a gap in the events"] += 1
        elif said != answer.reply or not (answer.page_id if is_page else said == "".join(_PIECES)):
            self.errors[f"the reply {answer.reply[:60]!r}"] += 1
        return "" if is_page else answer.conversation_id


async def converse(folder: Path, turns: int) -> list[Result]:
    model = SlowModel()
    command = Command(folder, **model.server.settings)
    with model.server, command.up("--data", sample_data(folder)) as server:
        crowd = Crowd(server.address, process := psutil.Process(server.process.pid))
        await crowd.talk(STREAMS, _TURNS_IN_A_CONVERSATION)  # Warms the server up.
        crowd.megabytes.clear()
        model.hold_for_all()
        cpu, began = sum(process.cpu_times()[:2]), time.perf_counter()
        await asyncio.gather(*(crowd.talk(user, turns // STREAMS) for user in range(STREAMS)))
        cpu, wall = sum(process.cpu_times()[:2]) - cpu, time.perf_counter() - began
    if not model.has_held_all:
        crowd.errors[f"fewer than {STREAMS} streams at once"] += 1
    # The first turns fill caches, so the second fifth is the one to compare.
    size = turns // 5
    fifths = [statistics.median(crowd.megabytes[n * size : (n + 1) * size]) for n in range(5)]
    growth = fifths[-1] / fifths[1]
    return [
        Result(
            f"{STREAMS} concurrent streams, {turns:,} turns",
            f"errors: {dict(crowd.errors) or 'none'}; {turns / wall:.1f} turns a second, "
            f"{1000 * cpu / turns:.0f} ms of the server's CPU each",
            "no errors",
            not crowd.errors,
        ),
        Result(
            f"the server's memory over those {turns:,} turns",
            f"{growth:.3f} (MB in each fifth: {', '.join(f'{each:.0f}' for each in fifths)})",
            f"flat: the last fifth at most {_MOST_GROWTH} times the second",
            growth <= _MOST_GROWTH,
        ),
    ]


async def measure(folder: Path, quick: bool) -> list[Result]:
    return await converse(folder, 400 if quick else 1000)
