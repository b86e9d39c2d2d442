from tallytree.errors import FailedPrecondition, InvalidArgument, PermissionDenied
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tests.sqlgen.service.calls import add
from tests.support.errors import fails_with
from tests.support.hosting import hosted
from tests.support.shop import make_database

ALL = ["id", "name", "category", "price"]


def hiding(column):
    return f"version: 1\ntables:\n  products:\n    columns:\n      {column}: {{hidden: true}}\n"


async def set_layer(stub, text, source="", **fields):
    await stub.SetSemanticLayer(pb.SetSemanticLayerRequest(source=source, yaml=text, **fields))


async def layer(stub, source=""):
    found = await stub.GetSemanticLayer(pb.GetSemanticLayerRequest(source=source))
    return found.yaml, found.is_draft


async def columns(stub, source=""):
    tables = (await stub.GetCatalog(pb.GetCatalogRequest(source=source))).tables
    return [c.name for table in tables if table.name == "products" for c in table.columns]


async def test_a_draft_can_be_stored_as_it_is(operator):
    draft, is_draft = await layer(operator)
    assert is_draft
    await set_layer(operator, draft)
    assert (await layer(operator), await columns(operator)) == ((draft, False), ALL)


async def test_a_shared_layer_is_the_operators_and_binds_everyone_under_any_name(home, shop):
    async with hosted(home, "sqlgen", data=(str(shop),)) as server:
        await set_layer(server.caller("olga", operator=True).sqlgen, hiding("price"))
    async with hosted(home, "sqlgen", data=(str(shop),)) as server:
        ann = server.caller("ann").sqlgen
        await add(ann, shop, name="mine")
        for source in ("shop", "mine"):
            with fails_with(PermissionDenied, "OPERATOR_REQUIRED"):
                await set_layer(ann, "", source)
            assert await columns(ann, source) == ALL[:3]
        await ann.RemoveSource(pb.RemoveSourceRequest(source="mine"))
        assert await columns(ann) == ALL[:3]


async def test_an_own_layer_is_its_owners_alone_and_goes_with_its_source(home, shop):
    async with hosted(home, "sqlgen", allowed_data=(str(shop),)) as server:
        ann, bob = server.caller("ann").sqlgen, server.caller("bob").sqlgen
        await add(ann, shop), await add(bob, shop)
        await set_layer(ann, hiding("price"), "shop")
        assert (await columns(ann, "shop"), await columns(bob, "shop")) == (ALL[:3], ALL)
        await ann.RemoveSource(pb.RemoveSourceRequest(source="shop"))
        await add(ann, shop)
        assert await columns(ann, "shop") == ALL


async def test_a_mistake_or_a_repeated_request_changes_nothing(operator):
    await set_layer(operator, hiding("category"), request_id="r1")
    await set_layer(operator, hiding("price"))
    await set_layer(operator, hiding("category"), request_id="r1")
    with fails_with(InvalidArgument, "INVALID_SEMANTIC_LAYER", "prize"):
        await set_layer(operator, hiding("prize"))
    assert await layer(operator) == (hiding("price"), False)


async def test_a_file_beside_the_data_serves_while_none_is_stored(operator, shop):
    beside = shop.with_name("shop.tallytree.yaml")
    beside.write_text(hiding("price"))
    assert (await columns(operator), await layer(operator)) == (ALL[:3], (hiding("price"), False))
    await set_layer(operator, hiding("category"))
    assert await columns(operator) == ["id", "name", "price"]
    await set_layer(operator, "")
    assert await columns(operator) == ALL[:3]
    for content in (hiding("prize").encode(), b"\xff"):
        beside.write_bytes(content)
        with fails_with(FailedPrecondition, "SEMANTIC_LAYER_UNUSABLE", "shop.tallytree.yaml"):
            await columns(operator)


async def test_a_layer_that_no_longer_fits_can_be_fetched_and_mended(operator, shop):
    await set_layer(operator, hiding("price"))
    make_database(shop, "ALTER TABLE products RENAME price TO cost")
    with fails_with(FailedPrecondition, "SEMANTIC_LAYER_UNUSABLE", "price"):
        await columns(operator)
    await set_layer(operator, (await layer(operator))[0].replace("price", "cost"))
    assert await columns(operator) == ALL[:3]


async def test_what_the_operator_has_set_up_is_shared_with_the_data(home, tmp_path):
    file = tmp_path / "products.csv"
    file.write_text("name,added,price\nKite,01/02/2024,10\n")
    async with hosted(home, "sqlgen") as server:
        operator = server.caller("olga", operator=True).sqlgen
        await add(operator, file, file_options=pb.FileOptions(date_order="dmy"))
        await set_layer(operator, hiding("price"), "products")
    async with hosted(home, "sqlgen", data=(str(file),)) as server:
        ann = server.caller("ann").sqlgen
        assert await columns(ann) == ["name", "added"]
        await set_layer(server.caller("olga", operator=True).sqlgen, hiding("added"), "products")
        assert await columns(ann) == ["name", "price"]
