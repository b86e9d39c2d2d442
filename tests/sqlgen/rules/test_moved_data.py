"""Shared data that moves must keep its rules, whether or not the move is declared."""

from contextlib import asynccontextmanager

import pytest

from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tests.sqlgen.rules.company import LAYER, set_layer, user
from tests.sqlgen.service.calls import add, preview, rows_of
from tests.support.hosting import hosted
from tests.support.shop import make_database

NORTH, SOUTH, EVERYTHING = 70, 1600, 15670


@pytest.fixture
async def serving(tmp_path, company):
    """Serves a home in which the company has been given its rules."""

    @asynccontextmanager
    async def serve(*files, moves=()):
        settings = {"data": tuple(map(str, files)), "moved_data": moves}
        async with hosted(tmp_path / "home", "sqlgen", **settings) as server:
            yield server

    async with serve(company) as server:
        await set_layer(server, LAYER)
    return serve


async def total(server):
    ann = user(server, "ann", region="north")
    return rows_of(await preview(ann, "SELECT sum(amount) FROM sales"))[0][0]


def moved(file, name):
    return file.rename(file.with_name(f"{name}.sqlite"))


async def test_the_newest_rules_follow_each_move(serving, company):
    second = moved(company, "second")
    async with serving(second) as server:
        assert await total(server) == NORTH
        await set_layer(server, LAYER.replace("attribute('region')", "'south'"))
    async with serving(moved(second, "third")) as server:
        assert await total(server) == SOUTH


async def test_a_move_that_is_declared_late_keeps_the_newest_rules(serving, company):
    second = moved(company, "second")
    async with serving(second) as server:
        await set_layer(server, LAYER.replace("attribute('region')", "'south'"))
    moves = (f"{company} -> {second}",)
    async with serving(second, moves=moves) as server:
        assert await total(server) == SOUTH
        await set_layer(server, LAYER)
    async with serving(second, moves=moves) as server:
        assert await total(server) == NORTH


async def test_the_operators_own_source_at_the_new_place_lifts_no_rule(serving, company):
    second = moved(company, "second")
    async with serving() as server:
        olga = server.caller("olga", operator=True).sqlgen
        own = await add(olga, second)
        await olga.SetSemanticLayer(pb.SetSemanticLayerRequest(source=own.name, yaml="version: 1"))
    async with serving(second, moves=(f"{company} -> {second}",)) as server:
        assert await total(server) == NORTH
        south = LAYER.replace("attribute('region')", "'south'")
        request = pb.SetSemanticLayerRequest(source=own.source_id, yaml=south)
        await server.caller("olga", operator=True).sqlgen.SetSemanticLayer(request)
        assert await total(server) == SOUTH


async def test_rules_that_the_operator_removed_stay_removed(serving, company):
    second = moved(company, "second")
    async with serving(second) as server:
        await set_layer(server, "")
    async with serving(second) as server:
        assert await total(server) == EVERYTHING


async def test_data_with_other_tables_takes_no_rules(serving, tmp_path):
    async with serving(make_database(tmp_path / "shop.sqlite")) as server:
        part = await preview(user(server, "ann"), "SELECT count(*) FROM orders")
    assert rows_of(part)[0][0] > 0


async def test_rules_of_data_that_is_still_shared_stay_its_own(serving, company):
    twin = company.with_name("twin.sqlite")
    twin.write_bytes(company.read_bytes())
    async with serving(twin, company) as server:
        assert await total(server) == EVERYTHING
