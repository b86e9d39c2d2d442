"""Where shared data is: it may move, and only the operator is told."""

import shutil

import pytest

from tallytree.errors import (
    FailedPrecondition,
    InvalidArgument,
    NotFound,
    TallytreeError,
    Unavailable,
)
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tests.sqlgen.service.calls import (
    add,
    build,
    orders,
    preview,
    query_page,
    refresh,
    rows_of,
    source_names,
)
from tests.support.hosting import hosted

TOTAL = "SELECT sum(total) FROM orders"


def sharing(home, *places, moves=()):
    moved = tuple(f"{old} -> {new}" for old, new in moves)
    return hosted(home, "sqlgen", data=tuple(map(str, places)), moved_data=moved)


def sales(path, amount):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"channel,total\nweb,{amount}\nshop,1\n")
    return path


async def test_pages_and_the_name_follow_each_move_even_to_another_kind(home, shop, tmp_path):
    async with sharing(home, shop) as server:
        ann = server.caller("ann").sqlgen
        page = await build(ann, orders(), TOTAL)
        before = rows_of(await query_page(ann, page))
    second = shop.rename(tmp_path / "second.db")
    async with sharing(home, second) as server:
        with pytest.raises(TallytreeError):
            await query_page(server.caller("ann").sqlgen, page)
        meanwhile = await build(server.caller("ann").sqlgen, orders(), TOTAL)
    shop.symlink_to(second)
    async with sharing(home, second, moves=[(shop, second)]) as server:
        for made in (page, meanwhile):
            assert rows_of(await query_page(server.caller("ann").sqlgen, made)) == before
    third = sales(tmp_path / "orders.csv", 41)
    async with sharing(home, third, moves=[(shop, second), (second, third)]) as server:
        ann = server.caller("ann").sqlgen
        assert rows_of(await query_page(ann, page)) == [(42,), (42,)]
        assert await source_names(ann) == ["shop"]
    second.replace(shop)
    async with sharing(home, shop, moves=[(shop, second), (second, shop)]) as server:
        assert rows_of(await query_page(server.caller("ann").sqlgen, meanwhile)) == before


async def test_what_is_left_at_the_old_place_is_never_taken_for_the_new(home, tmp_path):
    old, new = sales(tmp_path / "a/orders.csv", 1), sales(tmp_path / "b/orders.csv", 9)
    async with sharing(home) as server:
        olga = server.caller("olga", operator=True).sqlgen
        page = await build(olga, TOTAL, source=(await add(olga, old)).source_id)
    async with sharing(home, moves=[(old, new)]) as server:
        with pytest.raises(FailedPrecondition, match=f"has moved to {new}"):
            await query_page(server.caller("olga", operator=True).sqlgen, page)
    async with sharing(home, new, moves=[(old, new)]) as server:
        olga = server.caller("olga", operator=True).sqlgen
        assert rows_of(await query_page(olga, page)) == [(10,)]
        assert rows_of(await preview(olga, TOTAL, source="orders")) == [(10,)]
        with pytest.raises(FailedPrecondition, match="has moved"):
            await add(olga, old)
        await add(olga, old, name="archive")
        assert rows_of(await preview(olga, TOTAL, source="archive")) == [(2,)]
        assert await source_names(olga) == ["archive", "orders"]


@pytest.mark.parametrize(
    ("moves", "said"),
    [
        (["postgresql://ann:secret@127.0.0.1/shop"], "OLD -> NEW"),
        (["a.db -> "], "OLD -> NEW"),
        (["a.db -> shop.sqlite", "b.db -> shop.sqlite"], "Two moves end"),
        (["left.db -> shop.sqlite"], "left.tallytree.yaml was left behind"),
        (["shop.sqlite -> copy.sqlite"], "the same data"),
    ],
)
async def test_moves_that_make_no_sense_stop_the_start(home, shop, monkeypatch, moves, said):
    monkeypatch.chdir(shop.parent)
    shop.with_name("left.tallytree.yaml").write_text("version: 1")
    data = str(shop), str(shutil.copy(shop, "copy.sqlite"))
    with pytest.raises(InvalidArgument, match=said) as caught:
        async with hosted(home, "sqlgen", data=data, moved_data=tuple(moves)):
            pass
    assert "secret" not in caught.value.message


@pytest.mark.parametrize("kind", ["database", "file"])
@pytest.mark.parametrize("harm", ["gone", "emptied", "bad layer"])
async def test_only_the_operators_errors_say_where_it_is(home, shop, tmp_path, kind, harm):
    data = shop if kind == "database" else sales(tmp_path.resolve() / "orders.csv", 1)
    async with sharing(home, data) as server:
        ann = server.caller("ann").sqlgen
        page = await build(ann, TOTAL)
        if harm == "gone":
            data.unlink()
        elif harm == "emptied":
            data.write_bytes(b"")
        else:
            data.with_suffix(".tallytree.yaml").write_text("version: 1\ntables: [")
        calls = [preview(ann, TOTAL), query_page(ann, page), ann.GetCatalog(pb.GetCatalogRequest())]
        if harm != "bad layer":
            calls += [refresh(ann, ""), ann.GetSemanticLayer(pb.GetSemanticLayerRequest())]
        for call in calls:
            with pytest.raises(NotFound if harm == "gone" else TallytreeError) as caught:
                await call
            assert data.stem in caught.value.message
            assert str(data.parent) not in f"{caught.value.message}{caught.value.facts}"
        data.unlink(missing_ok=True)
        with pytest.raises(NotFound, match=str(data)):
            await preview(server.caller("olga", operator=True).sqlgen, TOTAL)


async def test_a_database_that_is_down_keeps_its_address_from_users(home, databases):
    url = databases.create("postgres", "CREATE TABLE orders (total INTEGER)").location
    async with sharing(home, url) as server:
        with databases.postgres_down(), pytest.raises(Unavailable, match="out of reach") as caught:
            await preview(server.caller("ann").sqlgen, TOTAL)
    assert "127.0.0.1" not in caught.value.message
