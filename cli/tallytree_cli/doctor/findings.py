"""A check, what it found, and how checks are run: side by side, each within its time."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Literal, TypeVar

from tallytree.errors import TallytreeError

T = TypeVar("T")

TIMED_OUT = "TIMED_OUT"
# Fewer than the calls that a server lets one user have open.
_AT_ONCE = 8


@dataclass(frozen=True)
class Verdict:
    status: Literal["ok", "warning", "failed", "skipped"]
    message: str
    reason: str = ""
    advice: str = ""


@dataclass(frozen=True)
class Finding:
    check: str
    subject: str
    verdict: Verdict


@dataclass(frozen=True)
class Check:
    name: str
    subject: str
    # Gives a verdict, or raises a `TallytreeError`.
    look: Callable[[], Verdict]
    seconds: float
    # What to do if it raises, or runs out of time.
    advice: str


def ok(message: str) -> Verdict:
    return Verdict("ok", message)


def skipped(message: str) -> Verdict:
    return Verdict("skipped", message)


def warning(reason: str, message: str, advice: str) -> Verdict:
    return Verdict("warning", message, reason, advice)


def failed(reason: str, message: str, advice: str) -> Verdict:
    return Verdict("failed", message, reason, advice)


def run_checks(checks: Sequence[Check]) -> Iterator[Finding]:
    for first in range(0, len(checks), _AT_ONCE):
        started = time.monotonic()
        going = [(check, in_background(check.look)) for check in checks[first : first + _AT_ONCE]]
        for check, outcome in going:
            yield Finding(check.name, check.subject, _await(check, outcome, started))


def run_check(check: Check) -> Finding:
    return next(run_checks([check]))


def in_background(work: Callable[[], T]) -> Future[T]:
    """In a thread that can be left behind, since a driver that hangs can't be interrupted."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as failure:
            outcome.set_exception(failure)

    threading.Thread(target=run, name="check", daemon=True).start()
    return outcome


def _await(check: Check, outcome: Future[Verdict], started: float) -> Verdict:
    try:
        return outcome.result(max(0, started + check.seconds - time.monotonic()))
    except TallytreeError as error:
        return failed(error.reason, error.message, check.advice)
    except TimeoutError:
        advice = f"{check.advice} If it is only slow, raise --timeout."
        return failed(TIMED_OUT, f"No answer came within {check.seconds:g} s.", advice)
    except OSError as failure:
        where = f" ({failure.filename})" if failure.filename else ""
        return failed("SYSTEM_ERROR", f"{failure.strerror or failure}{where}.", check.advice)
    except Exception as failure:
        # A library's own words may quote a password.
        return failed("CHECK_FAILED", f"It failed with {type(failure).__name__}.", check.advice)
