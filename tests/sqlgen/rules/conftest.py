import pytest

from tests.sqlgen.rules.company import LAYER, SCHEMA, THE_REST, set_layer, user
from tests.support.hosting import hosted
from tests.support.shop import make_database


@pytest.fixture
def company(tmp_path):
    (tmp_path / "data").mkdir()
    return make_database(tmp_path.resolve() / "data" / "company.sqlite", SCHEMA + THE_REST)


@pytest.fixture
async def server(tmp_path, company):
    settings = {"data": (str(company),), "allowed_data": (str(company.parent),)}
    async with hosted(tmp_path / "home", "sqlgen", **settings) as running:
        await set_layer(running, LAYER)
        yield running


@pytest.fixture
def ann(server):
    return user(server, "ann", region="north")


@pytest.fixture
def sam(server):
    return user(server, "sam", region="south")
