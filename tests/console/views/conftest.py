from urllib.parse import urljoin

import pytest

from tests.console.views.saved import ROW_LIMIT, SCRIPT
from tests.support.browser import visiting
from tests.support.gateway import hosted_gateway
from tests.support.shop import make_database


@pytest.fixture(scope="package")
def shop(tmp_path_factory):
    return make_database(tmp_path_factory.mktemp("data") / "shop.sqlite", SCRIPT)


@pytest.fixture(scope="package")
async def site(tmp_path_factory, shop):
    """All four services, with no language model."""
    settings = {"data": (str(shop),), "allowed_data": (str(shop.parent),), "row_limit": ROW_LIMIT}
    async with hosted_gateway(tmp_path_factory.mktemp("home"), **settings) as hosted:
        yield hosted


@pytest.fixture(scope="package")
def me(site):
    """Stubs that call as the browser's user."""
    return site.services.caller(None)


@pytest.fixture
def visit(browser, site):
    return lambda path, **options: visiting(browser, urljoin(site.url, path), **options)
