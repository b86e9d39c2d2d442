"""Keeps what was worked out lately, within a budget."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class Recent(Generic[T]):
    """Threads may share one. A key must hold everything that its value depends on."""

    def __init__(self, budget: int) -> None:
        self._room = budget
        self._entries: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()
        self._lock = threading.Lock()

    def find(self, key: Hashable) -> T | None:
        with self._lock:
            if entry := self._entries.pop(key, None):
                self._entries[key] = entry
                return entry[0]
        return None

    def keep(self, key: Hashable, value: T, weight: int) -> T:
        """Those that have gone unused the longest make room for it."""
        with self._lock:
            self._room += self._entries.pop(key, (value, 0))[1] - weight
            self._entries[key] = value, weight
            while self._room < 0:
                self._room += self._entries.popitem(last=False)[1][1]
        return value
