"""A user who keeps asking, following up, branching, stating facts, approving and running chains."""

import asyncio
import random
from collections.abc import AsyncIterable
from functools import partial
from itertools import count
from pathlib import Path

import httpx

from benchmarks.faults.cluster import PATIENCE_SECONDS, Cluster
from benchmarks.faults.ledger import Ledger, Message
from benchmarks.faults.sending import Sender
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tests.support.shop import reference_rows

KINDS = ("question", "follow-up", "branch", "fact", "approval", "chain")

_CHAIN = Path(__file__).with_name("chain.yaml").read_text()
_BY_STATUS = "SELECT status, COUNT(*) FROM orders {} GROUP BY status"
_BY_CHANNEL = "SELECT channel, COUNT(*) FROM orders GROUP BY channel"


class User:
    def __init__(self, name: str, seed: int, cluster: Cluster, ledger: Ledger, data: Path) -> None:
        self._name, self._cluster, self._ledger = name, cluster, ledger
        self._chance = random.Random(f"{seed} {name}")
        self._rows = partial(reference_rows, data)

    async def work(self, done: asyncio.Event) -> None:
        options = {"base_url": self._cluster.url, "timeout": PATIENCE_SECONDS, "trust_env": False}
        async with self._cluster.client(self._name) as client, httpx.AsyncClient(**options) as http:
            self._client, self._sender = client, Sender(client, http, self._ledger)
            scenes = [self._explore, self._state_fact, self._approve, self._run_chain]
            self._chance.shuffle(scenes)
            for number in count():
                if done.is_set():
                    return
                await scenes[number % len(scenes)](f"{self._name}-{number}")

    async def _explore(self, alias: str) -> None:
        first = Message(self._name, "question", "number of orders by status", alias)
        first.rows = self._rows(_BY_STATUS.format(""))
        await self._send(first)
        if first.status != "answered":
            return
        # A branch that saw its sibling's filter would have no rows.
        for kind, channel in (("follow-up", "retail"), ("branch", "online")):
            message = Message(self._name, kind, f"only {channel}", alias, first.node_ids[-1])
            message.rows = self._rows(_BY_STATUS.format(f"WHERE channel = '{channel}'"))
            await self._send(message)

    async def _state_fact(self, alias: str) -> None:
        fact = f"the porter took parcel {alias}"
        await self._send(Message(self._name, "fact", f"remember that {fact}", alias, fact=fact))

    async def _approve(self, alias: str) -> None:
        message = Message(self._name, "approval", "number of orders by channel", alias)
        message.rows = self._rows(_BY_CHANNEL)
        await self._send(message)

    async def _run_chain(self, name: str) -> None:
        message = Message(self._name, "chain", f"/run report name={name}", "")
        message.fact, message.rows = f"report {name} was signed off", self._rows(_BY_CHANNEL)
        await self._send(message)

    async def _send(self, message: Message) -> None:
        await asyncio.sleep(self._chance.uniform(0, 1))
        self._ledger.add(message)
        if message.kind not in ("approval", "chain") and self._chance.random() < 0.4:
            await self._sender.by_http(message)
        else:
            tries = self._chance.choice((1, 3, 20))
            await self._sender.by_grpc(message, partial(self._start, message), tries)
        if not message.run_id:
            await asyncio.sleep(self._chance.uniform(1, 3))

    def _start(self, message: Message) -> AsyncIterable[pb.RunEvent]:
        if message.kind == "chain":
            inputs = {"name": message.text.partition("=")[2]}
            request = pb.RunChainRequest(text=_CHAIN, inputs=inputs, request_id=message.request_id)
            return self._client.orchestrator.RunChain(request)
        return self._client.stream(
            message.text,
            conversation_alias=message.alias,
            # A follow-up relies on the conversation's current node.
            parent_node_id=message.parent_id if message.kind == "branch" else None,
            review=message.kind == "approval",
            request_id=message.request_id,
        )
