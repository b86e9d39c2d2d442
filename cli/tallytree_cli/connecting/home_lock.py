"""Which `up` holds a home. The lock dies with its process; the address file may outlive it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from tallytree.errors import FailedPrecondition, Unavailable

_START_SECONDS = 120


class HomeLock:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._address_file = home / "up.address"
        self._lock = FileLock(home / "up.lock")
        # Looking at the lock takes it for a moment, which others must not mistake for an `up`.
        self._turnstile = FileLock(home / "up.turnstile.lock")

    @contextmanager
    def held(self) -> Iterator[None]:
        with self._turn():
            if not self._acquire():
                where = f" at {address}" if (address := self._read_address()) else ""
                raise FailedPrecondition(
                    "HOME_IN_USE",
                    f"Another `tallytree up` is already serving {self._home}{where}. "
                    "Stop it, or set TALLYTREE_HOME to another folder.",
                )
        try:
            yield
        finally:
            self._lock.release()

    @contextmanager
    def announced(self, address: str) -> Iterator[None]:
        with self._turn():
            self._address_file.write_text(address)
        try:
            yield
        finally:
            self._address_file.unlink(missing_ok=True)

    def find_holder(self) -> str | None:
        """The address of the home's `up`, if any. Waits for one that is starting or stopping."""
        deadline = time.monotonic() + _START_SECONDS
        while time.monotonic() < deadline:
            with self._turn():
                if self._acquire():
                    self._lock.release()
                    return None
                if address := self._read_address():
                    return address
            time.sleep(0.1)
        raise Unavailable(
            "SERVICE_UNAVAILABLE",
            f"A `tallytree up` holds {self._home} but is not serving. Check its log, or stop it.",
        )

    def _acquire(self) -> bool:
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            return False
        self._address_file.unlink(missing_ok=True)
        return True

    def _read_address(self) -> str:
        try:
            return self._address_file.read_text()
        except FileNotFoundError:
            return ""

    @contextmanager
    def _turn(self) -> Iterator[None]:
        try:
            with self._turnstile:
                yield
        except OSError as failure:
            raise FailedPrecondition(
                "HOME_UNUSABLE",
                f"Can't keep data in {self._home}: {failure.strerror}. "
                "Set TALLYTREE_HOME to a folder that you can write to.",
            ) from None
