"""What the service needs of a database, whatever its kind. Every call blocks."""

import math
from collections.abc import Hashable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from threading import Event
from typing import Protocol

from tallytree_sqlgen.catalog.profiles import Inspector
from tallytree_sqlgen.execution.rows import Rows
from tallytree_sqlgen.queries import Query


@dataclass(frozen=True)
class Stamp:
    """Tells cheaply whether a database has changed."""

    # Once this differs, nothing that was known holds.
    identity: Hashable
    contents: Hashable = None
    # Where changes to the rows can't be seen, how many seconds to assume that there are none.
    lifetime: float = math.inf


class Run(Protocol):
    """`fetch` blocks its thread, and `stop` ends it from another."""

    def fetch(self) -> Rows: ...

    def stop(self) -> None: ...


class Engine(Hashable, Protocol):
    """Holds no connection between calls. Equal engines see the same data with the same rights."""

    @property
    def location(self) -> str:
        """Without credentials."""

    def stamp(self) -> Stamp: ...

    def fingerprint(self) -> str:
        """Changes when the schema does, and only then."""

    def inspect(self, stop: Event) -> AbstractContextManager[Inspector]:
        """Setting `stop` from another thread makes the reading fail soon."""

    def lanes(self, most: int) -> Sequence["Lane"]:
        """For one caller's queries: as many threads as are worth running, up to `most`."""

    def run(self, query: Query, max_rows: int, seconds: float) -> Run:
        """The caller stops it after `seconds`. A server also does, in case the caller has died."""


# What one thread runs its queries on, one after another. They may share work while it is open.
Lane = AbstractContextManager[Engine]
