"""A saved page is given another date range, on the data of `tallytree demo`.

No range is sent twice. Only the time in which SQLite runs a statement is taken off: opening the
file, the guard and the audit log all count.
"""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count
from pathlib import Path

from benchmarks.speed.excluding import clocking
from benchmarks.speed.hosting import empty_rpc, hosted
from benchmarks.speed.pages import build_page, run_page
from benchmarks.speed.results import Result
from benchmarks.speed.sampling import Case, side_by_side, timed
from tallytree import AsyncClient
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_cli.sample_data.generate import write_sample_data
from tallytree_sqlgen.engines.sqlite.running import SqliteRun

REQUESTS = ("revenue by category this year", "sales overview for this year")


def ranges() -> Iterator[tuple[date, date]]:
    for number in count():
        last = date.today() - timedelta(days=1 + number % 50)
        yield last - timedelta(days=20 + number // 50), last


def changing(client: AsyncClient, page: pb.Page, unused: Iterator[tuple[date, date]]) -> Case:
    async def change() -> None:
        responses = await run_page(client, page, next(unused))
        assert all(r.sql_mode == pb.SQL_MODE_REBUILD and r.result.rows for r in responses)

    return timed(change)


async def measure(folder: Path, quick: bool) -> list[Result]:
    data, unused, results = folder / "demo.sqlite", ranges(), []
    write_sample_data(data, date.today())
    async with hosted(folder, "sqlgen", data=[str(data)]) as client, empty_rpc() as empty:
        for words in REQUESTS:
            page = await build_page(client, words)
            with clocking((SqliteRun, "_read")) as watch:
                change = watch.less(changing(client, page, unused))
                cost, bare = await side_by_side(change, empty, rounds=30 if quick else 150)
            queries = len(page.artifacts)
            what = f"a filter change, less its SQL time: {words!r}, queries: {queries}"
            results.append(Result.at_most(what, cost, 10, bare, "an empty RPC"))
    return results
