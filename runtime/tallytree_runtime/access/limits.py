"""How often and how much at once one user may call. Each replica counts for itself."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from tallytree.errors import ResourceExhausted
from tallytree_runtime.identity import Caller
from tallytree_runtime.settings import Settings

_User = tuple[str, str]
_MINUTE = 60.0


class Limits:
    def __init__(self, settings: Settings) -> None:
        self._per_minute = settings.user_limit("calls_per_minute")
        self._at_once = settings.user_limit("concurrent_calls")
        self._open: Counter[_User] = Counter()
        # Each call puts its user this much further in debt, which time pays off.
        self._cost = _MINUTE / self._per_minute if self._per_minute else 0.0
        self._paid_off: dict[_User, float] = {}
        self._swept = time.monotonic()

    @contextmanager
    def admitted(self, caller: Caller, method: str) -> Iterator[None]:
        # Counting a run's calls to its peers would let it wait on itself.
        if caller.credential == "service_key":
            yield
            return
        user = (caller.principal.tenant, caller.principal.subject)
        # A user at the limit needs a way to get under it.
        if self._at_once and self._open[user] >= self._at_once and method != "CancelRun":
            raise ResourceExhausted(
                "TOO_MANY_CALLS",
                f"You have {self._at_once} calls open, which is the limit. Wait for one to end.",
                retry_after_seconds="1",
            )
        if self._per_minute:
            self._charge(user)
        self._open[user] += 1
        try:
            yield
        finally:
            self._open[user] -= 1
            if not self._open[user]:
                del self._open[user]

    def _charge(self, user: _User) -> None:
        now = time.monotonic()
        if now - self._swept > _MINUTE:
            self._paid_off = {each: at for each, at in self._paid_off.items() if at > now}
            self._swept = now
        debt = max(self._paid_off.get(user, now) - now, 0.0) + self._cost
        if (wait := debt - _MINUTE) > 0:
            raise ResourceExhausted(
                "RATE_LIMITED",
                f"You may make {self._per_minute} calls a minute. Wait {math.ceil(wait)} s.",
                retry_after_seconds=f"{wait + 0.001:.3f}",
            )
        self._paid_off[user] = now + debt
