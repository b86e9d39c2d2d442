import asyncio
import os

import pytest

from tallytree.errors import (
    AlreadyExists,
    FailedPrecondition,
    InvalidArgument,
    NotFound,
    PermissionDenied,
)
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tests.sqlgen.service.calls import add, preview, rows_of, source_names
from tests.support.errors import fails_with
from tests.support.hosting import hosted
from tests.support.shop import make_database
from tests.support.stores import only_on_sqlite

COUNT = "SELECT count(*) FROM orders"


def shop_at(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    return make_database(path)


async def get(stub, source=""):
    return (await stub.GetSource(pb.GetSourceRequest(source=source))).source


async def test_the_first_configured_file_is_everyones_default(home, tmp_path, monkeypatch):
    shop_at(tmp_path / "a/shop.sqlite"), shop_at(tmp_path / "b/shop.db")
    monkeypatch.chdir(tmp_path)
    async with hosted(home, "sqlgen", data=("b/shop.db", "a/shop.sqlite", "./b/shop.db")) as server:
        ann = server.caller("ann").sqlgen
        default = await get(ann)
        operator = server.caller("olga", operator=True).sqlgen
        assert (await get(operator)).location == str(tmp_path.resolve() / "b/shop.db")
        listed = (await ann.ListSources(pb.ListSourcesRequest())).sources
        assert [source.location for source in listed] == ["shared:shop.db", "shared:shop.sqlite"]
        assert default == listed[0]
        assert (default.shared, default.is_default, default.kind) == (True, True, "sqlite")
        assert await source_names(ann) == ["shop", "shop-2"]
        assert not (await get(ann, "shop-2")).is_default
        assert await get(server.caller("bob").sqlgen, default.source_id) == default


async def test_a_bad_configured_file_stops_the_start(home, tmp_path):
    with fails_with(NotFound, "DATA_NOT_FOUND", "absent.sqlite"):
        async with hosted(home, "sqlgen", data=(str(tmp_path / "absent.sqlite"),)):
            pass


async def test_sharing_ends_with_the_setting_even_under_another_name(home, shop):
    async with hosted(home, "sqlgen", data=(str(shop),)) as server:
        ann = server.caller("ann").sqlgen
        assert await add(ann, shop) == await get(ann)
        await add(ann, shop, name="kept")
    async with hosted(home, "sqlgen") as server:
        ann = server.caller("ann").sqlgen
        with fails_with(FailedPrecondition, "NO_SOURCE"):
            await get(ann)
        with fails_with(NotFound, "SOURCE_NOT_FOUND"):
            await get(ann, "shop")
        with fails_with(PermissionDenied, "LOCATION_NOT_ALLOWED"):
            await preview(ann, COUNT, source="kept")
        await add(server.caller("ann", operator=True).sqlgen, shop)
        assert rows_of(await preview(ann, COUNT, source="kept")) == [(8,)]


async def test_a_source_is_its_owners_alone_and_survives_a_restart(home, shop):
    async with hosted(home, "sqlgen") as server:
        source = await add(server.caller("ann", operator=True).sqlgen, shop)
    async with hosted(home, "sqlgen") as server:
        ann, other = server.caller("ann").sqlgen, server.caller("ann2").sqlgen
        assert await get(ann, "shop") == await add(ann, shop) == source
        assert await source_names(other) == []
        for named in (source.source_id, source.name):
            with fails_with(NotFound, "SOURCE_NOT_FOUND"):
                await preview(other, COUNT, source=named)
        with fails_with(PermissionDenied, "LOCATION_NOT_ALLOWED"):
            await add(other, shop)


async def test_a_user_may_add_only_what_is_allowed(home, tmp_path, shop):
    inside = shop_at(tmp_path / "open/inside.sqlite")
    (tmp_path / "open/link.sqlite").symlink_to(shop)
    refused = ("open/link.sqlite", "open/../shop.sqlite", "absent.sqlite", "open2/beside.sqlite")
    shop_at(tmp_path / refused[-1])
    async with hosted(home, "sqlgen", allowed_data=(str(inside.parent),)) as server:
        ann = server.caller("ann").sqlgen
        for location in refused:
            with fails_with(PermissionDenied, "LOCATION_NOT_ALLOWED"):
                await add(ann, tmp_path / location)
        await add(ann, inside)
        assert rows_of(await preview(ann, COUNT, source="inside")) == [(8,)]
        inside.unlink()
        inside.symlink_to(shop)
        with fails_with(PermissionDenied, "LOCATION_NOT_ALLOWED"):
            await preview(ann, COUNT, source="inside")


@only_on_sqlite
async def test_no_one_may_add_tallytrees_own_stores(home, tmp_path):
    async with hosted(home, "sqlgen", allowed_data=(str(tmp_path),)) as server:
        (tmp_path / "soft").symlink_to(home / "sqlgen.sqlite")
        (tmp_path / "hard").hardlink_to(home / "sqlgen.sqlite")
        demo = shop_at(home / "demo/memory.sqlite")
        for stub in (server.caller().sqlgen, server.caller(operator=True).sqlgen):
            for store in (home / "sqlgen.sqlite", tmp_path / "soft", tmp_path / "hard"):
                with fails_with(PermissionDenied, "LOCATION_NOT_ALLOWED"):
                    await add(stub, store)
            assert (await add(stub, demo)).name == "memory"


async def test_a_bad_location_is_explained_and_nothing_is_stored(operator, tmp_path, shop):
    (tmp_path / "empty").touch()
    (tmp_path / "notes.pdf").write_text("%PDF-1.7 and so on")
    (tmp_path / "cut").write_bytes(shop.read_bytes()[:6000])
    (tmp_path / "damaged").write_bytes(shop.read_bytes()[:8192].ljust(shop.stat().st_size, b"?"))
    make_database(tmp_path / "bare", "PRAGMA user_version = 1")
    os.mkfifo(tmp_path / "pipe")
    for location, saying in {
        tmp_path: "folder",
        tmp_path / "empty": "empty",
        tmp_path / "notes.pdf": "not a SQLite or DuckDB database",
        tmp_path / "cut": "damaged",
        tmp_path / "damaged": "damaged",
        tmp_path / "bare": "no tables",
        tmp_path / "pipe": "not an ordinary file",
        "oracle://ann:secret@db.invalid/shop": "^(?!.*secret).*postgresql://",
    }.items():
        with fails_with(InvalidArgument, "NOT_A_DATABASE", saying):
            await add(operator, location)
    for location in ("", "shop.sqlite", "/a\0b"):
        with fails_with(InvalidArgument, "INVALID_LOCATION"):
            await add(operator, location)
    with fails_with(NotFound, "DATA_NOT_FOUND"):
        await add(operator, tmp_path / "absent")
    assert not (tmp_path / "absent").exists()
    assert await source_names(operator) == ["shop"]


async def test_any_characters_may_be_in_a_path(operator, tmp_path):
    source = await add(operator, shop_at(tmp_path / "my data #1/销售?mode=rw 100%.sqlite"))
    assert source.name == "销售?mode=rw 100%"
    assert rows_of(await preview(operator, COUNT, source=source.name)) == [(8,)]


async def test_names_stay_apart_and_an_own_name_hides_a_shared_one(operator, tmp_path):
    first, second = shop_at(tmp_path / "a/shop.sqlite"), shop_at(tmp_path / "b/shop.sqlite")
    added = await asyncio.gather(*(add(operator, path) for path in (first, second, first)))
    assert added[0] == added[2]
    assert await source_names(operator) == ["shop", "shop-2", "shop-3"]
    with fails_with(AlreadyExists, "SOURCE_NAME_TAKEN"):
        await add(operator, second, name=added[0].name)
    for name in (" a", "a/b", "a\n", "x" * 129, "0" * 32):
        with fails_with(InvalidArgument, "INVALID_SOURCE_NAME"):
            await add(operator, first, name=name)
    own = await add(operator, first, name="shop")
    assert await get(operator, "shop") == own
    assert await source_names(operator) == ["shop", "shop-2", "shop-3"]

    start = await operator.ListSources(pb.ListSourcesRequest(page_size=2))
    rest = await operator.ListSources(pb.ListSourcesRequest(page_token=start.next_page_token))
    assert ([source.name for source in rest.sources], rest.next_page_token) == (["shop-3"], "")


async def test_a_repeated_request_returns_its_first_result(operator, tmp_path):
    path = shop_at(tmp_path / "own.sqlite")
    first = await add(operator, path, request_id="r1")
    path.unlink()
    assert await add(operator, path, request_id="r1") == first
    with fails_with(AlreadyExists, "REQUEST_ID_REUSED"):
        await add(operator, path, name="other", request_id="r1")


async def test_the_catalog_describes_each_table(ann):
    catalog = await ann.GetCatalog(pb.GetCatalogRequest(query="Prices"))
    lines, products = catalog.tables
    assert (catalog.dialect, lines.name, lines.row_count) == ("sqlite", "order_lines", 13)
    assert lines.primary_key == ["id"]
    assert lines.relationships[0] == pb.Relationship(
        name="order_lines(order_id)->orders",
        columns=["order_id"],
        target_table="orders",
        target_columns=["id"],
    )
    assert lines.metrics == [pb.Metric(name="revenue", definition="sum of unit_price × quantity")]
    assert products.columns[2] == pb.CatalogColumn(
        name="category",
        type="VALUE_TYPE_TEXT",
        role=pb.COLUMN_ROLE_CATEGORY,
        sample_values=["book", "toy", "home", "gift"],
    )


async def test_the_catalog_pages_and_follows_the_schema(ann, shop):
    start = await ann.GetCatalog(pb.GetCatalogRequest(page_size=7))
    make_database(shop, "CREATE TABLE 销售明细 (x)")
    rest = await ann.GetCatalog(pb.GetCatalogRequest(page_token=start.next_page_token))
    assert [table.name for table in rest.tables] == ["tags", "销售明细"]
    assert rest.fingerprint != start.fingerprint
    assert len((await ann.GetCatalog(pb.GetCatalogRequest(query="销售"))).tables) == 1


@pytest.mark.parametrize("method", ["ListSources", "GetCatalog", "ListPages"])
async def test_a_list_refuses_a_made_up_token(ann, method):
    with fails_with(InvalidArgument, "INVALID_PAGE_TOKEN"):
        await getattr(ann, method)(getattr(pb, f"{method}Request")(page_token="made up"))
