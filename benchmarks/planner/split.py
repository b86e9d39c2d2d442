"""Sets a third of the nvbench and spider databases aside, by a fixed hash of their names.

Only totals are ever reported for those, so they show how a score carries over to unseen data.
"""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath
from typing import Any


def set_aside(cases: Iterable[Mapping[str, Any]]) -> frozenset[str]:
    """The `database` values to set aside. Give it every case, not a selection."""
    families: dict[str, set[str]] = {"spider": set(), "nvbench": set()}
    for case in cases:
        # spider-zh and spider-ru ask about the databases of spider.
        families.get(case["suite"].partition("-")[0], set()).add(case["database"])
    families["nvbench"] -= families["spider"]
    return frozenset(
        database
        for databases in families.values()
        for database in sorted(databases, key=_hash)[: round(len(databases) / 3)]
    )


def _hash(database: str) -> bytes:
    return hashlib.sha256(PurePosixPath(database).stem.encode()).digest()
