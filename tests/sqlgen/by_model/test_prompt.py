import re

import pytest

from tallytree.errors import ResourceExhausted
from tallytree_runtime.model.messages import estimate_tokens
from tallytree_runtime.settings import Settings
from tallytree_sqlgen.catalog.model import Catalog, Column, Relationship, Table
from tallytree_sqlgen.planning.by_model.form import Answer
from tallytree_sqlgen.planning.by_model.prompt import write_prompt
from tallytree_sqlgen.planning.outcomes import Fact, Request
from tests.support.errors import fails_with


def prompt(data, text, catalog=None, tables=(), tokens=6000, **context):
    request = Request(text, catalog or data.catalog, data.now, **context)
    settings = Settings(_env_file=None, home=data.path.parent, model_input_tokens=tokens)
    return "".join(message.content for message in write_prompt(request, tables, settings))


def numbers(*names):
    return tuple(Column(name, "integer", "measure") for name in names)


@pytest.fixture(scope="module")
def wide():
    """900 tables. The last has 400 columns, and refers to the one before it."""
    tables = [Table(f"ledger_{n}", numbers("id", "debit", "credit")) for n in range(898)]
    gauges = numbers("site_id", *(f"gauge_{n}" for n in range(398)), "humidity")
    tables += [Table("depots", numbers("id", "floors")), Table("readings", gauges)]
    link = Relationship("readings", ("site_id",), "depots", ("id",))
    return Catalog("sqlite", "wide", tuple(tables), (link,))


def test_the_prompt_has_the_date_keys_metrics_and_categories(data):
    text = prompt(data, "anything")
    for part in ("2024-03-31", "customer_id -> customers", "order_lines.revenue", '"wholesale"'):
        assert part in text


def test_a_persons_name_is_sent_only_if_the_request_has_it(data):
    text = prompt(data, "orders of marsh")
    assert '"Marsh"' in text
    assert "Reed" not in text


def test_the_example_in_the_prompt_fits_the_form(data):
    (example,) = re.findall(r'^\{"kind".*', prompt(data, "anything"), re.MULTILINE)
    assert Answer.model_validate_json(example).model_dump_json() == example


@pytest.mark.parametrize("tokens", [2000, 6000])
@pytest.mark.parametrize(("text", "tables"), [("average humidity", ()), ("humidity", ["readings"])])
def test_the_last_of_900_tables_is_described_within_the_budget(data, wide, text, tables, tokens):
    facts = [Fact(str(n), "我的区域是北方 " * 20) for n in range(100)]
    written = prompt(data, text, wide, tables, tokens, facts=facts)
    assert estimate_tokens(written) <= tokens
    for part in ("humidity number", "site_id -> depots", "floors number", "more tables"):
        assert part in written


def test_a_budget_with_no_room_for_the_data_names_its_setting(data):
    with fails_with(ResourceExhausted, "PROMPT_TOO_LONG", "TALLYTREE_MODEL_INPUT_TOKENS"):
        prompt(data, "anything", tokens=500)


def test_the_prompt_has_the_dialect_and_what_the_semantic_layer_says(data):
    net = Column("amt", "real", "measure", synonyms=("takings",), description="Net of tax")
    table = Table("t1", (net, *numbers("a", "b")), synonyms=("till",), description="One sale")
    text = prompt(data, "anything", Catalog("postgres", "layered", (table,)))
    for part in ("PostgreSQL", "takings", "Net of tax", "till", "One sale", "pie for shares"):
        assert part in text


def test_an_operators_file_replaces_the_prompt(data, tmp_path):
    (tmp_path / "prompts").mkdir()
    (tmp_path / "prompts" / "prompt.md").write_text("Our rules for $dialect, at $5.")
    request = Request("anything", data.catalog, data.now)
    system, _ = write_prompt(request, (), Settings(_env_file=None, home=tmp_path))
    assert system.content.startswith("Our rules for SQLite, at $5.\n")
    assert "order_lines" in system.content
