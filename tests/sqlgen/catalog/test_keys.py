import pytest

CUSTOMERS = "CREATE TABLE customers (id, name); INSERT INTO customers VALUES (1, 'a'), (2, 'b');"
PORTS = """
    CREATE TABLE ports (locode, name);
    INSERT INTO ports VALUES ('NOOSL', 'a'), ('IEORK', 'b'), ('CNSHA', 'c'), ('USNYC', 'd');
"""


def links(catalog):
    return {f"{link.name}({','.join(link.target_columns)})" for link in catalog.relationships}


def test_declared_keys_are_read_however_they_are_spelt(catalog_of):
    catalog = catalog_of("""
        CREATE TABLE Shelves (Aisle INTEGER, Bay INTEGER, PRIMARY KEY (Bay, Aisle));
        CREATE TABLE "a""b" (Id INTEGER PRIMARY KEY);
        CREATE TABLE boxes (
            a, b, owner INT REFERENCES "A""B" (ID), lost REFERENCES nowhere,
            bad REFERENCES shelves,
            FOREIGN KEY (B, A) REFERENCES SHELVES
        );
    """)
    assert links(catalog) == {"boxes(b,a)->Shelves(Bay,Aisle)", 'boxes(owner)->a"b(Id)'}
    assert not any(link.inferred for link in catalog.relationships)
    assert catalog.table("boxes").column("owner").role == "id"


@pytest.mark.parametrize(
    ("referring", "value", "targets"),
    [
        ("INTEGER", "1", "('1'), ('1')"),
        ("INTEGER", "1", "('1'), ('01')"),
        ("TEXT COLLATE NOCASE", "'a'", "('a'), ('A')"),
    ],
)
def test_a_declared_key_that_would_multiply_rows_is_dropped(catalog_of, referring, value, targets):
    catalog = catalog_of(f"""
        CREATE TABLE kinds (code TEXT); INSERT INTO kinds VALUES {targets};
        CREATE TABLE t (x {referring} REFERENCES kinds (code)); INSERT INTO t VALUES ({value});
    """)
    assert not catalog.relationships


@pytest.mark.parametrize(
    ("target", "column", "values", "expected"),
    [
        (CUSTOMERS, "customer_id", "1 2 2 9", "customers(id)"),
        (CUSTOMERS, "BillingCustomerID", "1 1", "customers(id)"),
        (CUSTOMERS, "customer_id", "7 8 9 1", None),
        (CUSTOMERS + "INSERT INTO customers VALUES (2, 'c');", "customer_id", "1 2", None),
        (CUSTOMERS, "quantity", "1 2 2", None),
        (CUSTOMERS, "customers", "1 2 2", None),
        (CUSTOMERS, "id", "1 2 2", None),
        (CUSTOMERS, "name", "'a' 'b' 'b'", None),
        (PORTS, "locode", "'NOOSL' 'NOOSL'", "ports(locode)"),
        (PORTS, "origin", "'NOOSL' 'IEORK' 'CNSHA' 'CNSHA'", "ports(locode)"),
        (PORTS, "origin", "'NOOSL' 'IEORK' 'XXXXX' 'CNSHA' 'CNSHA'", None),
        (
            PORTS + "CREATE TABLE depots AS SELECT * FROM ports;",
            "origin",
            "'NOOSL' 'IEORK' 'CNSHA' 'CNSHA'",
            None,
        ),
    ],
)
def test_a_key_is_inferred_only_on_good_evidence(catalog_of, target, column, values, expected):
    rows = ", ".join(f"(0, {value})" for value in values.split())
    catalog = catalog_of(
        f"{target} CREATE TABLE orders (n, {column}); INSERT INTO orders VALUES {rows}"
    )
    assert links(catalog) == ({f"orders({column})->{expected}"} if expected else set())
    assert all(link.inferred for link in catalog.relationships)


@pytest.mark.parametrize("kind", ["INTEGER", "TEXT"])
def test_a_shared_year_is_never_a_join(catalog_of, kind):
    catalog = catalog_of(f"""
        CREATE TABLE products (year {kind} PRIMARY KEY); INSERT INTO products VALUES (2023), (2024);
        CREATE TABLE orders (year {kind}); INSERT INTO orders VALUES (2023), (2024), (2024);
    """)
    assert not catalog.relationships


def test_a_one_to_one_key_points_at_the_table_that_it_names(catalog_of):
    catalog = catalog_of("""
        CREATE TABLE users (user_id); INSERT INTO users VALUES (1), (2);
        CREATE TABLE profiles AS SELECT * FROM users;
        CREATE TABLE visits AS SELECT 1 AS user_id UNION ALL SELECT 1;
    """)
    assert links(catalog) == {
        "profiles(user_id)->users(user_id)",
        "visits(user_id)->users(user_id)",
    }


def test_a_number_named_for_a_table_refers_to_it_unless_it_may_be_an_amount(catalog_of):
    targets = "".join(
        f"CREATE TABLE {name} (uid INTEGER PRIMARY KEY); INSERT INTO {name} VALUES (1), (2);"
        for name in ("drivers", "ratings", "tickets", "routes", "depots")
    )
    catalog = catalog_of(f"""{targets}
        CREATE TABLE trips (n, driver, rating, tickets, route, depot REFERENCES trips (depot));
        INSERT INTO trips VALUES (1, 1, 1, 1, 1, 1), (2, 2, 2, 2, 7, 2);
    """)
    assert {(link.name, link.inferred) for link in catalog.relationships} == {
        ("trips(driver)->drivers", True),
        ("trips(depot)->depots", True),
    }
