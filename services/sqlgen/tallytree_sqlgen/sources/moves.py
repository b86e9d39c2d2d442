"""Where the operator says that shared data used to be, so that it keeps its id and its name."""

import os
from collections.abc import Sequence
from pathlib import Path

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.sources.locations import Place, configured_place, location_of, resolved
from tallytree_sqlgen.sources.model import source_id_for


class Moves:
    def __init__(self, entries: Sequence[str]) -> None:
        journeys: list[list[Place]] = []
        for entry in entries:
            sides = [side.strip() for side in entry.split("->")]
            if len(sides) != 2 or not all(sides):
                # The entry may hold a password.
                raise unusable("Write each move as OLD -> NEW, and join them by commas.")
            old, new = map(_as_written, sides)
            journey = next((j for j in journeys if location_of(j[-1]) == location_of(old)), None)
            if journey is None:
                journeys.append(journey := [old])
            journey.append(new)
        # By the location that they end at.
        self._former: dict[str, list[Place]] = {}
        # The ids that sources at the former places have, with where their data is now.
        self.left_behind: dict[str, str] = {}
        for *former, last in journeys:
            now = location_of(resolved(last) if isinstance(last, Path) else last)
            if self._former.setdefault(now, former) is not former:
                raise unusable(f"Two moves end at {now}. Keep one.")
            self.left_behind |= {source_id_for(p): now for p in former if location_of(p) != now}

    @property
    def destinations(self) -> set[str]:
        return set(self._former)

    def former_places(self, place: Place) -> list[Place]:
        """The first one first."""
        return self._former.get(location_of(place), [])


def unusable(why: str) -> InvalidArgument:
    return InvalidArgument("INVALID_SETTING", f"TALLYTREE_MOVED_DATA is not valid. {why}")


def _as_written(entry: str) -> Place:
    """A link may have been left at an old path, and must not be followed to the new one."""
    place = configured_place(entry)
    if isinstance(place, Path) and "://" not in entry:
        return Path(os.path.normpath(Path(entry).expanduser().absolute()))
    return place
