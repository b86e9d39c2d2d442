"""Imports a generated CSV file, and prints the peak memory as a ratio of the file's size.

python benchmarks/importing/memory.py [--megabytes 1000] [--folder SCRATCH]
"""

import argparse
import random
import resource
import sys
import time
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from tallytree_sqlgen.importing.importer import import_files
from tallytree_sqlgen.importing.options import FileOptions

CITIES = ("Oslo", "Cork", "Москва", "北京", '"Washington, D.C."', "São Paulo")


def generate(path: Path, size: int) -> tuple[int, int]:
    """Writes orders between a title and a total. Returns their count and their sum in cents."""
    chance, start = random.Random(1), datetime(2022, 1, 1)
    rows = cents = 0
    with path.open("w", encoding="utf-8") as file:
        file.write("All orders\n\nid,ordered_at,customer,city,quantity,amount,reference\n")
        while file.tell() < size:
            lines = []
            for _ in range(10_000):
                bits = chance.getrandbits(128)
                rows, amount = rows + 1, bits % 500_000
                cents += amount
                lines.append(
                    f"{rows},{start + timedelta(seconds=rows * 7)},{bits % 999_983:07},"
                    f"{CITIES[bits % 6]},{bits % 19 + 1},{amount / 100:.2f},ref-{bits:032x}\n"
                )
            file.writelines(lines)
        file.write(f"Total,,,,,{cents // 100}.{cents % 100:02},\n")
    return rows, cents


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--folder", help="needs room for three times the file")
    arguments = parser.parse_args()
    with TemporaryDirectory(dir=arguments.folder) as folder:
        source, target = Path(folder, "orders.csv"), Path(folder, "orders.duckdb")
        expected = generate(source, arguments.megabytes * 10**6)
        size, started, reports = source.stat().st_size, time.process_time(), []
        import_files(source, target, FileOptions(), lambda _, done: reports.append(done))
        seconds = time.process_time() - started
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        peak *= 1 if sys.platform == "darwin" else 1024
        with duckdb.connect(target, read_only=True) as database:
            (stored,) = database.sql("SELECT count(*), sum(amount) * 100 FROM orders").fetchall()
    if stored != expected:
        sys.exit(f"Expected {expected} rows and cents, but the table has {stored}.")
    print(f"file: {size / 1e6:,.0f} MB, {expected[0]:,} rows; count and sum are right")
    print(f"import: {seconds:,.0f} s of CPU, {len(reports):,} progress reports")
    print(f"peak memory: {peak / 1e6:,.0f} MB, {peak / size:.2f} of the file's size")


if __name__ == "__main__":
    main()
