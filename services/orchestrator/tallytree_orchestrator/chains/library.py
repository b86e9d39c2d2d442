"""A user's chains: checked, stored, and pinned for a run."""

import asyncio
import json
import shlex
from collections.abc import Mapping
from dataclasses import dataclass

from tallytree.errors import InvalidArgument
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.chains import store
from tallytree_orchestrator.chains.format.drawing import graph_of
from tallytree_orchestrator.chains.format.inputs import invalid_input, read_inputs
from tallytree_orchestrator.chains.format.problems import invalid_chain
from tallytree_orchestrator.chains.format.validation import (
    CustomTypes,
    Reading,
    read_chain,
    validate,
)
from tallytree_orchestrator.chains.interpreters import Interpreters
from tallytree_orchestrator.runs.tables import receipts
from tallytree_runtime.identity import Principal
from tallytree_runtime.paging import Paged, Paging
from tallytree_runtime.storage.database import Database
from tallytree_runtime.storage.receipts import RequestKey


@dataclass(frozen=True)
class Pinned:
    """A run keeps its own copy of its chain, so a later change or deletion does not reach it."""

    name: str
    revision: int
    # The document and the inputs.
    json: str


class Library:
    def __init__(self, database: Database, custom: CustomTypes, interpreters: Interpreters) -> None:
        self._database = database
        self._custom = custom
        self._interpreters = interpreters

    async def validate(self, text: str) -> pb.ValidateChainResponse:
        reading = await validate(text, self._custom, self._interpreters)
        return pb.ValidateChainResponse(
            problems=reading.problems.in_order(), graph=graph_of(reading), name=reading.name
        )

    async def put(
        self, principal: Principal, text: str, expected: int | None, key: RequestKey | None
    ) -> pb.Chain:
        reading = _require_valid(await validate(text, self._custom, self._interpreters))
        new = pb.Chain(name=reading.name, description=reading.description, text=text)
        revision = await self._database.write_for(
            principal,
            lambda c: receipts.once(
                c, principal, key, lambda: store.put(c, principal, new, expected)
            ),
        )
        chain = await self._database.read(store.get, principal, reading.name, revision)
        chain.graph.CopyFrom(graph_of(reading))
        return chain

    async def get(self, principal: Principal, name: str, revision: int) -> pb.Chain:
        chain, reading = await self._read(principal, name, revision)
        chain.graph.CopyFrom(graph_of(reading))
        return chain

    async def latest(self, principal: Principal, paging: Paging) -> Paged[pb.Chain]:
        return await self._database.read(store.latest, principal, paging)

    async def delete(self, principal: Principal, name: str, key: RequestKey | None) -> None:
        await self._database.write_for(
            principal,
            lambda c: receipts.once(c, principal, key, lambda: store.delete(c, principal, name)),
        )
        await self._database.erase_deleted()

    async def pin(self, principal: Principal, request: pb.RunChainRequest) -> Pinned:
        if request.HasField("name"):
            # Its code was checked when it was put, but a custom type may have gone since.
            chain, reading = await self._read(principal, request.name, request.revision)
        elif request.HasField("text") and not request.revision:
            chain = pb.Chain(text=request.text)
            reading = await validate(request.text, self._custom, self._interpreters)
        else:
            raise InvalidArgument(
                "CHAIN_REQUIRED", "Give a chain's name, with or without a revision, or its text."
            )
        inputs = read_inputs(request.inputs, _require_valid(reading).definition.inputs, chain.text)
        pinned = json.dumps({"document": reading.document, "inputs": inputs}, ensure_ascii=False)
        return Pinned(reading.name, chain.revision, pinned)

    async def _read(
        self, principal: Principal, name: str, revision: int
    ) -> tuple[pb.Chain, Reading]:
        chain = await self._database.read(store.get, principal, name, revision)
        return chain, await asyncio.to_thread(read_chain, chain.text, self._custom)


def read_command(argument: str) -> pb.RunChainRequest:
    """What follows /run: a name, then KEY=VALUE words, with quotes around spaces."""
    words = shlex.shlex(argument, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""
    try:
        name, *pairs = list(words) or [""]
    except ValueError:
        raise invalid_input('A quote is not closed. Write: /run NAME key="it\'s here"') from None
    request = pb.RunChainRequest(name=name)
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not (key and equals) or key in request.inputs:
            raise invalid_input(f"Give each input once, as KEY=VALUE, not as {pair[:40]!r}.")
        request.inputs[key] = value
    return request


def as_command(name: str, inputs: Mapping[str, str]) -> str:
    pairs = (f"{key}={shlex.quote(value)}" for key, value in sorted(inputs.items()))
    return " ".join(["/run", f'"{name}"' if len(name.split()) > 1 else name, *pairs])


def _require_valid(reading: Reading) -> Reading:
    if problems := reading.problems.in_order():
        raise invalid_chain(problems)
    return reading
