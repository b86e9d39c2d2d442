"""A page of five charts, each over all 6 million lines of TPC-H at scale 1.

The Parquet files are generated once, into the user's cache folder, and connected anew on each run.
The baseline runs the page's SQL on the same imported file, with as many threads, through one
connection that stays open and so keeps the data in memory.
"""

import math
import shutil
import subprocess
import sys
import time
from decimal import Decimal
from pathlib import Path

import duckdb
import platformdirs

from benchmarks.speed.hosting import hosted
from benchmarks.speed.pages import build_page, run_page
from benchmarks.speed.results import Result
from benchmarks.speed.sampling import side_by_side, timed
from tallytree.values import from_row
from tallytree_sqlgen.engines.typed.duckdb_instance import threads_for

# Each part of the request, with SQL that was written apart from the compiler to check its numbers.
REFERENCES = {
    "number of line items and total extended price by return flag and line status": """
        SELECT l_returnflag, l_linestatus, count(*), sum(l_extendedprice) FROM lineitem GROUP BY ALL
    """,
    "total quantity by ship date month": """
        SELECT left(l_shipdate::TEXT, 7), sum(l_quantity) FROM lineitem GROUP BY ALL
    """,
    "average discount by ship mode": """
        SELECT l_shipmode, sum(l_discount) / count(*) FROM lineitem GROUP BY ALL
    """,
    "total extended price by nation of the customer": """
        SELECT n_name, sum(l_extendedprice) FROM lineitem, orders, customer, nation
        WHERE l_orderkey = o_orderkey AND o_custkey = c_custkey AND c_nationkey = n_nationkey
        GROUP BY ALL
    """,
    "top 10 suppliers by total quantity": """
        SELECT s_name, sum(l_quantity) AS units FROM lineitem, supplier WHERE l_suppkey = s_suppkey
        GROUP BY ALL ORDER BY units DESC, s_name LIMIT 10
    """,
}


def tpch() -> Path:
    folder = platformdirs.user_cache_path("tallytree") / "tpch-1"
    if not folder.exists():
        draft = folder.with_suffix(".part")
        shutil.rmtree(draft, ignore_errors=True)
        program = Path(sys.executable).with_name("tpchgen-cli")
        subprocess.run([program, "parquet", "--scale-factor=1", "-o", draft], check=True)
        draft.rename(folder)
    return folder


def require_same(found: list[tuple[object, ...]], reference: str, data: Path) -> None:
    """Against the Parquet files themselves, so that the import is checked too."""
    with duckdb.connect() as source:
        for file in data.glob("*.parquet"):
            source.read_parquet(str(file)).create_view(file.stem)
        expected = source.execute(reference).fetchall()
    for row, right in zip(sorted(found), sorted(expected), strict=True):
        for cell, value in zip(row, right, strict=True):
            is_rounded = isinstance(cell, float) and isinstance(value, float | Decimal)
            if not (math.isclose(cell, value) if is_rounded else cell == value):  # type: ignore[arg-type]
                raise SystemExit(f"The page shows {row}, but {right} is right.")


def connect_to_copy(folder: Path, threads: int) -> duckdb.DuckDBPyConnection:
    (imported,) = folder.rglob("data.duckdb")
    copy = shutil.copy(imported, folder / "baseline.duckdb")
    return duckdb.connect(copy, read_only=True, config={"threads": threads})


async def measure(folder: Path, quick: bool) -> list[Result]:
    data, began = tpch(), time.perf_counter()
    async with hosted(folder, "sqlgen", data=[str(data)]) as client:
        connecting = time.perf_counter() - began
        page = await build_page(client, "; ".join(REFERENCES))
        results = [response.result for response in await run_page(client, page)]
        for result, reference in zip(results, REFERENCES.values(), strict=True):
            require_same(list(map(from_row, result.rows)), reference, data)

        with connect_to_copy(folder, threads_for(len(results))) as connection:

            async def directly() -> None:
                for result in results:
                    connection.execute(result.sql).fetchall()

            cases = timed(lambda: run_page(client, page)), timed(directly)
            ours, bare = await side_by_side(*cases, rounds=3 if quick else 15, warm_up=1)
    what = f"a page of {len(results)} over 6 million rows (connected in {connecting:.0f} s)"
    return [Result.at_most(what, ours, 1.2, bare, "its queries in DuckDB")]
