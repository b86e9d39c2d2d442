"""Which failed calls are made again, where, and when."""

import copy
import re
import time
import uuid
from typing import Any, NamedTuple

from tallytree.errors import TallytreeError
from tallytree.orchestrator.v1.orchestrator_pb2 import RunEvent, WatchRunRequest
from tallytree.status import LostConnection, NoConnection

# Reads, and writes that change nothing the second time.
_REPEATABLE = re.compile(
    r"(Get|List|Search|Watch|Export|Find|Query|Validate)([A-Z]\w*)?"
    r"|Plan|Preview|Embed|WhoAmI|Check|CancelRun"
)
# In seconds. Long enough for another replica to be found, and short enough for a person to wait.
_PAUSES = (0.0, 0.1, 0.4, 0.5, 1.0, 1.0)
_PASSING = ("SHUTTING_DOWN", "STORE_UNAVAILABLE")
_LONGEST_WAIT_FOR_LIMIT = 1.0


class Method(NamedTuple):
    kind: str
    path: str
    serialize: Any
    deserialize: Any

    def on(self, channel: Any) -> Any:
        call = getattr(channel, self.kind)(self.path, self.serialize, self.deserialize)
        # A blocking upload can be cancelled only as a future.
        return getattr(call, "future", call) if self.kind == "stream_unary" else call


_WATCH_RUN = Method(
    "unary_stream",
    "/tallytree.orchestrator.v1.OrchestratorService/WatchRun",
    WatchRunRequest.SerializeToString,
    RunEvent.FromString,
)


class Attempts:
    """One call's way through the replicas: what to send next, and whose turn it is."""

    def __init__(
        self, method: Method, request: Any, timeout: float | None, turn: int, replicas: int
    ) -> None:
        self.method = method
        self.request = request
        self.turn = turn
        self._replicas = replicas
        self._deadline = None if timeout is None else time.monotonic() + timeout
        self._repeatable = bool(_REPEATABLE.fullmatch(method.path.rpartition("/")[2]))
        self._last_event: RunEvent | None = None
        self._was_up = False
        # What to report on giving up.
        self.error: TallytreeError | None = None
        self._start_afresh()

    def name_request(self) -> None:
        """Give a write a `request_id`, which makes it safe to repeat."""
        if hasattr(self.request, "request_id"):
            self._repeatable = True
            if not self.request.request_id:
                # The caller may send the same message again, and mean another write.
                self.request = copy.copy(self.request)
                self.request.request_id = uuid.uuid4().hex

    @property
    def timeout(self) -> float | None:
        return None if self._deadline is None else self._deadline - time.monotonic()

    def received(self, response: Any) -> None:
        """A stream that has begun can go on only if it is a run's, whose events are numbered."""
        self._repeatable = isinstance(response, RunEvent)
        if self._repeatable:
            self._last_event, self.error = response, None
            self._start_afresh()

    def pause_after(self, error: TallytreeError) -> float | None:
        """The seconds to wait before the next attempt, or None to give up."""
        pause = self._pause_after(error)
        # A server's last words say more than the silence after them.
        if not (isinstance(error, NoConnection) and self.error and self.error.reason in _PASSING):
            self.error = error
        if pause is None or ((left := self.timeout) is not None and left <= pause):
            return None
        self.turn += 1
        if event := self._last_event:
            self.method = _WATCH_RUN
            self.request = WatchRunRequest(run_id=event.run_id, after_sequence=event.sequence)
        return pause

    def _pause_after(self, error: TallytreeError) -> float | None:
        if isinstance(error, NoConnection):
            # Nothing was sent. A service that was down from the start is reported at once.
            self._unreached += 1
            if self._unreached % self._replicas:
                return 0.0
            return next(self._pauses, None) if self._was_up else None
        if error.reason == "RATE_LIMITED":
            wait = float(error.facts.get("retry_after_seconds", "inf"))
            pause = next(self._pauses, None)
            return None if pause is None or wait > _LONGEST_WAIT_FOR_LIMIT else wait + pause
        if self._repeatable and (error.reason in _PASSING or isinstance(error, LostConnection)):
            self._was_up = True
            return next(self._pauses, None)
        return None

    def _start_afresh(self) -> None:
        self._pauses = iter(_PAUSES)
        self._unreached = 0
