"""A real file system that can fill up: a tmpfs, in a mount namespace of its own."""

import errno
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support import needs
from tests.support.processes import Command

_MOUNT = "mount -t tmpfs -o size=128m tmpfs disk && echo mounted && read line"


class SmallDisk(Command):
    """Runs commands whose home is on that disk."""

    def __init__(self, folder, holder, **settings):
        super().__init__(folder, home=folder / "disk" / "home", **settings)
        enter = "--mount --user --preserve-credentials --wd --target"
        self._entering = (needs.program("nsenter"), *enter.split(), str(holder.pid))
        # The disk as this process sees it.
        self.root = Path(f"/proc/{holder.pid}/cwd/disk")

    def start(self, *arguments, **options):
        return super().start(*arguments, under=self._entering, **options)

    @contextmanager
    def full(self, but_for=0):
        path = self.root / "filler"
        with path.open("wb", buffering=0) as filler:
            try:
                while True:
                    filler.write(bytes(2**20))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise
            filler.truncate(filler.tell() - but_for)
        try:
            yield
        finally:
            path.unlink()


@contextmanager
def small_disk(folder, **settings):
    (folder / "disk").mkdir()
    command = [needs.program("unshare"), "--map-root-user", "--mount", "sh", "-c", _MOUNT]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, cwd=folder, text=True, **pipes) as holder:
        if not holder.stdout.readline():
            needs.missing(f"a tmpfs can't be mounted: {holder.stderr.read().strip()}")
        yield SmallDisk(folder, holder, **settings)
