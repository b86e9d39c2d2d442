"""One trial from start to finish, and its report."""

import asyncio
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.faults.checks import find_violations
from benchmarks.faults.cluster import PATIENCE_SECONDS, Cluster
from benchmarks.faults.holdings import Holdings, read_holdings
from benchmarks.faults.ledger import Ledger, Message
from benchmarks.faults.schedule import Fault, draw, inflict
from benchmarks.faults.users import KINDS, User
from tests.support.shop import make_database

USERS = ("ann", "bo", "cy", "di")
_OUTCOMES = ("answered", "declined", "failed cleanly", "left open", "refused")


@dataclass
class Trial:
    faults: list[Fault]
    ledger: Ledger
    held: dict[str, Holdings]
    complaints: list[str]

    def sent_by(self, user: str) -> list[Message]:
        return [message for message in self.ledger.messages if message.user == user]

    def violations(self) -> list[str]:
        found = [v for user in USERS for v in find_violations(self.sent_by(user), self.held[user])]
        return [*found, *self.complaints]

    def report(self) -> str:
        messages, violations = self.ledger.messages, self.violations()
        counts = Counter((message.kind, message.outcome) for message in messages)
        counts += Counter(("all", message.outcome) for message in messages)
        table = [
            ("", *_OUTCOMES),
            *((k, *(counts[k, o] for o in _OUTCOMES)) for k in (*KINDS, "all")),
        ]
        reasons = Counter(f"{m.outcome} {m.reason}" for m in messages if m.reason)
        acknowledged = {
            "messages": sum(bool(message.run_id) for message in messages),
            "events": sum(len(message.events) for message in messages),
            "facts": sum(message.promises_fact for message in messages),
            "pages": sum(bool(message.page_id) for message in messages),
        }
        return "\n".join(
            [
                *(f"{row[0]:10}" + "".join(f"{cell:>16}" for cell in row[1:]) for row in table),
                _listed("Faults", Counter(fault.target for fault in self.faults)),
                _listed("Acknowledged", acknowledged),
                _listed("Not answered", reasons),
                _listed("Errors that users met", self.ledger.errors),
                f"Violations: {len(violations)}",
                *violations,
            ]
        )


async def run_trial(
    folder: Path, seed: int, count: int, say: Callable[[str], None] = lambda line: None
) -> Trial:
    data = make_database(folder / "shop.sqlite")
    cluster, ledger, faults = Cluster(folder, data), Ledger(), draw(seed, count)
    async with cluster.running():
        done = asyncio.Event()
        async with asyncio.TaskGroup() as users:
            for name in USERS:
                users.create_task(User(name, seed, cluster, ledger, data).work(done))
            await inflict(faults, cluster, ledger, say)
            async with asyncio.timeout(PATIENCE_SECONDS):
                while _unanswered(ledger):
                    await ledger.next_message()
            done.set()
        held = {}
        for name in USERS:
            async with cluster.client(name) as client:
                held[name] = await read_holdings(client, {m.run_id for m in ledger.messages})
        return Trial(faults, ledger, held, cluster.complaints())


def _unanswered(ledger: Ledger) -> set[str]:
    return set(KINDS) - {m.kind for m in ledger.messages if m.status == "answered"}


def _listed(title: str, counts: dict[str, int]) -> str:
    return f"{title}: {', '.join(f'{n} {name}' for name, n in sorted(counts.items())) or 'none'}"
