"""Runs the commands that docs/http.md prints, and expects the output that it shows."""

import asyncio
import re
from doctest import ELLIPSIS, NORMALIZE_WHITESPACE, OutputChecker

from tests.gateway.front_end import SERVICES
from tests.project.test_grpc_manual import EXAMPLE
from tests.support import needs
from tests.support.gateway import hosted_gateway

MANUAL = (needs.ROOT / "docs" / "http.md").read_text(encoding="utf-8")


async def test_every_command_prints_what_the_manual_shows(tmp_path, databases):
    needs.program("curl")
    needs.program("jq")
    examples = EXAMPLE.findall(MANUAL)
    assert len(examples) == len(re.findall(r"^\$ ", MANUAL, re.MULTILINE)) > 10

    async with hosted_gateway(tmp_path / "home", *SERVICES, data=databases[:1]) as site:
        for command, shown in examples:
            shell = await asyncio.create_subprocess_exec(
                *("bash", "-o", "pipefail", "-c", command.replace("localhost:5072", site.url)),
                cwd=tmp_path,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.STDOUT,
            )
            printed = (await shell.communicate())[0].decode()
            as_shown = OutputChecker().check_output(shown, printed, ELLIPSIS | NORMALIZE_WHITESPACE)
            assert (shell.returncode, as_shown) == (0, True), f"$ {command}\n{printed}"
