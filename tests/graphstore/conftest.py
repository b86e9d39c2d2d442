from contextlib import contextmanager

import pytest

from tallytree_runtime.ids import new_id
from tests.graphstore.trees import stored_rows
from tests.support.errors import fails_with
from tests.support.hosting import hosted
from tests.support.stores import backends, store_of


@pytest.fixture(scope="package", params=backends("sqlite", "postgres"))
async def server(request, tmp_path_factory):
    home = tmp_path_factory.mktemp("graphstore")
    async with hosted(home, "graphstore", **store_of(home, request.param)) as running:
        yield running


@pytest.fixture
def user():
    """Tests share a server, and each is a user of its own."""
    return new_id()


@pytest.fixture
async def store(server, user):
    return server.caller(user).graphstore


@pytest.fixture
async def stranger(server, user):
    return server.caller(f"{user}2").graphstore


@pytest.fixture
def refused(server, user):
    """Expect an error, and that not one of the user's rows changed."""

    @contextmanager
    def expect(kind, reason, saying=None):
        before = stored_rows(server.settings.home, user)
        with fails_with(kind, reason, saying) as caught:
            yield caught
        assert stored_rows(server.settings.home, user) == before

    return expect
