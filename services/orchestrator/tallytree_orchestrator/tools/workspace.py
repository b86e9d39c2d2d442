"""One user's own folder of text files. These functions block, so call them in a thread."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from tallytree.errors import FailedPrecondition, InvalidArgument, NotFound, ResourceExhausted
from tallytree_runtime.identity import Principal
from tallytree_runtime.ids import derive_id
from tallytree_runtime.whole_files import replacing

MAX_FILE_BYTES = 1024 * 1024
MAX_TOTAL_BYTES = 20 * MAX_FILE_BYTES
MAX_FILES = 200
_DEEPEST = 8
_NAME_BYTES = 200


class Workspace:
    def __init__(self, folder: Path, principal: Principal) -> None:
        # The name is for whoever browses the home. The id is what keeps users apart.
        name = re.sub(r"[^a-z0-9]+", "-", principal.subject.lower())[:32].strip("-") or "user"
        self.root = folder / f"{name}-{derive_id(principal.tenant, principal.subject)}"

    def sizes(self) -> dict[str, int]:
        """Every file's size in bytes, by its path."""
        paths = (Path(folder, name) for folder, _, names in os.walk(self.root) for name in names)
        with self._locked():
            return {p.relative_to(self.root).as_posix(): p.lstat().st_size for p in sorted(paths)}

    def locate(self, path: str) -> Path:
        """Where a file is or would be. Refuses a path that could lead anywhere else."""
        parts = [part for part in path.split("/") if part != "."]
        if not 0 < len(parts) <= _DEEPEST or not all(map(_is_plain_name, parts)):
            raise InvalidArgument(
                "INVALID_PATH",
                f"{path[:80]!r} is not a path inside the workspace. Give one such as "
                f'notes/march.md: relative, without "..", and at most {_DEEPEST} levels deep.',
            )
        place = self.root
        with _explaining():
            for depth, part in enumerate(parts, 1):
                place /= part
                if os.path.lexists(place) and not _is_own(place, is_last=depth == len(parts)):
                    raise InvalidArgument(
                        "INVALID_PATH",
                        f"{path!r} can't be used: {part!r} is a link, or is not a "
                        f"{'file' if depth == len(parts) else 'folder'}.",
                    )
        return place

    def read(self, path: str) -> str:
        place = self.locate(path)
        try:
            with _explaining(), place.open("rb") as file:
                content = file.read(MAX_FILE_BYTES + 1)
            _require_small(len(content))
            return content.decode()
        except FileNotFoundError:
            raise NotFound("FILE_NOT_FOUND", f"The workspace has no file {path!r}.") from None
        except UnicodeDecodeError:
            raise FailedPrecondition("NOT_TEXT", f"{path!r} is not UTF-8 text.") from None

    def check_write(self, path: str, text: str) -> None:
        """Raises what `write` would."""
        name, size = self.locate(path).relative_to(self.root).as_posix(), len(text.encode())
        _require_small(size)
        sizes = self.sizes() | {name: size}
        if len(sizes) > MAX_FILES or sum(sizes.values()) > MAX_TOTAL_BYTES:
            raise ResourceExhausted(
                "WORKSPACE_FULL",
                f"A workspace holds at most {MAX_FILES} files and {MAX_TOTAL_BYTES:,} bytes. "
                "Overwrite a file that is no longer needed.",
            )

    def write(self, path: str, text: str) -> None:
        """All of the text or, if anything fails, none of it."""
        with self._locked():
            self.check_write(path, text)
            place = self.locate(path)
            place.parent.mkdir(parents=True, exist_ok=True)
            # Beside the workspace, where a draft that a crash leaves is in nobody's way.
            with replacing(place, drafts=self.root.parent) as file:
                file.write(text.encode())

    def edit(self, path: str, old: str, new: str) -> None:
        with self._locked():
            text = self.read(path)
            first = text.find(old)
            if not old or first < 0 or text.find(old, first + 1) >= 0:
                how_often = "not" if first < 0 else "more than once"
                raise FailedPrecondition(
                    "NO_SINGLE_MATCH",
                    f"The text to replace is {how_often} in {path!r}. "
                    "Quote a passage that it has exactly once.",
                )
            self.write(path, text.replace(old, new))

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with _explaining():
            self.root.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # As a singleton, the lock can be taken again by the thread that holds it.
            with FileLock(f"{self.root}.lock", is_singleton=True):
                yield


def _is_plain_name(name: str) -> bool:
    # On Windows, a backslash or a colon starts another path, and trailing dots are dropped.
    return (
        name.isprintable()
        and bool(name.strip(". "))
        and not re.search(r"[\\:]|^~", name)
        and len(name.encode()) <= _NAME_BYTES
    )


def _is_own(place: Path, *, is_last: bool) -> bool:
    found = place.lstat()
    if is_last:
        return stat.S_ISREG(found.st_mode) and found.st_nlink <= 1
    return stat.S_ISDIR(found.st_mode)


def _require_small(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise ResourceExhausted(
            "FILE_TOO_LARGE", f"A file in the workspace has at most {MAX_FILE_BYTES:,} bytes."
        )


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise
    except OSError as failure:
        raise FailedPrecondition(
            "WORKSPACE_UNUSABLE", f"Can't use the workspace: {failure.strerror}."
        ) from None
