"""A piece of work, timed and traced. Its name and attributes must hold nothing of a user's."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Mapping
from contextvars import Context, ContextVar
from types import TracebackType
from typing import TYPE_CHECKING, Literal, Self

import structlog

from tallytree.errors import TallytreeError
from tallytree_runtime.logs import current_request_id
from tallytree_runtime.telemetry import metrics
from tallytree_runtime.telemetry.observer import bind_observer, current_observer

if TYPE_CHECKING:
    from tallytree_runtime.telemetry.otlp import Span

TRACEPARENT_KEY = "traceparent"

Kind = Literal["server", "client", "consumer", "internal"]

_current: ContextVar[Operation | None] = ContextVar("operation", default=None)


class Operation:
    """A context manager. Of an exception it keeps the reason, since a message may quote anyone."""

    def __init__(self, name: str, kind: Kind = "internal", *, traceparent: str | None = None):
        """With `traceparent`, even an empty one, it is no part of the current operation."""
        self.name = name
        self.outcome = "OK"
        self.error: TallytreeError | None = None
        self.seconds = 0.0
        self.span: Span | None = None
        self._kind: Kind = kind
        self._traceparent = traceparent

    @property
    def elapsed_ms(self) -> float:
        return round((time.perf_counter() - self._began) * 1000, 1)

    def note(self, attributes: Mapping[str, str | int]) -> None:
        if self.span:
            self.span.note(attributes)

    def fail(self, error: TallytreeError) -> None:
        self.outcome, self.error = error.reason, error

    def __enter__(self) -> Self:
        self.begin()
        self._outer = _current.get()
        _current.set(self)
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        failure: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        _current.set(self._outer)
        self.end(failure)

    def begin(self) -> None:
        """With `end`, for work that starts in one thread and is closed in another."""
        if tracer := current_observer().tracer:
            is_entry = self._traceparent is not None
            parent = self._traceparent if is_entry else current_traceparent()
            self.span = tracer.start(self.name, self._kind, parent or "")
            if is_entry:
                structlog.contextvars.bind_contextvars(trace_id=self.span.trace_id)
        self._began = time.perf_counter()

    def end(self, failure: BaseException | None) -> None:
        self.seconds = time.perf_counter() - self._began
        if failure and self.outcome == "OK":
            if isinstance(failure, TallytreeError):
                self.fail(failure)
            else:
                is_stopped = isinstance(failure, asyncio.CancelledError | GeneratorExit)
                self.outcome = "CANCELLED" if is_stopped else "INTERNAL"
        self._report()
        if self.span:
            self.span.end(self.name, self.outcome)

    def _report(self) -> None:
        pass


class Call(Operation):
    """A call or an HTTP request that this process answers. Its name is a metric's label."""

    def __init__(self, name: str, traceparent: str | None) -> None:
        super().__init__(name, "server", traceparent=traceparent)

    def _report(self) -> None:
        self.note({"tallytree.request_id": current_request_id()})
        metrics.CALLS.add(self.name, self.outcome)
        metrics.CALL_SECONDS.add(self.name, amount=self.seconds)
        if error := self.error:
            is_too_much = error.reason.endswith(("_TOO_LARGE", "_TOO_LONG"))
            if error.code == "UNAUTHENTICATED":
                metrics.SIGN_IN_FAILURES.add(error.reason)
            elif error.code == "RESOURCE_EXHAUSTED" or is_too_much:
                metrics.REFUSALS.add(error.reason)


class ModelCall(Operation):
    def __init__(self, kind: Literal["chat", "image"]) -> None:
        super().__init__(f"model {kind}", "client")
        self._label = kind

    def used(self, input_tokens: int, output_tokens: int) -> None:
        for direction, count in (("input", input_tokens), ("output", output_tokens)):
            if count > 0:
                self.note({f"gen_ai.usage.{direction}_tokens": count})
                metrics.MODEL_TOKENS.add(direction, amount=count)

    def _report(self) -> None:
        metrics.MODEL_CALLS.add(self._label, self.outcome)
        metrics.MODEL_SECONDS.add(self._label, amount=self.seconds)


class SqlQuery(Operation):
    def __init__(self, engine: str) -> None:
        super().__init__(f"sql {engine}", "client")
        self._engine = engine

    def _report(self) -> None:
        metrics.QUERIES.add(self._engine, self.outcome)
        metrics.QUERY_SECONDS.add(self._engine, amount=self.seconds)


def note_failure(error: TallytreeError) -> None:
    """For an error that is answered rather than raised."""
    if operation := _current.get():
        operation.fail(error)


def current_traceparent() -> str:
    """The W3C header that makes other work part of the current operation. Empty if untraced."""
    operation = _current.get()
    return operation.span.traceparent if operation and operation.span else ""


def trace_metadata() -> tuple[tuple[str, str], ...]:
    traceparent = current_traceparent()
    return ((TRACEPARENT_KEY, traceparent),) if traceparent else ()


def bare_context() -> Context:
    """For a task that takes nothing from this one but its place in the trace."""
    context = Context()
    context.run(bind_observer, current_observer())
    context.run(_current.set, _current.get())
    return context
