"""Writes a file so that readers see the old one or the new one, never a part."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

DRAFT_PREFIX = ".tallytree-"


@contextmanager
def replacing(path: Path, *, mode: int = 0o600, drafts: Path | None = None) -> Iterator[IO[bytes]]:
    """A draft, which takes the place of `path` once it is whole and on disk.

    It lies beside `path`, or in the folder `drafts` of the same file system.
    """
    draft = (drafts or path.parent) / f"{DRAFT_PREFIX}{secrets.token_hex(8)}.tmp"
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
