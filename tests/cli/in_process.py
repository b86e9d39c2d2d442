"""The command's own `main`, without starting an interpreter for each call."""

import io
import os
import sys
from contextlib import chdir

import pytest

from tallytree_cli.display.terminal import console
from tallytree_cli.main import main
from tests.support.processes import Command, Finished


class InProcess(Command):
    """For a client of a running `up`: other settings, variables or raw bytes get a real process."""

    def run(self, *arguments, stdin="", env=None, **settings):
        if env or settings or any(isinstance(given, bytes) for given in (stdin, *arguments)):
            return super().run(*arguments, stdin=stdin, env=env, **settings)
        typed, out, err = (
            io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", write_through=True)
            for text in (stdin, "", "")
        )
        with pytest.MonkeyPatch.context() as patch, chdir(self.folder):
            for name in {"FORCE_COLOR", "COLUMNS"} & os.environ.keys():
                patch.delenv(name)
            for name, value in self.settings.items():
                patch.setenv(f"TALLYTREE_{name.upper()}", str(value))
            patch.setattr(sys, "argv", ["tallytree", *map(str, arguments)])
            for name, stream in (("stdin", typed), ("stdout", out), ("stderr", err)):
                patch.setattr(sys, name, stream)
            console.cache_clear()
            with pytest.raises(SystemExit) as ended:
                main()
            console.cache_clear()
        return Finished(ended.value.code, *(s.buffer.getvalue().decode() for s in (out, err)))
