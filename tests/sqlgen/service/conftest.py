import pytest

from tests.support.hosting import hosted
from tests.support.shop import make_database


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def shop(tmp_path):
    return make_database(tmp_path.resolve() / "shop.sqlite")


@pytest.fixture
async def server(home, shop):
    """Shares the shop, as its default source."""
    async with hosted(home, "sqlgen", data=(str(shop),)) as running:
        yield running


@pytest.fixture
def ann(server):
    return server.caller("ann").sqlgen


@pytest.fixture
def operator(server):
    return server.caller("olga", operator=True).sqlgen
