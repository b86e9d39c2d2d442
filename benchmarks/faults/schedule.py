"""Which faults a seed stands for, and when each strikes."""

import asyncio
import random
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from benchmarks.faults.cluster import PATIENCE_SECONDS, Cluster
from benchmarks.faults.ledger import Ledger

# Of a hundred. Memory has few because it loads its embedding model at each start.
SHARES = {
    "orchestrator-1": 13,
    "orchestrator-2": 13,
    "graphstore": 13,
    "sqlgen": 10,
    "memory": 5,
    "gateway": 8,
    "postgres": 18,
    "streams": 20,
}
# A store rides out five seconds by itself, so a few of PostgreSQL's outages are longer.
_POSTGRES_SECONDS = (0, 0, 1, 2, 7)
_REPLIES_BETWEEN = 3
_AT_ONCE = 2


@dataclass(frozen=True)
class Fault:
    target: str
    # After a message was sent, so that it finds work in hand.
    delay_seconds: float
    down_seconds: float


def draw(seed: int, count: int) -> list[Fault]:
    """Each target comes once before any comes twice."""
    chance = random.Random(seed)
    rest = [target for target, share in SHARES.items() for _ in range(share - 1)]
    targets: list[str] = []
    while len(targets) < count:
        targets += chance.sample(list(SHARES), len(SHARES)) + chance.sample(rest, len(rest))
    return [
        Fault(
            target,
            chance.uniform(0, 0.4),
            chance.choice(_POSTGRES_SECONDS) if target == "postgres" else chance.uniform(0, 0.5),
        )
        for target in targets[:count]
    ]


async def inflict(
    faults: list[Fault], cluster: Cluster, ledger: Ledger, say: Callable[[str], None]
) -> None:
    """Two may overlap, and a few messages are answered between any two."""
    room, targets = asyncio.Semaphore(_AT_ONCE), defaultdict(asyncio.Lock)

    async def strike(fault: Fault) -> None:
        await cluster.strike(fault.target, fault.down_seconds)
        targets[fault.target].release()
        room.release()

    async with asyncio.TaskGroup() as striking:
        for number, fault in enumerate(faults, 1):
            wanted = ledger.replies + _REPLIES_BETWEEN
            await room.acquire()
            await targets[fault.target].acquire()
            async with asyncio.timeout(2 * PATIENCE_SECONDS):
                await ledger.next_message()
                while ledger.replies < wanted:
                    await ledger.next_message()
            await asyncio.sleep(fault.delay_seconds)
            say(f"fault {number}: {fault.target}, after {len(ledger.messages)} messages")
            striking.create_task(strike(fault))
