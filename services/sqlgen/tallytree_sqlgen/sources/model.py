"""A database that questions can be asked of, and how it is named."""

from collections.abc import Container
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import NamedTuple

from tallytree.errors import FailedPrecondition, InvalidArgument
from tallytree_runtime.ids import derive_id, is_id
from tallytree_sqlgen.engines.engine import Engine
from tallytree_sqlgen.engines.urls import parse_url
from tallytree_sqlgen.importing.options import FileOptions
from tallytree_sqlgen.sources.locations import Place, location_of
from tallytree_sqlgen.sources.vault import SEALED
from tallytree_sqlgen.tables import MAX_SOURCE_NAME_LENGTH


@dataclass(frozen=True)
class Upload:
    """A file whose bytes are in the store."""

    upload_id: str
    file_name: str
    size_bytes: int
    # Of the bytes as they were sent. Empty until all have arrived.
    sha256: str = ""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Source:
    source_id: str
    name: str
    # Without credentials.
    location: str
    created_at: int
    kind: str = "sqlite"
    # A server's URL as it was given. It goes to the driver and the store, and nowhere else.
    secret_url: str | None = field(default=None, repr=False)
    # Otherwise it rests on a setting, and stops working when that setting goes.
    by_operator: bool = False
    shared: bool = False
    is_default: bool = False
    # Of its last import. Filled in only where the source is shown.
    notes: tuple[str, ...] = ()
    # With one, `location` is only a name, and `place` means nothing.
    upload: Upload | None = None
    # Set once the source has been opened.
    engine: Engine | None = None
    # Shared data that has moved keeps its first id, and answers to those of its later places too.
    later_ids: tuple[str, ...] = ()

    @property
    def ids(self) -> tuple[str, ...]:
        return self.source_id, *self.later_ids

    @property
    def is_sealed(self) -> bool:
        return bool(self.secret_url and self.secret_url.startswith(SEALED))

    @property
    def place(self) -> Place:
        if self.is_sealed:
            raise FailedPrecondition(
                "SOURCE_KEY_MISSING",
                f"Can't use {self.name!r}: its URL was stored under another TALLYTREE_SOURCE_KEY. "
                "Add the URL again, or ask the server's operator to restore that key.",
            )
        return parse_url(self.secret_url) if self.secret_url else Path(self.location)


@dataclass(frozen=True)
class SetupKey:
    """Whose options, semantic layer and imported copy a source uses."""

    tenant: str
    # Empty for a shared source. No user has that name.
    subject: str
    source_id: str


@dataclass(frozen=True)
class Setup:
    file_options: FileOptions = field(default_factory=FileOptions)
    semantic_layer: str = ""
    refreshed_at: int = 0


class Located(NamedTuple):
    source: Source
    setup: Setup


def source_id_for(place: Place, chosen_name: str = "") -> str:
    """Derived from the location, so that pages find their data again whoever connects it next."""
    return derive_id("source", location_of(place), chosen_name)


def free_name(place: Place, taken: Container[str]) -> str:
    if isinstance(place, Path):
        own = place.stem
    else:
        own = "-".join(filter(None, (place.database, dict(place.options).get("schema"))))
    stem = "".join(filter(_fits_a_name, own))[: MAX_SOURCE_NAME_LENGTH - 8].strip() or "data"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(name for name in names if name not in taken and not is_id(name))


def check_name(name: str) -> None:
    well_formed = name == name.strip() and all(map(_fits_a_name, name)) and not is_id(name)
    if not well_formed or len(name) > MAX_SOURCE_NAME_LENGTH:
        raise InvalidArgument(
            "INVALID_SOURCE_NAME",
            f"A source's name is up to {MAX_SOURCE_NAME_LENGTH} printable characters, with no "
            "slash and no space at either end, and is not 32 hex digits. Choose another.",
        )


def _fits_a_name(character: str) -> bool:
    return character.isprintable() and character not in "/\\"
