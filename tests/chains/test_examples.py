"""examples/chains, the manual's examples, and the published schema."""

import asyncio
import json
import re

import jsonschema
import pytest
import yaml

from tallytree import Client
from tallytree.chains import AsyncChains
from tallytree_orchestrator.chains.format.schema import chain_schema
from tests.chains.building import EXAMPLES, ran, skipped
from tests.support.shop import reference_rows

DOCS = EXAMPLES.parents[1] / "docs"
ROUTINE = (EXAMPLES / "routine.yaml").read_text()


def revenue_on(data, day):
    sql = f"""SELECT ROUND(SUM(quantity * unit_price), 2) FROM order_lines
              WHERE order_id IN (SELECT id FROM orders WHERE order_date = '2024-06-{day}')"""
    return reference_rows(data["demo"], sql)[0][0]


def day_when(data, *, fell):
    days = range(12, 30)
    return next(d for d in days if (revenue_on(data, d) < revenue_on(data, d - 1)) == fell)


@pytest.mark.parametrize(
    ("name", "inputs", "message"),
    [
        ("line", {"amount": 80}, "80 with tax is 96."),
        ("loop", {}, "After 8 years, 100 has become 214.36."),
        ("diamond", {}, "The sum is 3."),
        ("diamond", {"with_quick": False}, "The sum is 1."),
    ],
)
async def test_an_example_gives_its_answer(chains, name, inputs, message):
    text = (EXAMPLES / f"{name}.yaml").read_text()
    assert (await chains.run(text=text, inputs=inputs)).message == message


@pytest.mark.parametrize("fell", [True, False])
async def test_the_routine_needs_no_model(chains, client, data, fell):
    day = day_when(data, fell=fell)
    waiting = await chains.run(text=ROUTINE, source="demo", now=f"2024-06-{day + 1}")
    figures = {"before": revenue_on(data, day - 1), "yesterday": revenue_on(data, day)}
    assert waiting.nodes["change"] == figures
    assert ("That is a fall" in waiting.message) == fell
    await client.edit(waiting.run_id, {"title": "June"})
    result = await chains.result(waiting.run_id)
    assert (result.message, result.outputs) == ("Saved June.", {"page_id": result.answer.page_id})


async def test_the_routine_has_the_model_comment_on_a_fall(with_model, model, data):
    model.add("A quiet day.")
    day = day_when(data, fell=True)
    now = f"2024-06-{day + 1}"
    waiting = await AsyncChains(with_model).run(text=ROUTINE, source="demo", now=now)
    assert "A quiet day.\nSave this page?" in waiting.message
    assert f"to {revenue_on(data, day)} yesterday" in model.requests[0].text


async def test_the_routine_gives_up_on_data_that_never_lands(chains):
    hurried = ROUTINE.replace("60000", "0").replace("max: 30", "max: 3")
    result = await chains.run(text=hurried, source="demo", now="2024-07-05")
    assert result.message == "There are still no orders for 2024-07-04."
    assert (ran(result).count("poll"), "save" in skipped(result)) == (3, True)


async def test_the_manuals_python_runs(server, user):
    (example,) = re.findall(r"```python\n(.*?)```", (DOCS / "chains.md").read_text(), re.DOTALL)
    names = {"connect": lambda: Client(server.address, user=user)}
    await asyncio.to_thread(exec, example.replace("Client()", "connect()"), names)
    assert names["result"].message == "Twice 21 is 42."


def test_the_published_schema_is_current_and_fits_the_examples():
    schema = json.loads((DOCS / "chain.schema.json").read_text())
    assert schema == chain_schema(), "run: tallytree chain schema > docs/chain.schema.json"
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    for example in EXAMPLES.glob("*.yaml"):
        validator.validate(yaml.safe_load(example.read_text()))
    for old, new in (
        ("retries:", "retry:"),
        ("max: 30", "max: many"),
        ("from: days", "form: days"),
    ):
        assert not validator.is_valid(yaml.safe_load(ROUTINE.replace(old, new)))
