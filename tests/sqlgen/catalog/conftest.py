import pytest

from tallytree_sqlgen.catalog.reading import read_sqlite_catalog
from tests.support.shop import make_database


@pytest.fixture
def catalog_of(tmp_path):
    return lambda script: read_sqlite_catalog(make_database(tmp_path / "data.sqlite", script))
