import re
import subprocess
import sys

from tests.support.needs import ROOT
from tests.support.processes import Command, finish


def test_the_python_examples_run(tmp_path):
    page = (ROOT / "docs" / "python.md").read_text()
    examples = re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    command = Command(tmp_path)
    assert command.run("demo").code == 0

    with command.up() as server:
        script = "\n".join(examples).replace("127.0.0.1:50051", server.address)
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        done = finish(subprocess.Popen([sys.executable, "-"], **pipes), script)

    assert done.code == 0, done.stderr
    assert "SELECT" in done.stdout
