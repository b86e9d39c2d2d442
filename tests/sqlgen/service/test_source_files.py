import asyncio
import os
import shutil
from datetime import date

import pytest

from tallytree.errors import (
    FailedPrecondition,
    InvalidArgument,
    NotFound,
    PermissionDenied,
    Unavailable,
)
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tests.sqlgen.service.calls import add, preview, refresh, rows_of, source_names
from tests.support.errors import fails_with
from tests.support.hosting import hosted
from tests.support.stores import only_on_sqlite
from tests.support.waiting import eventually

SALES = "region,amount\nnorth,10\nsouth,20\n"
TOTAL = "SELECT sum(amount) FROM sales"
DAYS = "sold,amount\n01/02/2024,1\n03/04/2024,2\n"
FIRST_DAY = "SELECT min(sold) FROM sales"


@pytest.fixture
def sales(tmp_path):
    path = tmp_path.resolve() / "files/sales.csv"
    path.parent.mkdir()
    path.write_text(SALES)
    return path


def copies(home):
    return {path: path.stat().st_mtime_ns for path in home.glob("imports/**/*.duckdb")}


async def answer(stub, sql=TOTAL, source="sales"):
    return rows_of(await preview(stub, sql, source=source))[0][0]


async def remove(stub, source, **fields):
    await stub.RemoveSource(pb.RemoveSourceRequest(source=source, **fields))


async def test_an_import_reports_progress_and_what_it_left_out(operator, sales):
    sales.write_text(f"Sales report,\n{SALES}Total,30\n")
    request = pb.ImportSourceRequest(source=pb.AddSourceRequest(location=str(sales)))
    *steps, last = [update async for update in operator.ImportSource(request)]
    assert steps[-1].progress == pb.ImportProgress(file="sales.csv", fraction=1)
    assert (last.source.kind, last.source.location) == ("files", str(sales))
    assert last.source.notes
    assert (await operator.GetSource(pb.GetSourceRequest(source="sales"))).source == last.source
    assert await answer(operator) == 30


async def test_an_unchanged_file_is_imported_once_even_across_restarts(home, sales):
    async with hosted(home, "sqlgen") as server:
        ann = server.caller("ann", operator=True).sqlgen
        assert (
            len({s.source_id for s in await asyncio.gather(add(ann, sales), add(ann, sales))}) == 1
        )
    first = copies(home)
    async with hosted(home, "sqlgen") as server:
        ann = server.caller("ann", operator=True).sqlgen
        await add(ann, sales)
        assert (await answer(ann), copies(home)) == (30, first)
        await refresh(ann, "sales")
        assert copies(home).keys() == first.keys() != {}.keys()
        assert copies(home) != first


async def test_a_changed_file_is_never_answered_from_its_old_copy(operator, sales):
    await add(operator, sales)
    before = sales.stat()
    sales.write_text(SALES.replace("20", "50"))
    os.utime(sales, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert await answer(operator) == 60
    sales.write_text(DAYS)
    with fails_with(InvalidArgument, "AMBIGUOUS_FILE"):
        await answer(operator)
    sales.unlink()
    with fails_with(NotFound, "DATA_NOT_FOUND"):
        await answer(operator)


async def test_options_are_kept_until_a_refresh_with_others_succeeds(home, operator, sales):
    sales.write_text(DAYS)
    with fails_with(InvalidArgument, "AMBIGUOUS_FILE"):
        await add(operator, sales)
    assert (await source_names(operator), list(home.glob("imports/*/*"))) == (["shop"], [])
    await add(operator, sales, file_options=pb.FileOptions(date_order="dmy"))
    await add(operator, sales)
    await refresh(operator, "sales")
    with fails_with(InvalidArgument, "AMBIGUOUS_FILE"):
        await refresh(operator, "sales", file_options=pb.FileOptions())
    assert await answer(operator, FIRST_DAY) == date(2024, 2, 1)
    await refresh(operator, "sales", file_options=pb.FileOptions(date_order="mdy"))
    assert await answer(operator, FIRST_DAY) == date(2024, 1, 2)
    with fails_with(InvalidArgument, "INVALID_FILE_OPTIONS"):
        await refresh(operator, "shop", file_options=pb.FileOptions(date_order="mdy"))


async def test_cancelling_an_import_leaves_nothing_behind(home, operator, sales):
    sales.write_text(SALES + "north,10\n" * 3_000_000)
    request = pb.ImportSourceRequest(source=pb.AddSourceRequest(location=str(sales)))
    started = asyncio.Event()

    async def watch():
        async for _ in operator.ImportSource(request):
            started.set()

    call = asyncio.create_task(watch())
    await started.wait()
    call.cancel()
    await eventually(lambda: not any(home.glob("imports/*/*")))
    assert await source_names(operator) == ["shop"]


async def test_a_shared_folder_is_one_copy_with_joins_that_follows_its_files(home, sales):
    (sales.parent / "data.jsonl").write_text('{"sale_id": 1, "size": 2}\n')
    async with hosted(home, "sqlgen", data=(str(sales.parent),)) as server:
        ann, bob = server.caller("ann").sqlgen, server.caller("bob").sqlgen
        assert await answer(ann, "SELECT data.size FROM data", "") == 2
        (sales.parent / "regions.tsv").write_text("code\tname\nnorth\tNorth\nsouth\tSouth\n")
        catalog = await bob.GetCatalog(pb.GetCatalogRequest())
        assert [link.name for link in catalog.tables[2].relationships] == ["sales(region)->regions"]
        assert len(copies(home)) == 1
        with fails_with(PermissionDenied, "OPERATOR_REQUIRED"):
            await refresh(ann, "", file_options=pb.FileOptions(delimiter=";"))
        with fails_with(FailedPrecondition, "SOURCE_IS_SHARED"):
            await remove(ann, "files")


async def test_users_take_turns_to_refresh_shared_data_and_it_rests_between(
    home, sales, monkeypatch
):
    monkeypatch.setattr("tallytree_sqlgen.sources.refreshes._REST_PER_REFRESH", 10**6)
    async with hosted(home, "sqlgen", data=(str(sales),)) as server:
        ann, bob = server.caller("ann").sqlgen, server.caller("bob").sqlgen
        both = await asyncio.gather(refresh(ann, ""), refresh(bob, ""), return_exceptions=True)
        assert {type(outcome) for outcome in both} == {pb.Source, Unavailable}
        before = copies(home)
        with fails_with(Unavailable, "DATA_BUSY", r"Try again in \d+ s"):
            await refresh(bob, "")
        assert (await answer(bob), copies(home)) == (30, before)
        await refresh(server.caller("cy", operator=True).sqlgen, "")
        assert copies(home) != before


async def test_removing_deletes_ones_own_copy_and_nothing_else(home, sales):
    async with hosted(home, "sqlgen", allowed_data=(str(sales.parent),)) as server:
        ann, bob = server.caller("ann").sqlgen, server.caller("bob").sqlgen
        await add(ann, sales), await add(bob, sales)
        for copy in copies(home):
            with fails_with(PermissionDenied, "LOCATION_NOT_ALLOWED"):
                await add(server.caller(operator=True).sqlgen, copy)
        await remove(ann, "sales", request_id="r1")
        await remove(ann, "sales", request_id="r1")
        with fails_with(NotFound, "SOURCE_NOT_FOUND"):
            await remove(ann, "sales")
        with fails_with(InvalidArgument, "INVALID_SOURCE_NAME"):
            await remove(bob, "")
        assert (await answer(bob), len(copies(home)), sales.read_text()) == (30, 1, SALES)


async def test_a_link_in_an_allowed_folder_opens_nothing_else(home, sales, tmp_path):
    (tmp_path / "private.csv").write_text(SALES)
    (sales.parent / "link.csv").symlink_to(tmp_path / "private.csv")
    async with hosted(home, "sqlgen", allowed_data=(str(sales.parent),)) as server:
        ann = server.caller("ann").sqlgen
        await add(ann, sales.parent), await add(ann, sales)
        catalog = await ann.GetCatalog(pb.GetCatalogRequest(source="files"))
        assert [table.name for table in catalog.tables] == ["sales"]
        (sales.parent / "sales.tallytree.yaml").symlink_to(tmp_path / "private.csv")
        with fails_with(PermissionDenied, "LOCATION_NOT_ALLOWED"):
            await ann.GetSemanticLayer(pb.GetSemanticLayerRequest(source="sales"))


async def test_a_database_is_told_by_its_content(databases, operator, shop, tmp_path):
    script = "CREATE TABLE sales AS SELECT 7 AS amount"
    path = shutil.copy(databases.create("duckdb", script).location, tmp_path / "it's.csv")
    source = await add(operator, path, name="sales")
    assert (source.kind, await answer(operator)) == ("duckdb", 7)
    assert await add(operator, f"duckdb://{path}") == source

    shutil.move(databases.create("sqlite", script.replace("7", "8")).location, path)
    with fails_with(InvalidArgument, "NOT_A_DATABASE", "Refresh"):
        await answer(operator)
    assert ((await refresh(operator, "sales")).kind, await answer(operator)) == ("sqlite", 8)
    assert (await add(operator, f"sqlite:///{shop}")).is_default


@pytest.mark.parametrize("others", [(), ("theirs.txt",)])
@only_on_sqlite
async def test_stored_passwords_and_copies_are_for_the_homes_owner_alone(home, tmp_path, others):
    home.mkdir()
    home.chmod(0o755)
    for name in others:
        (home / name).touch()
    (tmp_path / "visits.csv").write_text("city,visits\nOslo,3\n")

    async with hosted(home, "sqlgen") as server:
        await add(server.caller(operator=True).sqlgen, tmp_path / "visits.csv")
        copy = next(home.rglob("*.duckdb")).parent
        private = [home / "sqlgen.sqlite", home / "sqlgen.sqlite-wal", copy]
        assert [path.stat().st_mode & 0o077 for path in private] == [0, 0, 0]
    assert home.stat().st_mode & 0o777 == (0o755 if others else 0o700)
