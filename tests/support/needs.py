"""Things that a test may need and a machine may lack. In CI, lacking one fails the test."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def missing(why):
    if os.environ.get("CI"):
        pytest.fail(f"CI must run this test, but {why}", pytrace=False)
    pytest.skip(why)


def program(*names):
    """The path of the first of these programs that is on PATH."""
    return next(filter(None, map(shutil.which, names)), None) or missing(
        f"{names[0]} is not on PATH"
    )


def shared(relative):
    """A file of the shared material beside the checkout."""
    path = ROOT.parent / "shared" / relative
    return path if path.exists() else missing(f"../shared/{relative} is not there")


def device(path):
    return Path(path) if Path(path).is_char_device() else missing(f"there is no {path}")
