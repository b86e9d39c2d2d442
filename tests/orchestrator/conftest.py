from pathlib import Path

import pytest

from tallytree_runtime.ids import new_id
from tests.orchestrator.people import Person, orchestrator_beside
from tests.support.hosting import hosted
from tests.support.shop import make_database

PARCELS = """
CREATE TABLE orders (id INTEGER PRIMARY KEY, billing_city TEXT, delivery_city TEXT, total REAL);
INSERT INTO orders VALUES
    (1, 'Oslo', 'Cork', 10), (2, 'Oslo', 'Lima', 20), (3, 'Oslo', 'Cork', 30),
    (4, 'Cork', 'Lima', 40), (5, 'Cork', 'Cork', 50), (6, 'Oslo', 'Cork', 60);
"""
READINGS = """
CREATE TABLE readings (id INTEGER PRIMARY KEY, station TEXT, level REAL);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000)
INSERT INTO readings SELECT i, printf('station %060d', i), i * 0.5 FROM n;
"""


@pytest.fixture(scope="package")
def shop(tmp_path_factory):
    return make_database(tmp_path_factory.mktemp("data") / "shop.sqlite")


@pytest.fixture(scope="package")
async def server(tmp_path_factory, shop):
    """All four services, with no model. The shop is the default source."""
    parcels = make_database(shop.with_name("parcels.sqlite"), PARCELS)
    readings = make_database(shop.with_name("readings.sqlite"), READINGS)
    data = tuple(map(str, (shop, parcels, readings)))
    async with hosted(tmp_path_factory.mktemp("home"), data=data) as server:
        yield server


@pytest.fixture
def user():
    return f"ann-{new_id()}"


@pytest.fixture
def ann(server, user):
    return Person(server, user)


@pytest.fixture
def another(server, tmp_path, user):
    """Starts one more orchestrator, with the test's own store, and gives the user's view of it."""
    return lambda **settings: orchestrator_beside(server, tmp_path / "home", user, **settings)


@pytest.fixture
async def chatter(another, model):
    """The user, at an orchestrator that chats through the scripted model."""
    async with another(**model.settings) as person:
        yield person


@pytest.fixture
def plugin(monkeypatch):
    """Installs a distribution with custom tools, for this process and its children."""
    folder = Path(__file__).with_name("plugin")
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", str(folder))
