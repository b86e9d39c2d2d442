"""The files that go with the stores: where the settings keep them, and their names in a backup."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from tallytree_runtime.access.keys import KeysFile
from tallytree_runtime.settings import Settings
from tallytree_runtime.whole_files import DRAFT_PREFIX, replacing

_KEYS = "files/keys.json"
_WORKSPACES = "files/workspaces"


def find_files(settings: Settings) -> Iterator[tuple[str, Path]]:
    """Each file's name in a backup, and its path."""
    if (keys := KeysFile(settings).path).exists():
        yield _KEYS, keys
    for prefix, folder in _folders(settings).items():
        is_users = prefix == _WORKSPACES
        for path in _walk(folder, follow_links=not is_users):
            # Beside the users' folders there are only locks and drafts.
            if not (is_users and path.parent == folder):
                yield f"{prefix}/{path.relative_to(folder).as_posix()}", path


def place_of(settings: Settings, name: str) -> Path | None:
    """Where a backup's file belongs. The manifest has checked that its name does not climb."""
    if name == _KEYS:
        return KeysFile(settings).path
    for prefix, folder in _folders(settings).items():
        if name.startswith(f"{prefix}/"):
            return folder / name.removeprefix(f"{prefix}/")
    return None


@contextmanager
def writing_privately(path: Path) -> Iterator[IO[bytes]]:
    """A file for its owner alone, which takes the place of `path` once it is whole and on disk."""
    with replacing(path) as file:
        yield file
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _folders(settings: Settings) -> dict[str, Path]:
    return {
        _WORKSPACES: settings.folder("workspaces"),
        "files/prompts": settings.folder("prompts"),
        "files/skills": settings.folder("skills"),
        "files/themes": settings.folder("themes"),
    }


def _walk(folder: Path, *, follow_links: bool, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    if not folder.is_dir() or folder.resolve() in above:
        return
    for path in sorted(folder.iterdir()):
        # A mounted ConfigMap keeps its files under "..data", and links to them.
        is_plumbing = path.name.startswith("..") or path.name == ".git"
        if path.name.startswith(DRAFT_PREFIX) or (
            is_plumbing if follow_links else path.is_symlink()
        ):
            continue
        if path.is_file():
            yield path
        else:
            yield from _walk(path, follow_links=follow_links, above=(*above, folder.resolve()))
