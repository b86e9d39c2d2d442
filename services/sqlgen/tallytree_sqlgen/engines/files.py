"""What all database files have in common."""

import os
import stat
import time
from contextlib import suppress
from pathlib import Path

from tallytree.errors import InvalidArgument, NotFound, Unavailable
from tallytree_sqlgen.engines.engine import Stamp

LOCK_WAIT_SECONDS = 5.0
_CLOCK_TICK_SECONDS = 0.02


def stamp_of(path: Path, log_suffix: str) -> Stamp:
    main = check_file(path)
    parts = [main]
    with suppress(OSError):
        parts.append(Path(f"{path}{log_suffix}").stat())
    # A reader leaves an empty log behind, which is no change.
    contents = tuple((part.st_size, part.st_mtime_ns) for part in parts if part.st_size)
    let_tick_pass(max(modified for _, modified in contents))
    return Stamp((main.st_dev, main.st_ino), contents)


def let_tick_pass(modified_ns: int) -> None:
    """File times move in ticks, so a second write in the same one would go unnoticed."""
    if abs(time.time() - modified_ns / 1e9) < _CLOCK_TICK_SECONDS:
        time.sleep(_CLOCK_TICK_SECONDS)


def status_of(path: Path) -> os.stat_result:
    try:
        return path.stat()
    except (FileNotFoundError, NotADirectoryError):
        raise NotFound(
            "DATA_NOT_FOUND", f"Can't read {path}: there is no such file. Check the path."
        ) from None
    except OSError as error:
        raise unusable(path, f"{error.strerror}. Check the path and its permissions.") from None


def check_file(path: Path) -> os.stat_result:
    # Only its engine may open the file: closing it here would drop the locks of every other reader.
    status = status_of(path)
    if not stat.S_ISREG(status.st_mode):
        raise unusable(path, "it is not an ordinary file. Choose a database or a data file.")
    if status.st_size == 0:
        raise unusable(path, "the file is empty. Choose one with data.")
    return status


def unusable(path: Path, why: str) -> InvalidArgument:
    return InvalidArgument("NOT_A_DATABASE", f"Can't read {path}: {why}")


def damaged(path: Path) -> InvalidArgument:
    return unusable(path, "the database is damaged. Restore it from a copy.")


def locked(path: Path) -> Unavailable:
    return Unavailable("DATA_BUSY", f"Can't read {path}: another program has locked it. Try again.")
