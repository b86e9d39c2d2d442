import pytest

from tallytree.errors import InvalidArgument
from tallytree_runtime.settings import Settings
from tallytree_sqlgen.engines.choice import server_engine
from tallytree_sqlgen.engines.urls import parse_url
from tallytree_sqlgen.sources.locations import Locations
from tests.support.errors import fails_with


@pytest.mark.parametrize(
    ("url", "port", "mode"),
    [
        ("trino://ann@localhost/lake/sales", 8080, "disable"),
        ("trino://ann:secret@localhost/Lake/Sales", 443, "verify-full"),
        ("trino://ann@localhost:8443/lake?schema=sales", 8443, "verify-full"),
        ("trino+https://ann@localhost/lake/sales/", 443, "verify-full"),
        ("trino://ann@localhost:9000/lake/sales?sslmode=require", 9000, "require"),
    ],
)
def test_https_follows_from_the_url(url, port, mode):
    parsed = parse_url(url)

    assert parsed.location == f"trino://localhost:{port}/lake/sales"
    assert dict(parsed.options)["sslmode"] == mode


@pytest.mark.parametrize(
    ("rest", "saying"),
    [
        ("ann@localhost/lake", "CATALOG/SCHEMA"),
        ("localhost/lake/sales", "USER@"),
        ("ann@localhost/lake/sales/orders", "CATALOG/SCHEMA"),
        ("ann:secret@localhost/lake/sales?sslmode=disable", "only over HTTPS"),
        ("ann@localhost/lake/sales?verify=no", "sslmode"),
        ("ann@localhost/lake/sales?ssl_ca=missing.pem", "no file"),
    ],
)
def test_an_unusable_url_is_refused_before_connecting(rest, saying):
    with fails_with(InvalidArgument, "INVALID_LOCATION", saying):
        server_engine(parse_url(f"trino://{rest}"), by_operator=True).fingerprint()


def test_a_catalog_or_one_schema_can_be_allowed(tmp_path):
    allowed = ("trino://localhost:8080/lake", "trino://localhost:8080/crm/public")
    locations = Locations(Settings(_env_file=None, home=tmp_path, allowed_data=allowed))
    paths = ("lake/sales", "crm/public", "crm/pay", "system/runtime", "lake/sales?ssl_ca=a.pem")

    assert [
        path
        for path in paths
        if locations.is_allowed(parse_url(f"trino://ann@localhost:8080/{path}"))
    ] == ["lake/sales", "crm/public"]
