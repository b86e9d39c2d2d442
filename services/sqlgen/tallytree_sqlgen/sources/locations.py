"""Which files and servers may be opened, and for whom."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

from tallytree.errors import InvalidArgument, PermissionDenied
from tallytree_runtime.settings import Settings
from tallytree_sqlgen.engines.urls import HARMLESS_OPTIONS, ServerUrl, parse_url

# A path here is absolute, and has its links resolved.
Place = Path | ServerUrl

IMPORTS_FOLDER = "imports"
_MAX_LOCATION_LENGTH = 4096
_URL = re.compile(r"[A-Za-z][\w+.-]+:/+|file:|jdbc:")
_FILE_URL = re.compile(r"(?:sqlite|duckdb|file):///+", re.I)
_STORE = re.compile(
    rf"(orchestrator|checkpoints|graphstore|memory|sqlgen|service|{IMPORTS_FOLDER})([.-]|$)", re.I
)
_DEMO_FOLDER = "demo"


def place_of(location: str) -> Place:
    """Says nothing about whether it exists."""
    if prefix := _FILE_URL.match(location):
        location = "/" + unquote(location[prefix.end() :])
    malformed = len(location) > _MAX_LOCATION_LENGTH or re.search("[\0\ud800-\udfff]", location)
    if _URL.match(location) and not malformed:
        return parse_url(location)
    # A URL that was mistaken for a path would have its password repeated in errors.
    if malformed or not Path(location).is_absolute() or re.search(":/.*:.*@", location):
        raise InvalidArgument(
            "INVALID_LOCATION",
            "Give a database's URL, or the absolute path of a file or a folder on the server.",
        )
    return resolved(Path(location))


def configured_place(entry: str) -> Place:
    """Like `place_of`, for a setting, which may be relative to the working folder."""
    return place_of(entry if _URL.match(entry) else str(Path(entry).expanduser().absolute()))


def resolved(path: Path) -> Path:
    return Path(os.path.realpath(path))


def location_of(place: Place) -> str:
    return str(place) if isinstance(place, Path) else place.location


class Locations:
    def __init__(self, settings: Settings) -> None:
        self._home = resolved(settings.home)
        allowed = [configured_place(entry) for entry in settings.allowed_data]
        self._roots = [place for place in allowed if isinstance(place, Path)]
        self._servers = [place for place in allowed if isinstance(place, ServerUrl)]

    def is_allowed(self, place: Place) -> bool:
        """Whether any user may connect it."""
        if isinstance(place, ServerUrl):
            return any(_covers(allowed, place) for allowed in self._servers)
        if place.is_relative_to(self._home) and not place.is_relative_to(self._home / _DEMO_FOLDER):
            return False
        return any(place.is_relative_to(root) for root in self._roots)

    def refuse_own_stores(self, path: Path) -> None:
        """They hold every user's data, so not even the operator may make a source of one."""
        inside = path.relative_to(self._home).parts if path.is_relative_to(self._home) else ()
        if (inside and _STORE.match(inside[0])) or self._is_hard_link_to_store(path):
            raise PermissionDenied(
                "LOCATION_NOT_ALLOWED",
                "Can't use one of Tallytree's own stores as a source: it holds other users' "
                "data. Choose another file.",
            )

    def _is_hard_link_to_store(self, path: Path) -> bool:
        try:
            return path.stat().st_nlink > 1 and any(
                path.samefile(store) for store in self._home.iterdir() if _STORE.match(store.name)
            )
        except OSError:
            return False


def _covers(allowed: ServerUrl, url: ServerUrl) -> bool:
    options, schema = dict(url.options), dict(allowed.options).get("schema")
    # Without a host or a user, a driver falls back on this machine's own.
    complete = bool(url.host and url.user) and options.keys() <= HARMLESS_OPTIONS
    return complete and url.address == allowed.address and schema in (None, options.get("schema"))


def not_allowed(location: str) -> PermissionDenied:
    advice = (
        "its database in TALLYTREE_ALLOWED_DATA. Your URL must name a user of your own, and may "
        f"have only these options: {', '.join(sorted(HARMLESS_OPTIONS))}."
        if _URL.match(location)
        else "its folder in TALLYTREE_ALLOWED_DATA."
    )
    return PermissionDenied(
        "LOCATION_NOT_ALLOWED",
        f"The server may not open {location} for you. Ask its operator to share it with --data, "
        f"or to allow {advice}",
    )
