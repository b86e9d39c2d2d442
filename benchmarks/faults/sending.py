"""Sends a message by gRPC or HTTP, follows its run to the end, and notes what arrives."""

import asyncio
import json
import time
from collections.abc import AsyncIterable, Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

import httpx

from benchmarks.faults.cluster import PATIENCE_SECONDS
from benchmarks.faults.ledger import Ledger, Message
from tallytree import AsyncClient
from tallytree.answers import read_answer
from tallytree.errors import TallytreeError, Unavailable
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb

ENDINGS = ("input_required", "complete", "error")
_STATUSES = {
    "PREVIEWING": "answered",
    "ANSWERED": "answered",
    "CONFIRMING": "asked",
    "DECLINED": "declined",
    "FAILED": "error",
}
_PAUSE_SECONDS = 0.5


class Sender:
    def __init__(self, client: AsyncClient, http: httpx.AsyncClient, ledger: Ledger) -> None:
        self._client, self._http, self._ledger = client, http, ledger

    async def by_grpc(
        self, message: Message, start: Callable[[], AsyncIterable[pb.RunEvent]], tries: int
    ) -> None:
        """`start` has the message's request id, so it may be tried again. Approves every pause."""
        waiting: list[pb.PendingInput] = []

        async def follow() -> None:
            after = message.events[-1][0] if message.events else 0
            watch = partial(self._client.watch, message.run_id, after_sequence=after)
            async for event in watch() if message.run_id else start():
                _note_event(message, event)
                waiting[:] = event.input_required.pending_inputs

        await self._insist(message, follow, tries)
        while waiting:
            input_id = waiting.pop().input_id
            approval = pb.RespondToRunRequest(
                run_id=message.run_id, input_id=input_id, approve=pb.Approve(), request_id=input_id
            )
            await self._insist(message, partial(self._client.orchestrator.RespondToRun, approval))
            await self._insist(message, follow)

    async def by_http(self, message: Message) -> None:
        """This route only echoes a request id, so a message is sent once. Its stream resumes."""
        body = {
            "session_id": message.alias,
            "input_payload": {"text_content": message.text},
            "extra_params": {"user_id": message.user, "parent_node_id": message.parent_id},
        }

        async def follow() -> None:
            last = message.events and {"Last-Event-ID": f"{message.run_id}:{message.events[-1][0]}"}
            with suppress(httpx.TransportError):
                async with self._http.stream(
                    "POST", "/api/function-generation/stream", json=body, headers=last or {}
                ) as response:
                    if response.is_error:
                        raise _error_of(json.loads(await response.aread())["error"])
                    async for line in response.aiter_lines():
                        if line.startswith("data: "):
                            _note_frame(message, json.loads(line.removeprefix("data: ")))
            if not message.status:
                raise Unavailable("HTTP_CONNECTION_LOST", "The stream ended early.")

        await self._insist(message, follow, tries=1)

    async def _insist(
        self, message: Message, call: Callable[[], Awaitable[object]], tries: int = 0
    ) -> None:
        """`tries` counts only until the message is acknowledged."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            try:
                await call()
                return
            except TallytreeError as error:
                self._ledger.errors[error.reason] += 1
                if not message.run_id and (tries := tries - 1) <= 0:
                    message.reason = error.reason
                    return
            await asyncio.sleep(_PAUSE_SECONDS)


def _note_event(message: Message, event: pb.RunEvent) -> None:
    kind = str(event.WhichOneof("kind"))
    message.run_id = message.run_id or event.run_id
    message.events.append((event.sequence, kind))
    if kind == "context_snapshot":
        message.node_ids.append(event.context_snapshot.message_node_id)
    elif kind in ENDINGS:
        answer = read_answer(event.run_id, getattr(event, kind), {})
        message.status, message.reply, message.page_id = answer.status, answer.reply, answer.page_id
        message.reason = answer.problem.reason if answer.problem else ""
        message.node_ids += filter(None, [answer.node_id])


def _note_frame(message: Message, frame: dict[str, Any]) -> None:
    kind, content = frame["event_type"], frame["event_content"]
    if "resumable" in content:
        raise _error_of(content)
    message.run_id = frame["stream_id"]
    message.events.append((frame["event_seq"], kind))
    if kind == "context_snapshot":
        message.node_ids.append(content["message_node_id"])
    elif content.get("data_type") == "save_result":
        message.page_id = content["data"]["page_id"]
    elif kind in ENDINGS:
        message.status, message.reply = _STATUSES[content["current_stage"]], content["reply_text"]
        message.reason = (content["problem"] or {}).get("reason", "")
        message.node_ids += filter(None, [content["node_id"]])


def _error_of(failure: dict[str, Any]) -> TallytreeError:
    return TallytreeError(failure["reason"], failure["message"])
