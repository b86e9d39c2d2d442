"""The services' stores, reached directly by the commands that look after them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import sqlalchemy as sa

from tallytree_runtime.settings import Settings
from tallytree_runtime.storage.backends.interface import Backend
from tallytree_runtime.storage.backends.sqlite import Sqlite
from tallytree_runtime.storage.database import choose_backend
from tallytree_runtime.storage.migrations import stored_revision


@dataclass(frozen=True)
class Store:
    service: str
    backend: Backend
    migrations: Path

    @property
    def file(self) -> Path | None:
        return Path(self.backend.place) if isinstance(self.backend, Sqlite) else None

    @property
    def location(self) -> str:
        """Its path, or its URL without the password."""
        return self.backend.place.removeprefix(f"the {self.service} store at ")

    @property
    def is_missing(self) -> bool:
        """Connecting would create it."""
        return self.file is not None and not self.file.exists()

    def revision(self, connection: sa.Connection) -> str | None:
        return stored_revision(connection, self.service, self.migrations)

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except sa.exc.DBAPIError as failure:
            if explained := self.backend.explain(failure):
                raise explained from None
            raise

    @contextmanager
    def connect(self) -> Iterator[sa.Connection]:
        """Nothing is committed. Only a failure to connect is explained."""
        with self.explaining():
            connection = self.backend.engine.connect()
        with connection:
            yield connection

    def close(self) -> None:
        self.backend.close()


def find_store(settings: Settings, service: str) -> Store:
    migrations = Path(str(files(f"tallytree_{service}") / "migrations"))
    return Store(service, choose_backend(settings, service), migrations)
