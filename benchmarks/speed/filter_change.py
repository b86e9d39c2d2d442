"""A saved page is given other dates or other countries, on the data of `tallytree demo`.

No value is sent twice. Only the time in which SQLite runs a statement is taken off: opening the
file, the guard and the audit log all count.
"""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count, permutations
from pathlib import Path

from benchmarks.speed.excluding import clocking
from benchmarks.speed.hosting import empty_rpc, hosted
from benchmarks.speed.pages import build_page, date_range, run_page
from benchmarks.speed.results import Result
from benchmarks.speed.sampling import Case, side_by_side, timed
from tallytree import AsyncClient
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_cli.sample_data.generate import write_sample_data
from tallytree_sqlgen.engines.sqlite.running import SqliteRun

# A closed year, so that the rows are as many on any day.
REQUESTS = ("revenue by country last year", "sales overview for last year")

Values = Iterator[dict[str, pb.FilterValue]]


def ranges() -> Values:
    for number in count():
        last = date.today() - timedelta(days=1 + number % 50)
        yield date_range(last - timedelta(days=20 + number // 50), last)


async def selections(client: AsyncClient, page: pb.Page) -> Values:
    request = pb.ListFilterOptionsRequest(page_id=page.page_id, filter_id="country")
    countries = (await client.sqlgen.ListFilterOptions(request)).values
    chosen = (pb.FilterValue(select={"values": three}) for three in permutations(countries, 3))
    return ({"country": value} for value in chosen)


def changing(client: AsyncClient, page: pb.Page, unused: Values) -> Case:
    async def change() -> None:
        responses = await run_page(client, page, next(unused))
        assert all(r.sql_mode == pb.SQL_MODE_REBUILD and r.result.rows for r in responses)

    return timed(change)


async def measure(folder: Path, quick: bool) -> list[Result]:
    data, results = folder / "demo.sqlite", []
    write_sample_data(data, date.today())
    async with hosted(folder, "sqlgen", data=[str(data)]) as client, empty_rpc() as empty:
        for words in REQUESTS:
            page = await build_page(client, words)
            kinds = {"new dates": ranges(), "a new selection": await selections(client, page)}
            for kind, unused in kinds.items():
                with clocking((SqliteRun, "_read")) as watch:
                    change = watch.less(changing(client, page, unused))
                    cost, bare = await side_by_side(change, empty, rounds=30 if quick else 150)
                what = f"{kind}, less the SQL time: {words!r}, queries: {len(page.artifacts)}"
                results.append(Result.at_most(what, cost, 10, bare, "an empty RPC"))
    return results
