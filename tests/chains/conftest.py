from datetime import date

import pytest

from tallytree import AsyncClient
from tallytree.chains import AsyncChains
from tallytree_cli.sample_data.generate import write_sample_data
from tallytree_runtime.ids import new_id
from tests.chains.building import PLUGIN
from tests.orchestrator.conftest import PARCELS
from tests.orchestrator.people import Person, orchestrator_beside
from tests.sqlgen.rules import company
from tests.support.hosting import hosted
from tests.support.shop import make_database


@pytest.fixture(scope="package")
def plugin():
    with pytest.MonkeyPatch.context() as installing:
        installing.syspath_prepend(PLUGIN)
        yield


@pytest.fixture(scope="package")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    make_database(folder / "shop.sqlite")
    make_database(folder / "parcels.sqlite", PARCELS)
    make_database(folder / "ruled.sqlite", company.SCHEMA)
    write_sample_data(folder / "demo.sqlite", date(2024, 6, 30))
    return {name: folder / f"{name}.sqlite" for name in ("shop", "parcels", "ruled", "demo")}


@pytest.fixture(scope="package")
async def server(tmp_path_factory, data, plugin):
    """All four services, with no model. The shop is the default source."""
    settings = {"data": tuple(map(str, data.values())), "chain_loop_limit": 20}
    async with hosted(tmp_path_factory.mktemp("home"), code_timeout_seconds=120, **settings) as up:
        yield up


@pytest.fixture
def user():
    return f"ann-{new_id()}"


@pytest.fixture
def ann(server, user):
    return Person(server, user)


@pytest.fixture
async def client(server, user):
    async with AsyncClient(server.address, user=user) as client:
        yield client


@pytest.fixture
def chains(client):
    return AsyncChains(client)


@pytest.fixture
def run(client):
    return lambda chain, **options: chain.run_async(client, **options)


@pytest.fixture
def another(server, tmp_path, user):
    """Starts one more orchestrator, with the test's own store, and gives the user's view of it."""
    return lambda **settings: orchestrator_beside(server, tmp_path / "home", user, **settings)


@pytest.fixture
async def with_model(another, model, user):
    """A client of an orchestrator that has the scripted model."""
    async with (
        another(**model.settings) as person,
        AsyncClient(person.server.address, user=user) as client,
    ):
        yield client
