import gc
import os
import sys

import pytest

from tests.support import needs
from tests.support.scripted_model import ScriptedModel

# A worker holds every library at once, so each full collection is slow.
gc.set_threshold(10_000)

# A developer's own settings must not point a test at their data, server or model.
for name in [name for name in os.environ if name.startswith("TALLYTREE_")]:
    del os.environ[name]


def pytest_sessionfinish():
    if databases := sys.modules.get("tests.support.databases"):
        databases.DATABASES.close()


@pytest.fixture(scope="session")
def chinook():
    return needs.shared("data/chinook.sqlite")


@pytest.fixture
def model():
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture(scope="session")
def databases():
    """One pair of servers for the whole run."""
    from tests.support.databases import DATABASES

    return DATABASES
