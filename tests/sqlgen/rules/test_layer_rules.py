"""What rules can say, and that nothing gets round them."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tallytree.errors import FailedPrecondition, InvalidArgument, PermissionDenied
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tests.sqlgen.rules.company import LAYER, assert_keeps_secrets, set_layer, user
from tests.sqlgen.service.calls import add, build, dates, preview, query_page, rows_of
from tests.support.errors import fails_with
from tests.support.hosting import hosted
from tests.support.scripted_model import ScriptedModel
from tests.support.shop import make_database

TOTAL = "SELECT sum(amount) FROM sales"
UNITS = "SELECT sum(quantity) FROM items"


def tables(text):
    return f"version: 1\ntables: {{{text}}}"


async def number(stub, sql, **fields):
    return rows_of(await preview(stub, sql, **fields))[0][0]


async def test_the_forms_of_a_rule(server):
    bob = user(server, "bob", "clerk", limit="25", team="a", region="north")
    cases = [
        ("sales: {rows: [{where: seller = user()}]}", TOTAL, 60),
        ("sales: {rows: [{where: amount <= attribute('limit')}]}", TOTAL, 30),
        ("sales: {rows: [{where: region != attribute('region')}]}", TOTAL, 10600),
        ("sales: {rows: [{where: not region = attribute('absent')}]}", TOTAL, None),
        (
            "sales: {rows: [{where: sold_on < '2024-01-06'}, {users: bob, where: id = 2}]}",
            TOTAL,
            730,
        ),
        ("sales: {rows: [{roles: clerk, attributes: {team: b}, where: true}]}", TOTAL, None),
        ("sales: {rows: [{roles: clerk, attributes: {team: [a, b]}, where: true}]}", TOTAL, 15670),
        ("sales: {rows: []}", UNITS, None),
        ("sales: {rows: []}, items: {inherit_rows: false}", UNITS, 186),
        ("sales: {rows: [{where: id = 2}]}, items: {rows: [{where: quantity > 2}]}", UNITS, 3),
        ("items: {rows: [{where: sales.seller = user()}]}, sales: {hidden: true}", UNITS, 5),
        ("sales: {rows: [{where: margin < 3}], columns: {margin: {hidden: true}}}", TOTAL, 30),
        (
            "sales: {rows: []}, large_sales: {rows: [{where: city = 'Oslo'}]}",
            "SELECT sum(amount) FROM large_sales",
            20,
        ),
    ]
    for layer, sql, expected in cases:
        await set_layer(server, tables(layer))
        assert await number(bob, sql) == expected, layer

    await set_layer(server, tables("sales: {rows: [{where: amount <= attribute('team')}]}"))
    with fails_with(PermissionDenied, "RULE_NOT_APPLICABLE", "'team' to be a number"):
        await preview(bob, TOTAL)


async def test_the_manuals_example(tmp_path):
    manual = (Path(__file__).parents[3] / "docs" / "rules.md").read_text()
    shop = make_database(tmp_path / "shop.sqlite")
    async with hosted(tmp_path / "home", "sqlgen", data=(str(shop),)) as server:
        await set_layer(server, manual.split("```")[1].removeprefix("yaml"))
        bob = user(server, "bob", region="North")
        assert await number(bob, "SELECT sum(quantity * unit_price) FROM order_lines") == 235
        for sql in ("SELECT city FROM customers", "SELECT amount FROM payments"):
            with fails_with(InvalidArgument, "SQL_REFUSED"):
                await preview(bob, sql)


async def test_tables_that_refer_to_each_other(tmp_path):
    script = """
        CREATE TABLE teams (id INTEGER PRIMARY KEY, name TEXT, lead_id INT REFERENCES staff);
        CREATE TABLE staff (
            id INTEGER PRIMARY KEY, team_id INT REFERENCES teams, boss_id INT REFERENCES staff
        );
        INSERT INTO teams VALUES (1, 'red', 1), (2, 'blue', 3);
        INSERT INTO staff VALUES (1, 1, 3), (2, 1, 1), (3, 2, NULL)"""
    data = make_database(tmp_path / "staff.sqlite", script)
    async with hosted(tmp_path / "home", "sqlgen", data=(str(data),)) as server:
        await set_layer(server, tables("teams: {rows: [{where: name = 'red'}]}"))
        assert await number(user(server, "bob"), "SELECT sum(id) FROM staff") == 3


async def test_a_rule_that_could_be_misread_is_a_mistake(server):
    for layer in (
        "sales: {rows: [{roles: finance}]}",
        "sales: {rows: [{roles: [], where: true}]}",
        "sales: {rows: [{roles: , where: true}]}",
        "sales: {rows: [{role: finance, where: true}]}",
        "sales: {rows: [{where: area = attribute('region')}]}",
        "sales: {rows: [{where: region = lower('a')}]}",
        "sales: {rows: [{where: region < user()}]}",
        "sales: {visible_to: {}}",
        "sales: {columns: {id: {visible_to: {roles: a}}}}",
        "sales: {metrics: {own: {expression: count(*), filter: seller = user()}}}",
    ):
        with fails_with(InvalidArgument, "INVALID_SEMANTIC_LAYER"):
            await set_layer(server, tables(layer))


async def test_words_link_only_to_what_the_user_sees(server, ann, sam):
    assert (await sam.Plan(pb.PlanRequest(text="total amount in Palermo"))).HasField("proposal")
    for text in ("total amount in Palermo", "total amount in Palerm", "total profit"):
        response = await ann.Plan(pb.PlanRequest(text=text))
        assert response.HasField("refusal")
        assert "Palermo" in text or "Palermo" not in str(response)
    for language in ("en", "ru-RU", "zh"):
        suggested = await ann.SuggestQuestions(pb.SuggestQuestionsRequest(language=language))
        assert_keeps_secrets(suggested)
        plan = await ann.Plan(pb.PlanRequest(text=suggested.questions[0]))
        note = {"en": "Restricted:", "ru": "Доступ ограничен:", "zh": "受限"}[language[:2]]
        assert plan.proposal.components[0].reading.count(note) == 1
    nobody = await user(server, "bob").Plan(pb.PlanRequest(text="number of sales"))
    assert "no access rule lets you see" in nobody.proposal.components[0].reading


async def test_a_model_is_told_only_what_the_user_sees(tmp_path, company):
    march = f"{TOTAL} WHERE sold_on >= '2024-02-01'"
    with ScriptedModel({"kind": "page", "components": [{"sql": TOTAL}]}, {"sql": march}) as model:
        settings = {"planner": "model", "data": (str(company),), **model.settings}
        async with hosted(tmp_path / "home", "sqlgen", **settings) as server:
            await set_layer(server, LAYER)
            ann = user(server, "ann", region="north")
            planned = await ann.Plan(pb.PlanRequest(text="takings of sales by city and region"))
            page = await build(ann, proposal=planned.proposal)
            parts = await query_page(ann, page, values=dates("2024-02-01"))
    assert rows_of(parts) == [(60,)]
    assert "Restricted" in parts[0].reading
    assert "Oslo" in model.requests[0].text
    assert "sales (3 rows)" in model.requests[0].text
    assert "2024-01-05..2024-03-05" in model.requests[0].text
    for secret in ("Palermo", "south", "2019", "salaries"):
        assert all(secret not in request.text for request in model.requests)


async def test_a_layer_that_no_longer_fits_stops_the_source_and_tells_nothing(server, ann, company):
    with fails_with(PermissionDenied, "OPERATOR_REQUIRED"):
        await ann.GetSemanticLayer(pb.GetSemanticLayerRequest())
    assert await number(ann, TOTAL) == 70
    with closing(sqlite3.connect(company)) as database:
        database.execute("ALTER TABLE sales RENAME margin TO margins")
    with fails_with(FailedPrecondition, "SEMANTIC_LAYER_UNUSABLE") as failure:
        await preview(ann, TOTAL)
    assert_keeps_secrets(failure.value.message)
    with fails_with(FailedPrecondition, "SEMANTIC_LAYER_UNUSABLE", "margins"):
        await preview(user(server, "olga", "operator"), TOTAL)


async def test_the_same_data_under_another_name_is_refused(server, ann, company):
    await set_layer(server, "")
    await add(ann, company, name="early")
    await set_layer(server, LAYER)
    with fails_with(PermissionDenied, "LOCATION_NOT_ALLOWED", "under access rules"):
        await preview(ann, TOTAL, source="early")
    with fails_with(PermissionDenied, "LOCATION_NOT_ALLOWED"):
        await ann.GetSemanticLayer(pb.GetSemanticLayerRequest(source="early"))
    os.link(company, company.with_name("twin.sqlite"))
    for stub in (ann, user(server, "ann", tenant="other")):
        for path in (company, company.with_name("twin.sqlite")):
            with fails_with(PermissionDenied, "LOCATION_NOT_ALLOWED"):
                await add(stub, path, name="mine")


@pytest.mark.parametrize("kind", ["folder", "postgres"])
async def test_nor_is_it_reached_by_another_location(tmp_path, databases, kind):
    if kind == "folder":
        other = tmp_path / "data"
        other.mkdir()
        shared = other / "sales.csv"
        shared.write_text("region,amount\nnorth,1\nsouth,700\nsouth,2\nTotal,703\n")
    else:
        script = "CREATE TABLE sales AS SELECT 'north' AS region, 1 AS amount"
        shared = databases.create(kind, script).location
        other = f"{shared}?schema=public"
    settings = {"data": (str(shared),), "allowed_data": (str(other),)}
    async with hosted(tmp_path / "home", "sqlgen", **settings) as server:
        await set_layer(server, tables("sales: {rows: [{where: region = 'north'}]}"))
        ann, olga = user(server, "ann"), user(server, "olga", "operator")
        with fails_with(PermissionDenied, "LOCATION_NOT_ALLOWED", "under access rules"):
            await add(ann, other)
        assert await number(ann, TOTAL) == 1
        assert (await ann.GetSource(pb.GetSourceRequest())).source.notes == []
        assert kind != "folder" or (await olga.GetSource(pb.GetSourceRequest())).source.notes


async def test_a_rule_that_is_set_while_the_data_is_not_shared_holds_when_it_is(tmp_path, company):
    async with hosted(tmp_path / "home", "sqlgen", data=(str(company),)) as server:
        await set_layer(server, tables("sales: {description: Takings}"))
    async with hosted(tmp_path / "home", "sqlgen") as server:
        await add(user(server, "olga", "operator"), company)
        await set_layer(server, LAYER, "company")
    async with hosted(tmp_path / "home", "sqlgen", data=(str(company),)) as server:
        assert await number(user(server, "ann", region="north"), TOTAL) == 70


async def test_a_limit_never_rests_on_a_join_that_the_data_can_take_away(tmp_path):
    script = """
        CREATE TABLE sales (id INTEGER PRIMARY KEY, region TEXT);
        CREATE TABLE items (sale_id INT, quantity INT);
        INSERT INTO sales VALUES (1, 'north'), (2, 'south');
        INSERT INTO items VALUES (1, 3), (1, 4), (2, 50)"""
    data = make_database(tmp_path / "loose.sqlite", script)
    rule = "sales: {rows: [{where: region = 'north'}]}"
    join = "joins: [{columns: sale_id, to: sales, to_columns: id}]"
    data.with_suffix(".tallytree.yaml").write_text(tables(rule))
    async with hosted(tmp_path / "home", "sqlgen", data=(str(data),)) as server:
        bob = user(server, "bob")
        for is_inferred in (True, False):
            catalog = await bob.GetCatalog(pb.GetCatalogRequest(query="items"))
            assert bool(catalog.tables[0].relationships) == is_inferred
            assert await number(bob, UNITS) is None
            with fails_with(InvalidArgument, "INVALID_SEMANTIC_LAYER") as mistake:
                await set_layer(server, tables(rule))
            assert join in mistake.value.message
            with closing(sqlite3.connect(data)) as database, database:
                database.execute("INSERT INTO items VALUES (7, 100), (8, 100), (9, 100)")
            async for _ in bob.RefreshSource(pb.RefreshSourceRequest()):
                pass
        for settled, units in (
            (join, 7),
            (join.replace("}", ", remove: true}"), 657),
            ("inherit_rows: false", 657),
        ):
            await set_layer(server, tables(f"{rule}, items: {{{settled}}}"))
            assert await number(bob, UNITS) == units


async def test_a_refresh_does_not_name_a_hidden_tables_file(tmp_path):
    folder = tmp_path / "data"
    folder.mkdir()
    for name in ("items", "salaries"):
        (folder / f"{name}.csv").write_text("pay\n1\n")
    async with hosted(tmp_path / "home", "sqlgen", data=(str(folder),)) as server:
        await set_layer(server, tables("salaries: {visible_to: {roles: finance}}"))
        updates = [u async for u in user(server, "bob").RefreshSource(pb.RefreshSourceRequest())]
    assert updates[0].HasField("progress")
    assert_keeps_secrets(updates)
