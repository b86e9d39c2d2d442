"""One row for each person entering. The ports are real; the people and their numbers are not."""

import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from random import Random

from tallytree_cli.sample_data.rhythm import Rhythm

_SCHEMA = """
CREATE TABLE border_entries (
    id INTEGER PRIMARY KEY,
    entry_date DATE NOT NULL,
    province TEXT NOT NULL,
    port TEXT NOT NULL,
    nationality TEXT NOT NULL
)
"""

_RHYTHM = Rhythm(
    typical_rows=42,
    weekdays=(0.9, 0.8, 0.85, 0.95, 1.2, 1.25, 1.05),
    months=(0.85, 0.8, 0.95, 1.1, 1.05, 1.0, 1.2, 1.25, 1.0, 1.15, 0.95, 0.9),
)

_BY_AIR = {
    "South Korea": 20,
    "Japan": 14,
    "United States": 12,
    "Malaysia": 10,
    "Singapore": 9,
    "Thailand": 8,
    "Russia": 8,
    "Germany": 6,
    "Australia": 5,
    "United Kingdom": 4,
    "France": 4,
}


@dataclass(frozen=True)
class _Port:
    province: str
    name: str
    weight: int
    neighbour: str | None = None  # Where most people at a land crossing come from.


_PORTS = (
    _Port("Guangdong", "Baiyun Airport", 110),
    _Port("Guangdong", "Luohu", 65),
    _Port("Guangdong", "Gongbei", 50),
    _Port("Guangdong", "Shenzhen Bay", 45),
    _Port("Shanghai", "Pudong Airport", 170),
    _Port("Shanghai", "Hongqiao Airport", 30),
    _Port("Beijing", "Capital Airport", 100),
    _Port("Beijing", "Daxing Airport", 40),
    _Port("Yunnan", "Hekou", 40, "Vietnam"),
    _Port("Yunnan", "Ruili", 35, "Myanmar"),
    _Port("Yunnan", "Mohan", 25, "Laos"),
    _Port("Guangxi", "Dongxing", 45, "Vietnam"),
    _Port("Guangxi", "Youyiguan", 30, "Vietnam"),
    _Port("Inner Mongolia", "Erenhot", 35, "Mongolia"),
    _Port("Inner Mongolia", "Manzhouli", 25, "Russia"),
    _Port("Heilongjiang", "Suifenhe", 25, "Russia"),
    _Port("Heilongjiang", "Heihe", 20, "Russia"),
    _Port("Fujian", "Gaoqi Airport", 35),
    _Port("Sichuan", "Tianfu Airport", 30),
    _Port("Xinjiang", "Khorgos", 22, "Kazakhstan"),
)


def fill(database: sqlite3.Connection, days: Sequence[date]) -> None:
    database.execute(_SCHEMA)
    database.executemany(
        "INSERT INTO border_entries VALUES (?, ?, ?, ?, ?)",
        (entry for day in days for entry in _entries(day)),
    )


def _entries(day: date) -> Iterator[tuple[int, str, str, str, str]]:
    chance = Random(f"border {day}")
    ids = _RHYTHM.row_ids(day, chance)
    ports = chance.choices(_PORTS, [port.weight for port in _PORTS], k=len(ids))
    visitors = chance.choices(list(_BY_AIR), list(_BY_AIR.values()), k=len(ids))
    entry_date = day.isoformat()
    for entry_id, port, visitor in zip(ids, ports, visitors, strict=True):
        nationality = port.neighbour if port.neighbour and chance.random() < 0.85 else visitor
        yield entry_id, entry_date, port.province, port.name, nationality
