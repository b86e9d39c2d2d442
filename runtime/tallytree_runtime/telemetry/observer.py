"""Where the current task reports to. Each host has its own, so several can share a process."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tallytree_runtime.telemetry.otlp import Tracer
    from tallytree_runtime.telemetry.prometheus import Registry


@dataclass(frozen=True, slots=True)
class Observer:
    service: str = ""
    tracer: Tracer | None = None
    registry: Registry | None = None


_NOBODY = Observer()
_current: ContextVar[Observer] = ContextVar("observer", default=_NOBODY)


def current_observer() -> Observer:
    return _current.get()


def bind_observer(observer: Observer) -> None:
    """For the rest of the current task."""
    _current.set(observer)


@contextmanager
def observed_by(observer: Observer) -> Iterator[None]:
    """Tasks that begin inside keep it."""
    token = _current.set(observer)
    try:
        yield
    finally:
        _current.reset(token)
