"""Runs the chart converter in a process of its own.

It holds the interpreter's lock for seconds, which would stop every thread of a server.
"""

import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from tallytree.errors import DeadlineExceeded

T = TypeVar("T")

_LONGEST_SECONDS = 120
_WORKER = """\
import pickle, sys
function, arguments = pickle.load(sys.stdin.buffer)
pickle.dump(function(*arguments), sys.stdout.buffer)
"""


def run_apart(function: Callable[..., T], *arguments: Any) -> T:
    """`function` must be importable by its name."""
    try:
        worker = subprocess.run(
            # -P keeps a file in the working folder from being imported as a library.
            [sys.executable, "-P", "-c", _WORKER],
            input=pickle.dumps((function, arguments)),
            capture_output=True,
            timeout=_LONGEST_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise DeadlineExceeded(
            "DRAWING_TIMED_OUT", "Drawing took too long. Try again, or with fewer rows."
        ) from None
    if worker.returncode:
        raise RuntimeError(f"The chart converter failed: {worker.stderr.decode(errors='replace')}")
    result: T = pickle.loads(worker.stdout)
    return result
