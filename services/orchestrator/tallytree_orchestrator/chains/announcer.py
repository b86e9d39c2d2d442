"""Passes a chain's events on. A burst of quick steps shares one write to the store."""

import asyncio

from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.runs.attempt import Attempt

# Storing and relaying a batch of events costs as much as several empty nodes do.
_STEP_SECONDS = 0.25
_TEXT_SECONDS = 0.03


class Announcer:
    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._held: list[pb.RunEvent] = []
        self._timer: asyncio.TimerHandle | None = None

    def started(self, step: pb.ChainStep) -> None:
        self._hold(pb.RunEvent(node_started=step), _STEP_SECONDS)

    def ended(self, step: pb.ChainStep) -> None:
        self._hold(pb.RunEvent(node_ended=step), _STEP_SECONDS)

    def say(self, node: str, text: str, *, replace: bool = False) -> None:
        if self._held and self._held[-1].node_delta.node == node and not replace:
            self._held[-1].node_delta.text += text
        else:
            delta = pb.NodeDelta(node=node, text=text, replace=replace)
            self._hold(pb.RunEvent(node_delta=delta), _TEXT_SECONDS)

    def release(self) -> None:
        if self._timer:
            self._timer.cancel()
        held, self._held, self._timer = self._held, [], None
        for event in held:
            self._attempt.emit(event)

    def _hold(self, event: pb.RunEvent, seconds: float) -> None:
        self._held.append(event)
        loop = asyncio.get_running_loop()
        if self._timer is None or self._timer.when() > loop.time() + seconds:
            if self._timer:
                self._timer.cancel()
            self._timer = loop.call_later(seconds, self.release)
