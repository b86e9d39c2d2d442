"""A company's data under rules, and the users whom they bind."""

from tallytree.channels import async_channel
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree.sqlgen.v1.sqlgen_pb2_grpc import SqlGenServiceStub
from tallytree_runtime.home import read_service_key
from tallytree_runtime.identity import Principal, on_behalf_of

SCHEMA = """
CREATE TABLE products (id INTEGER PRIMARY KEY, name VARCHAR(20));
CREATE TABLE sales (
    id INTEGER PRIMARY KEY, region VARCHAR(20), city VARCHAR(20), seller VARCHAR(20), sold_on DATE,
    amount INTEGER, margin INTEGER
);
CREATE TABLE items (
    id INTEGER PRIMARY KEY, sale_id INTEGER REFERENCES sales (id),
    product_id INTEGER REFERENCES products (id), quantity INTEGER
);
CREATE TABLE salaries (person VARCHAR(20), pay INTEGER);
CREATE VIEW large_sales AS SELECT city, amount FROM sales WHERE amount > 15;
INSERT INTO products VALUES (1, 'Kite'), (2, 'Lamp'), (3, 'Atlas');
INSERT INTO salaries VALUES ('Quill', 900);
INSERT INTO sales VALUES
    (1, 'north', 'Oslo', 'ann', '2024-01-05', 10, 1),
    (2, 'north', 'Oslo', 'bob', '2024-02-05', 20, 2),
    (3, 'north', 'Bergen', 'bob', '2024-03-05', 40, 3);
INSERT INTO items VALUES (1, 1, 1, 1), (2, 2, 1, 2), (3, 2, 2, 3);
"""
THE_REST = """
INSERT INTO sales VALUES
    (4, 'south', 'Palermo', 'sam', '2019-07-01', 700, 4),
    (5, 'south', 'Palermo', 'sam', '2024-02-01', 900, 5),
    (6, NULL, 'Nowhere', 'sam', '2024-02-02', 5000, 6),
    (7, 'NORTH', 'Shouting', 'sam', '2024-02-03', 9000, 7);
INSERT INTO items VALUES (4, 4, 3, 50), (5, 5, 1, 60), (6, NULL, 2, 70)
"""
SECRETS = ("south", "Palermo", "Nowhere", "Shouting", "2019", "margin", "Quill", "salaries")
LAYER = """
version: 1
tables:
  sales:
    rows:
      - {roles: finance, where: true}
      - where: region = attribute('region')
    columns:
      margin: {visible_to: {roles: [finance], users: [sam]}}
    metrics:
      profit: sum(margin)
  salaries:
    visible_to: {roles: finance}
"""


def metadata_of(server, name, *roles, tenant="default", **attributes):
    """What the orchestrator sends on a user's behalf. An attribute's values are split at "|"."""
    pairs = {(key, value) for key, values in attributes.items() for value in values.split("|")}
    principal = Principal(tenant, name, frozenset(roles), frozenset(pairs))
    return on_behalf_of(principal, read_service_key(server.settings))


def user(server, *who, **more):
    metadata = metadata_of(server, *who, **more)
    channel = async_channel(server.address, name="sqlgen", metadata=lambda: metadata, timeout=120)
    server.channels.append(channel)
    return SqlGenServiceStub(channel)


async def set_layer(server, text, source=""):
    request = pb.SetSemanticLayerRequest(source=source, yaml=text)
    await user(server, "olga", "operator").SetSemanticLayer(request)


def assert_keeps_secrets(*shown):
    assert [secret for secret in SECRETS if secret in " ".join(map(str, shown))] == []
