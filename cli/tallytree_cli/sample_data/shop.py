"""A small shop that sells office goods to made-up companies."""

import sqlite3
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import accumulate, product
from random import Random

from tallytree_cli.sample_data.rhythm import Rhythm

_SCHEMA = """
CREATE TABLE customers (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    country TEXT NOT NULL,
    segment TEXT NOT NULL
);
CREATE TABLE products (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    category TEXT NOT NULL,
    price REAL NOT NULL
);
CREATE TABLE orders (
    id INTEGER PRIMARY KEY,
    customer_id INTEGER NOT NULL REFERENCES customers (id),
    order_date DATE NOT NULL,
    channel TEXT NOT NULL,
    status TEXT NOT NULL
);
CREATE TABLE order_lines (
    id INTEGER PRIMARY KEY,
    order_id INTEGER NOT NULL REFERENCES orders (id),
    product_id INTEGER NOT NULL REFERENCES products (id),
    quantity INTEGER NOT NULL,
    unit_price REAL NOT NULL
);
CREATE INDEX order_lines_by_order ON order_lines (order_id);
"""

_RHYTHM = Rhythm(
    typical_rows=6,
    weekdays=(1.25, 1.3, 1.2, 1.15, 1.05, 0.55, 0.5),
    months=(0.9, 0.85, 1.0, 1.0, 1.0, 0.95, 0.85, 0.85, 1.1, 1.1, 1.3, 1.25),
)

_NAME_STARTS = (
    "Amberfen",
    "Brindlecove",
    "Cobaltmere",
    "Dunewick",
    "Fernlatch",
    "Glimmerock",
    "Kestrelby",
    "Larkhollow",
    "Mossgild",
    "Quillmarsh",
    "Tidebloom",
    "Wrenvale",
)
_NAME_ENDS = ("Labs", "Logistics", "Studio", "Foods", "Engineering", "Media", "Clinics", "Travel")
_COUNTRIES = {
    "United States": 26,
    "China": 20,
    "Germany": 14,
    "United Kingdom": 10,
    "Japan": 9,
    "France": 8,
    "Brazil": 7,
    "Canada": 6,
}
_SEGMENTS = {"Small business": 55, "Mid-market": 30, "Enterprise": 15}
_CHANNELS = {"online": 55, "retail": 30, "wholesale": 15}
_STATUSES = {"delivered": 91, "returned": 5, "cancelled": 4}
_DISCOUNTS = {"wholesale": 0.15}

_PRODUCTS = (
    ("Standing Desk", "Furniture", 480.0),
    ("Task Chair", "Furniture", 260.0),
    ("Bookshelf", "Furniture", 140.0),
    ("Filing Cabinet", "Furniture", 115.0),
    ("Wide Monitor", "Electronics", 320.0),
    ("Wireless Keyboard", "Electronics", 69.0),
    ("Headset", "Electronics", 89.0),
    ("Webcam", "Electronics", 54.0),
    ("Docking Station", "Electronics", 149.0),
    ("Desk Lamp", "Lighting", 45.0),
    ("Floor Lamp", "Lighting", 98.0),
    ("Ceiling Panel", "Lighting", 72.0),
    ("Notebook Pack", "Stationery", 14.5),
    ("Gel Pen Set", "Stationery", 9.9),
    ("Printer Paper", "Stationery", 24.0),
    ("Whiteboard", "Stationery", 64.0),
    ("Coffee Maker", "Kitchen", 129.0),
    ("Electric Kettle", "Kitchen", 39.0),
    ("Mug Set", "Kitchen", 22.0),
    ("Water Filter", "Kitchen", 34.5),
)
_MOST_LINES = 4


def fill(database: sqlite3.Connection, days: Sequence[date]) -> None:
    database.executescript(_SCHEMA)
    customers = _customers()
    database.executemany("INSERT INTO customers VALUES (?, ?, ?, ?)", customers)
    database.executemany(
        "INSERT INTO products VALUES (?, ?, ?, ?)",
        [(number, *details) for number, details in enumerate(_PRODUCTS, 1)],
    )
    customer_ids = range(1, len(customers) + 1)
    # A few customers place many of the orders.
    loyalty = list(accumulate(1 / (customer_id + 8) for customer_id in customer_ids))
    orders, lines = [], []
    for day in days:
        chance = Random(f"shop {day}")
        for order_id in _RHYTHM.row_ids(day, chance):
            [customer_id] = chance.choices(customer_ids, cum_weights=loyalty)
            channel, status = _pick(chance, _CHANNELS), _pick(chance, _STATUSES)
            orders.append((order_id, customer_id, day.isoformat(), channel, status))
            lines += _lines(chance, order_id, channel)
    database.executemany("INSERT INTO orders VALUES (?, ?, ?, ?, ?)", orders)
    database.executemany("INSERT INTO order_lines VALUES (?, ?, ?, ?, ?)", lines)


def _customers() -> list[tuple[int, str, str, str]]:
    chance = Random("customers")
    names = [" ".join(words) for words in product(_NAME_STARTS, _NAME_ENDS)]
    chance.shuffle(names)
    return [
        (number, name, _pick(chance, _COUNTRIES), _pick(chance, _SEGMENTS))
        for number, name in enumerate(names, 1)
    ]


def _lines(chance: Random, order_id: int, channel: str) -> list[tuple[int, int, int, int, float]]:
    lines = []
    chosen = chance.sample(range(len(_PRODUCTS)), chance.randint(1, _MOST_LINES))
    for position, index in enumerate(chosen):
        _, _, price = _PRODUCTS[index]
        quantity = chance.randint(1, 2 if price > 100 else 5) * (2 if channel == "wholesale" else 1)
        unit_price = round(price * (1 - _DISCOUNTS.get(channel, 0)), 2)
        lines.append((order_id * _MOST_LINES + position, order_id, index + 1, quantity, unit_price))
    return lines


def _pick(chance: Random, weights: Mapping[str, int]) -> str:
    return chance.choices(list(weights), list(weights.values()))[0]
