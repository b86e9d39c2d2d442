"""What the clients sent, and what they were told. Nothing here comes from a store."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field

from tallytree_runtime.ids import new_id


@dataclass
class Message:
    user: str
    kind: str
    text: str
    # The conversation's alias. A chain starts a conversation of its own, which has none.
    alias: str
    # The node that it must follow.
    parent_id: str = ""
    # What its reply must promise to remember, and the rows that its page must have.
    fact: str = ""
    rows: list[tuple[object, ...]] | None = None
    request_id: str = field(default_factory=new_id)

    # The first event acknowledges it.
    run_id: str = ""
    # Each one's number and kind, in the order of arrival.
    events: list[tuple[int, str]] = field(default_factory=list)
    # Every node that an event named: the message, each pause and response, and the reply.
    node_ids: list[str] = field(default_factory=list)
    status: str = ""
    reply: str = ""
    page_id: str = ""
    # The reason of the run's problem, or of the error that refused the message.
    reason: str = ""

    @property
    def outcome(self) -> str:
        if not self.run_id:
            return "refused"
        return {"answered": "answered", "declined": "declined", "error": "failed cleanly"}.get(
            self.status, "left open"
        )

    @property
    def promises_fact(self) -> bool:
        return bool(self.fact) and self.status == "answered" and self.fact in self.reply


@dataclass
class Ledger:
    messages: list[Message] = field(default_factory=list)
    # The errors that reached a user, by reason. The client library hides those that it outlasts.
    errors: Counter[str] = field(default_factory=Counter)
    _sent: asyncio.Event = field(default_factory=asyncio.Event, compare=False)

    @property
    def replies(self) -> int:
        return sum(message.status == "answered" for message in self.messages)

    def add(self, message: Message) -> None:
        self.messages.append(message)
        self._sent.set()

    async def next_message(self) -> None:
        self._sent.clear()
        await self._sent.wait()
