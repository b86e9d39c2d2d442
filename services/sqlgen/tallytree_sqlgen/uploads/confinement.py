"""Imports an upload in a process of its own, since a small file can unpack to any size.

The child, which is this module, is told its task and answers in lines of JSON.
"""

import json
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from tallytree import errors
from tallytree_sqlgen.importing.importer import import_files
from tallytree_sqlgen.importing.listing import format_of
from tallytree_sqlgen.importing.options import FileOptions

_MEGABYTE = 2**20
# Text this short can't come to much, even if every row is padded to the widest.
_HARMLESS_BYTES = 4096


@dataclass(frozen=True)
class _Allowance:
    memory_megabytes: int
    file_megabytes: int
    seconds: int


def import_confined(
    most_megabytes: int,
    location: Path,
    target: Path,
    options: FileOptions,
    progress: Callable[[str, float], None],
) -> tuple[str, ...]:
    """As `import_files`. `most_megabytes` is the server's limit on an upload."""
    size = location.stat().st_size
    if size <= _HARMLESS_BYTES and format_of(location) in ("delimited", "json_lines"):
        return import_files(location, target, options, progress)
    allowance = _Allowance(
        memory_megabytes=1000 + 5 * most_megabytes,
        file_megabytes=min(10 * most_megabytes, 100 + 100 * size // _MEGABYTE),
        seconds=60 + 10 * size // _MEGABYTE,
    )
    task = json.dumps([str(location), str(target), asdict(options), asdict(allowance)])
    command = [sys.executable, "-P", "-m", __name__, task]
    # In a session of its own, so that Ctrl-C is the server's to handle.
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, start_new_session=True
    ) as child:
        assert child.stdout
        try:
            for line in child.stdout:
                match json.loads(line):
                    case ["progress", file, fraction]:
                        progress(file, fraction)
                    case ["notes", notes]:
                        return tuple(notes)
                    case ["error", kind, reason, message, facts]:
                        raise getattr(errors, kind)(reason, message, **facts)
                    case ["os_error", number, message]:
                        raise OSError(number, message)
                    case ["out_of_memory"]:
                        raise _too_large(location, allowance)
            if child.wait() < 0:
                raise _too_large(location, allowance)
        finally:
            child.kill()
    raise RuntimeError(f"the import ended with status {child.returncode}")


def _too_large(location: Path, allowance: _Allowance) -> errors.ResourceExhausted:
    return errors.ResourceExhausted(
        "UPLOAD_TOO_LARGE",
        f"{location.name} unpacks to more than a file of its size may: "
        f"{allowance.file_megabytes:,} MB of data, read within {allowance.memory_megabytes:,} MB "
        f"of memory and {allowance.seconds:,} seconds. Split it, or save it as CSV.",
    )


def _keep_to(allowance: _Allowance) -> None:
    """The system ends the process, or fails its allocation, at any of these."""
    if sys.platform == "win32":
        return
    import resource

    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    for kind, most in (
        (resource.RLIMIT_CORE, 0),
        (resource.RLIMIT_DATA, allowance.memory_megabytes * _MEGABYTE),
        (resource.RLIMIT_FSIZE, allowance.file_megabytes * _MEGABYTE),
        (resource.RLIMIT_CPU, allowance.seconds),
    ):
        # A lower limit may be in force already.
        with suppress(ValueError):
            resource.setrlimit(kind, (most, most))


def _say(*parts: object) -> None:
    sys.stdout.write(json.dumps(parts) + "\n")
    sys.stdout.flush()


def _import_as_child(task: str) -> None:
    location, target, options, allowance = json.loads(task)
    _keep_to(_Allowance(**allowance))
    try:
        notes = import_files(
            Path(location),
            Path(target),
            FileOptions(**options),
            lambda file, fraction: _say("progress", file, fraction),
        )
    except errors.TallytreeError as error:
        _say("error", type(error).__name__, error.reason, error.message, error.facts)
    except OSError as error:
        _say("os_error", error.errno, error.strerror)
    except BaseException as failure:
        # The workbook reader panics where Python would raise MemoryError.
        if not isinstance(failure, MemoryError) and type(failure).__name__ != "PanicException":
            raise
        _say("out_of_memory")
    else:
        _say("notes", notes)


if __name__ == "__main__":
    _import_as_child(sys.argv[1])
