"""A database that questions can be asked of, and how it is named."""

from collections.abc import Container
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from tallytree.errors import InvalidArgument
from tallytree_runtime.ids import derive_id, is_id
from tallytree_sqlgen.tables import MAX_SOURCE_NAME_LENGTH


@dataclass(frozen=True)
class Source:
    source_id: str
    name: str
    location: str
    created_at: int
    kind: str = "sqlite"
    # Otherwise it rests on a setting, and stops working when that setting goes.
    by_operator: bool = False
    shared: bool = False
    is_default: bool = False

    @property
    def path(self) -> Path:
        return Path(self.location)


def source_id_for(path: Path, chosen_name: str = "") -> str:
    """Derived from the location, so that pages find their data again whoever connects it next."""
    return derive_id("source", str(path), chosen_name)


def free_name(path: Path, taken: Container[str]) -> str:
    stem = "".join(filter(_fits_a_name, path.stem)).strip()[: MAX_SOURCE_NAME_LENGTH - 8] or "data"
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
