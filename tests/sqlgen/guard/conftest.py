import pytest

from tests.sqlgen.compiler.database import Database


@pytest.fixture(scope="session")
def shop_database(tmp_path_factory):
    return Database(tmp_path_factory.mktemp("shop"))
