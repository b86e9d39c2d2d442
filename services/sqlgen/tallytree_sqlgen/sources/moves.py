"""Where the operator says that shared data used to be, so that it keeps its id and its name."""

from collections.abc import Sequence

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.sources.locations import Place, configured_place, location_of


class Moves:
    def __init__(self, entries: Sequence[str]) -> None:
        self._before: dict[str, Place] = {}
        for entry in entries:
            sides = [side.strip() for side in entry.split("->")]
            if len(sides) != 2 or not all(sides):
                # The entry may hold a password.
                raise _unusable("Write each move as OLD -> NEW, and join them by commas.")
            old, new = map(configured_place, sides)
            if location_of(self._before.setdefault(location_of(new), old)) != location_of(old):
                raise _unusable(f"Two moves end at {location_of(new)}. Keep one.")

    @property
    def destinations(self) -> set[str]:
        return self._before.keys() - set(map(location_of, self._before.values()))

    def places_of(self, place: Place) -> list[Place]:
        """Everywhere that the data has been, from the first place to this one."""
        places = {location_of(place): place}
        while before := self._before.get(location_of(place)):
            if location_of(place := before) in places:
                raise _unusable(f"The moves lead back to {location_of(place)}. Take one out.")
            places[location_of(place)] = place
        return list(reversed(places.values()))


def shared_twice(first: str, second: str) -> InvalidArgument:
    return _unusable(f"It makes {first} and {second} the same data. Share only one of them.")


def _unusable(why: str) -> InvalidArgument:
    return InvalidArgument("INVALID_SETTING", f"TALLYTREE_MOVED_DATA is not valid. {why}")
