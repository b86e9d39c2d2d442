import pytest

from tests.client import ambiguity
from tests.gateway.front_end import SERVICES, FrontEnd
from tests.support.gateway import hosted_gateway
from tests.support.scripted_model import ScriptedModel
from tests.support.shop import make_database


@pytest.fixture(scope="package")
def databases(tmp_path_factory):
    import duckdb

    folder = tmp_path_factory.mktemp("databases")
    with duckdb.connect(folder / "ledger.duckdb") as ledger:
        ledger.execute(
            "CREATE TABLE entries (account TEXT, amount DECIMAL(20, 2), units BIGINT);"
            "INSERT INTO entries VALUES ('cash', 12345678901234567.89, 9007199254740993),"
            "('bank', 12345678901234567.88, 9007199254740992)"
        )
    shop = make_database(folder / "shop.sqlite")
    flights = make_database(folder / "flights.sqlite", ambiguity.SCHEMA)
    return tuple(map(str, (shop, flights, folder / "ledger.duckdb")))


@pytest.fixture(scope="package")
def model():
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture(scope="package")
async def site(tmp_path_factory, databases, model):
    """Sign-in is off. The model only chats."""
    async with hosted_gateway(
        tmp_path_factory.mktemp("home"),
        *SERVICES,
        data=databases,
        planner="builtin",
        max_upload_megabytes=2,
        http_keep_alive_seconds=60,
        http_origins="https://app.example",
        **model.settings,
    ) as hosted:
        yield hosted


@pytest.fixture
def ann(site, request):
    """A user of this test's own."""
    return FrontEnd(site.http, f"ann {request.node.name}"[:100])
