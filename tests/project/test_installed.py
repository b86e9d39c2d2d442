"""Tallytree as a user installs it: in an environment of its own, away from the checkout."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.support import needs
from tests.support.browser import chromium, opened

# With an empty cache, uv has several gigabytes to fetch.
pytestmark = pytest.mark.timeout(900)


def run(folder, *command, **variables):
    inherited = {k: v for k, v in os.environ.items() if k not in ("VIRTUAL_ENV", "PYTHONPATH")}
    finished = subprocess.run(
        command, cwd=folder, env=inherited | variables, capture_output=True, text=True
    )
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def built_wheel(folder):
    # By way of the source distribution, so that a file missing from either one shows.
    run(folder, needs.program("uv"), "build", "--out-dir", "dist", needs.ROOT)
    [wheel] = (folder / "dist").glob("*.whl")
    return wheel


def git_url(folder):
    """Of the last commit, so that a file that was never added shows."""
    if not (needs.ROOT / ".git").exists():
        needs.missing("this is not a git checkout")
    commit = run(needs.ROOT, needs.program("git"), "rev-parse", "HEAD").strip()
    return f"git+{needs.ROOT.as_uri()}@{commit}"


@pytest.fixture
def folder():
    # pytest would keep a tmp_path, and an environment with torch is large.
    with TemporaryDirectory() as name:
        yield Path(name)


def install(folder, requirement):
    """Keep to the versions that the tests run on, which uv can link from its cache."""
    uv = needs.program("uv")
    pins = run(folder, uv, "pip", "freeze", "--exclude", "tallytree", "--python", sys.executable)
    (folder / "pins.txt").write_text(pins)
    run(folder, uv, "venv", "--python", sys.executable, "environment")
    options = ["--link-mode=hardlink", "--no-compile-bytecode", "--constraints=pins.txt"]
    run(folder, uv, "pip", "install", "--python=environment", *options, requirement)
    return folder / "environment" / "bin" / "tallytree"


@pytest.mark.parametrize("origin", [built_wheel, git_url])
async def test_the_installed_demo_writes_a_page_that_draws(origin, folder):
    program = install(folder, origin(folder))
    printed = run(folder, program, "demo", TALLYTREE_HOME=str(folder / "home"))
    assert "SELECT" in printed
    assert "Guangdong" in printed

    async with chromium() as browser, opened(browser, folder / "tallytree-demo.html") as page:
        bars = page.locator(".mark-rect.role-mark path")
        assert await bars.count() == 10
        await page.get_by_label("Guangdong").hover()
        assert "Guangdong" in await page.get_by_role("tooltip").inner_text()
