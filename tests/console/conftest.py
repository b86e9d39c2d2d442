from contextlib import asynccontextmanager
from urllib.parse import urljoin

import pytest

from tests.console.driving import Console
from tests.support.browser import chromium, visiting
from tests.support.gateway import hosted_gateway
from tests.support.scripted_model import ScriptedModel
from tests.support.shop import make_database

# A refused call is logged by the browser itself, whatever the console makes of it.
REFUSED = ("status of 400", "status of 404", "status of 409")


@pytest.fixture(scope="package")
async def browser():
    async with chromium() as launched:
        yield launched


@pytest.fixture(scope="package")
def model():
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture(scope="package")
async def site(tmp_path_factory, model):
    """The shop. Memory is down, so no embedding model loads. The model only chats and draws."""
    shop = make_database(tmp_path_factory.mktemp("data") / "shop.sqlite")
    async with hosted_gateway(
        tmp_path_factory.mktemp("home"),
        *("orchestrator", "graphstore", "sqlgen"),
        data=(str(shop),),
        planner="builtin",
        image_model="scripted",
        **model.settings,
    ) as hosted:
        yield hosted


@pytest.fixture
def visit(browser, site, model):
    @asynccontextmanager
    async def opened(path="/", **options):
        async with visiting(browser, urljoin(site.url, path), **options) as page:
            yield Console(page)

    model.reset()
    return opened
