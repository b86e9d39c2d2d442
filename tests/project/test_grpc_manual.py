"""Runs the commands that docs/grpc.md prints, and expects the output that it shows."""

import os
import re
import shutil
import subprocess
import sys
from datetime import date
from doctest import ELLIPSIS, NORMALIZE_WHITESPACE, OutputChecker
from pathlib import Path

from tallytree_cli.sample_data.generate import write_sample_data
from tests.support import needs
from tests.support.hosting import SERVICES
from tests.support.processes import Command

MANUAL = (needs.ROOT / "docs" / "grpc.md").read_text(encoding="utf-8")
# A command, with its continued lines, and all that is printed before the next.
EXAMPLE = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ |```).*\n)*)", re.MULTILINE)


def test_the_manual_calls_every_service():
    commands = "\n".join(command for command, _ in EXAMPLE.findall(MANUAL))
    assert set(re.findall(r"tallytree\.(\w+)\.v1\.\w+/", commands)) == {*SERVICES, "access"}


def test_every_command_prints_what_the_manual_shows(tmp_path):
    needs.program("grpcurl")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    shutil.copytree(needs.ROOT / "protos", tmp_path / "protos")
    shutil.copy(needs.ROOT / "buf.yaml", tmp_path)
    write_sample_data(tmp_path / "demo.sqlite", date.today())

    surprises = []
    with Command(tmp_path).up("--data", "demo.sqlite") as server:
        for command, shown in EXAMPLE.findall(MANUAL):
            finished = subprocess.run(
                ["bash", "-c", command.replace(":50051", f":{server.port}")],
                cwd=tmp_path,
                env=os.environ | {"PATH": path},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
            leeway = ELLIPSIS | NORMALIZE_WHITESPACE
            as_shown = OutputChecker().check_output(shown, finished.stdout, leeway)
            if finished.returncode or not as_shown:
                surprises.append(f"$ {command}\n{finished.stdout}")
    assert not surprises, "\n".join(surprises)
