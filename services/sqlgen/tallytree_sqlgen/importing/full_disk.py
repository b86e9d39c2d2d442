"""Tells a full disk from a bad file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from tallytree.errors import ResourceExhausted
from tallytree_runtime.failures import FULL_DISK_CODES


def is_full_disk(failure: Exception) -> bool:
    if isinstance(failure, OSError):
        return failure.errno in FULL_DISK_CODES
    # DuckDB says it only in words.
    is_duckdbs = "duckdb" in type(failure).__module__
    return is_duckdbs and any(os.strerror(code) in str(failure) for code in FULL_DISK_CODES)


@contextmanager
def reporting_full_disk() -> Iterator[None]:
    try:
        yield
    except Exception as failure:
        if not is_full_disk(failure):
            raise
        raise ResourceExhausted(
            "DISK_FULL",
            "The disk that holds Tallytree's home has no room for this import, so nothing was "
            "kept. Free some space there, then try again.",
        ) from None
