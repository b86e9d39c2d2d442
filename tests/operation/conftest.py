import pytest

from tests.support.collector import Collector
from tests.support.shop import make_database


@pytest.fixture(scope="package")
def shop(tmp_path_factory):
    return str(make_database(tmp_path_factory.mktemp("data") / "shop.sqlite"))


@pytest.fixture
def collector(monkeypatch):
    monkeypatch.setenv("OTEL_BSP_SCHEDULE_DELAY", "20")
    with Collector() as collector:
        yield collector
