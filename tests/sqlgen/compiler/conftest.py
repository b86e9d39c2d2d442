from functools import cache, partial

import pytest

from tests.sqlgen.compiler.database import Database
from tests.support.databases import DIALECTS


@pytest.fixture(scope="session", params=DIALECTS)
def dialect(request):
    return request.param


@pytest.fixture(scope="session")
def shared(databases):
    """Makes a database of a dialect and a script once, for all the tests that only read it."""
    return cache(partial(Database, databases))


@pytest.fixture
def make(shared, dialect):
    return partial(shared, dialect)


@pytest.fixture
def shop_database(make):
    return make()


@pytest.fixture
def sqlite_shop(shared):
    return shared("sqlite")
