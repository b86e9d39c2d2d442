"""A tiny shop with the traps that real schemas have. Expected rows come from reference SQL."""

import sqlite3
from contextlib import closing

SCHEMA = """
CREATE TABLE regions (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE customers (
    id INTEGER PRIMARY KEY, first_name TEXT, last_name TEXT, city TEXT, segment TEXT,
    region_id INTEGER REFERENCES regions, signed_up DATE
);
CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT, category TEXT, price REAL);
CREATE TABLE orders (
    id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, ordered_at DATETIME,
    channel TEXT, status TEXT, shipping REAL, total REAL
);
CREATE TABLE order_lines (
    id INTEGER PRIMARY KEY, order_id INTEGER REFERENCES orders,
    product_id INTEGER REFERENCES products, quantity INTEGER, unit_price REAL
);
CREATE TABLE payments (
    id INTEGER PRIMARY KEY, order_id INTEGER REFERENCES orders, method TEXT, amount REAL
);
CREATE TABLE tags (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE product_tags (
    product_id INTEGER REFERENCES products, tag_id INTEGER REFERENCES tags,
    PRIMARY KEY (product_id, tag_id)
);

INSERT INTO regions VALUES (1, 'North'), (2, 'South'), (3, 'Islands');
-- Two customers share a name, one has no region, and one never ordered.
INSERT INTO customers VALUES
    (1, 'Ada', 'Stone', 'Oslo', 'business', 1, '2022-05-01'),
    (2, 'Ben', 'O''Neil', 'Cork', 'consumer', 2, '2023-01-15'),
    (3, 'Ada', 'Stone', '北京', 'consumer', 2, '2023-07-30'),
    (4, 'Dana', 'Reed', 'Oslo', 'business', NULL, '2024-02-29'),
    (5, 'Eli', 'Marsh', 'New York', 'consumer', 1, '2024-03-10');
INSERT INTO products VALUES
    (1, 'Atlas', 'book', 30), (2, 'Cookbook', 'book', 20), (3, 'Kite', 'toy', 10),
    (4, 'Desk Lamp', 'home', 45), (5, '50%_off voucher', 'gift', 5);
-- Order 1 has three lines and two payments, 4 is late on a month's last day, 8 has no customer.
INSERT INTO orders VALUES
    (1, 1, '2023-11-05 09:00:00', 'retail', 'delivered', 5, 100),
    (2, 2, '2024-01-20 12:30:00', 'online', 'delivered', 7, 65),
    (3, 3, '2024-02-29 23:59:59', 'retail', 'returned', NULL, 20),
    (4, 1, '2024-03-31 18:00:00', 'online', 'delivered', 4, 135),
    (5, 4, '2024-04-01 00:00:00', 'wholesale', 'pending', 12, 310),
    (6, 2, '2024-03-25 08:15:00', 'retail', 'delivered', 3, 35),
    (7, 3, '2024-03-01 00:00:00', 'online', 'pending', 6, 90),
    (8, NULL, '2024-03-24 16:45:00', 'retail', 'delivered', 2, 10);
INSERT INTO order_lines VALUES
    (1, 1, 1, 1, 30), (2, 1, 2, 2, 20), (3, 1, 3, 3, 10), (4, 2, 4, 1, 45), (5, 2, 2, 1, 20),
    (6, 3, 3, 2, 10), (7, 4, 4, 3, 45), (8, 5, 1, 10, 28), (9, 5, 3, 3, 10), (10, 6, 1, 1, 30),
    (11, 6, 5, 1, 5), (12, 7, 4, 2, 45), (13, 8, 3, 1, 10);
INSERT INTO payments VALUES
    (1, 1, 'card', 60), (2, 1, 'cash', 40), (3, 2, 'card', 65), (4, 4, 'card', 135),
    (5, 6, 'cash', 35), (6, 8, 'cash', 10);
INSERT INTO tags VALUES (1, 'bestseller'), (2, 'outdoor'), (3, 'seasonal');
INSERT INTO product_tags VALUES (1, 1), (3, 1), (3, 2), (4, 1), (3, 3);
"""


def make_database(path, script=SCHEMA):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)
    return path


def reference_rows(path, sql):
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
        return database.execute(sql).fetchall()
