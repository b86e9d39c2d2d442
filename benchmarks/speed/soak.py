"""`streams`, for 10,000 turns. It takes longer than all the others together."""

from pathlib import Path

from benchmarks.speed.results import Result
from benchmarks.speed.streams import converse


async def measure(folder: Path, quick: bool) -> list[Result]:
    return await converse(folder, 2000 if quick else 10_000)
