import shutil
from pathlib import Path

import pytest

from tests.support.logs import logs_apart  # noqa: F401
from tests.support.stores import store_of

SAMPLE = Path(__file__).parent.parent / "stored" / "0.1.0"


@pytest.fixture
def lived_in(tmp_path):
    """A home with something of everything in it."""
    home = shutil.copytree(SAMPLE / "home", tmp_path / "lived-in")
    store_of(home, "sqlite")
    return home


@pytest.fixture
def archive(tmp_path):
    return Path(shutil.copy(SAMPLE / "backup.zip", tmp_path))
