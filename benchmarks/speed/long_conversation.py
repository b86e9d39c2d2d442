"""Turn 1,000 of a conversation against turn 10, both in the same store."""

from pathlib import Path

from benchmarks.speed.asking import User, known_user
from benchmarks.speed.excluding import EMBEDDING, SQL, clocking
from benchmarks.speed.results import Result
from benchmarks.speed.sampling import Cost, timed


async def _conversation(user: User, turns: int) -> str:
    """A page leaves nothing in memory, so the turns that are not timed may do without it."""
    conversation_id = ""
    for _ in range(turns):
        conversation_id = await user.ask(conversation_id, skip_memory=True)
    return conversation_id


async def measure(folder: Path, quick: bool) -> list[Result]:
    """Turns 8 to 12 of several conversations take turns with those from 1,000 on of one."""
    length, short_ones = (150, 4) if quick else (1000, 10)
    early, late = [], []
    with clocking(*SQL, *EMBEDDING) as stopwatch:

        async def turn_of(conversation_id: str) -> Cost:
            return await stopwatch.less(timed(lambda: user.ask(conversation_id)))()

        async with known_user(folder) as user:
            long = await _conversation(user, length - 1)
            for _ in range(short_ones):
                short = await _conversation(user, 7)
                for _ in range(5):
                    early.append(await turn_of(short))
                    late.append(await turn_of(long))
    what = f"turn {length:,} of a conversation"
    return [Result.at_most(what, Cost.median(late), 1.2, Cost.median(early), "turn 10")]
