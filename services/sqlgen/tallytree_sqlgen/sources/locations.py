"""Which files the server may open, and for whom."""

import os
import re
from pathlib import Path

from tallytree.errors import InvalidArgument, PermissionDenied
from tallytree_runtime.settings import Settings

_MAX_LOCATION_LENGTH = 4096
_URL = re.compile(r"[A-Za-z][\w+.-]+:/+|file:|jdbc:")
_STORE = re.compile(r"(orchestrator|checkpoints|graphstore|memory|sqlgen|service)([.-]|$)", re.I)
_DEMO_FOLDER = "demo"


def real_path(location: str) -> Path:
    """An absolute path with its links resolved. Says nothing about whether it exists."""
    if _URL.match(location):
        # A URL may hold a password, so it is not repeated.
        raise InvalidArgument("NOT_A_DATABASE", "Can't connect to a URL.")
    malformed = len(location) > _MAX_LOCATION_LENGTH or re.search("[\0\ud800-\udfff]", location)
    if malformed or not Path(location).is_absolute():
        raise InvalidArgument(
            "INVALID_LOCATION", "Give the absolute path of a SQLite file on the server."
        )
    return Path(os.path.realpath(location))


def configured_path(entry: str) -> Path:
    """Like `real_path`, for a setting, which may be relative to the working folder."""
    return real_path(entry if _URL.match(entry) else str(Path(entry).expanduser().absolute()))


class Locations:
    def __init__(self, settings: Settings) -> None:
        self._home = Path(os.path.realpath(settings.home))
        self._allowed = [configured_path(entry) for entry in settings.allowed_data]

    def is_allowed(self, path: Path) -> bool:
        """Whether any user may connect this resolved path."""
        if path.is_relative_to(self._home) and not path.is_relative_to(self._home / _DEMO_FOLDER):
            return False
        return any(path.is_relative_to(root) for root in self._allowed)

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


def not_allowed(location: str) -> PermissionDenied:
    return PermissionDenied(
        "LOCATION_NOT_ALLOWED",
        f"The server may not open {location} for you. Ask its operator to share the file with "
        "--data, or to allow its folder in TALLYTREE_ALLOWED_DATA.",
    )
