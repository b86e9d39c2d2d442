import pytest

from tallytree_runtime.ids import new_id
from tests.support.hosting import hosted


@pytest.fixture(scope="package")
async def server(tmp_path_factory):
    async with hosted(tmp_path_factory.mktemp("memory"), "memory") as running:
        yield running


@pytest.fixture
def user():
    """Tests share a server, and each is a user of its own."""
    return new_id()


@pytest.fixture
async def memory(server, user):
    return server.caller(user).memory


@pytest.fixture
async def stranger(server, user):
    return server.caller(f"{user}2").memory
