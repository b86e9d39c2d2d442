import re
from pathlib import Path

import pytest

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.catalog.model import Catalog, Column, Table
from tallytree_sqlgen.semantics.drafting import draft_layer
from tests.sqlgen.semantics.layers import apply_layer
from tests.support.errors import fails_with


def links_from(catalog, table):
    return {link.name: link.inferred for link in catalog.relationships if link.table == table}


def test_words_roles_label_and_time_reach_the_catalog(shop):
    table = shop.layered(
        "customers: {description: Buyers, synonyms: [no, 客户], label: city, time: signed_up, "
        "columns: {segment: {role: label, synonyms: kind, description: Set by sales}}}"
    ).table("customers")
    assert (table.description, table.synonyms) == ("Buyers", ("no", "客户"))
    assert (table.label_columns, table.time_column) == (("city",), "signed_up")
    column = table.column("segment")
    assert (column.role, column.synonyms, column.description) == (
        "label",
        ("kind",),
        "Set by sales",
    )


def test_a_number_that_was_taken_for_a_time_can_be_a_measure_again(shop):
    assert shop.catalog.table("routes").column("created").role == "time"
    catalog = shop.layered("routes: {columns: {created: {role: measure}}}")
    column = catalog.table("routes").column("created")
    assert column.is_numeric
    assert column.time_storage is None


def test_joins_are_added_removed_and_replace_a_guess(shop):
    catalog = shop.layered("routes: {joins: [{columns: driver, to: customers}]}")
    assert links_from(catalog, "routes")["routes(driver)->customers"] is False
    assert catalog.table("routes").column("driver").role == "id"
    assert links_from(shop.catalog, "reviews") == {"reviews(product_id)->products": True}
    removed = shop.layered("reviews: {joins: [{columns: product_id, to: products, remove: true}]}")
    assert links_from(removed, "reviews") == {}
    replaced = shop.layered("reviews: {joins: [{columns: product_id, to: tags}]}")
    assert links_from(replaced, "reviews") == {"reviews(product_id)->tags": False}


def test_what_is_hidden_is_gone_with_all_that_depends_on_it(shop):
    catalog = shop.layered(
        "{regions: {hidden: true}, customers: {columns: {last_name: {hidden: true}}}, "
        "order_lines: {columns: {unit_price: {hidden: true}}}, "
        "reviews: {columns: {month: {hidden: true}}}}"
    )
    for secret in ("regions", "Islands", "last_name", "O'Neil", "unit_price", "revenue", "'month'"):
        assert secret in repr(shop.catalog)
        assert secret not in repr(catalog)
    assert catalog.table("reviews").time_column is None


def test_sql_cannot_read_what_is_hidden(shop):
    catalog = shop.layered("{tags: {hidden: true}, products: {columns: {price: {hidden: true}}}}")
    assert shop.rows("SELECT * FROM products WHERE id = 1", catalog) == [(1, "Atlas", "book")]
    for sql in ("SELECT price FROM products", "SELECT name FROM tags"):
        with fails_with(InvalidArgument, "SQL_REFUSED"):
            shop.rows(sql, catalog)


def test_a_key_can_be_hidden_once_its_join_is_removed(shop):
    catalog = shop.layered(
        "customers: {columns: {region_id: {hidden: true}}, "
        "joins: [{columns: [region_id], to: regions, remove: true}]}"
    )
    assert "region_id" not in repr(catalog)


def test_the_fingerprint_follows_the_layers_meaning(shop):
    one, same, other = (
        shop.layered(f"orders: {{synonyms: {words}").fingerprint
        for words in ("[a]}", "[a], time: }  # a comment", "[b]}")
    )
    assert one == same
    assert len({shop.catalog.fingerprint, one, other}) == 3


def test_a_draft_changes_nothing_and_neither_do_its_hints_break_it(shop):
    draft = draft_layer(shop.catalog)
    assert apply_layer(shop.catalog, draft) is shop.catalog
    uncommented = re.sub(r"(?m)^( +)# ", r"\1", draft)
    catalog = apply_layer(shop.catalog, uncommented)
    assert catalog.table("orders").time_column == "ordered_at"
    assert links_from(catalog, "reviews") == {"reviews(product_id)->products": False}


def test_a_draft_spells_any_name_and_outlives_what_it_names(shop):
    names = [
        "no",
        "null",
        "2024",
        "a: b",
        'a"b',
        "#",
        "- x",
        "two\nlines",
        "销售额",
        " x",
        "*a",
        "~",
    ]
    columns = tuple(Column(name, "text", "category") for name in names)
    catalog = Catalog("sqlite", "f", tuple(Table(name, columns, (), 1, (name,)) for name in names))
    draft = draft_layer(catalog)
    assert apply_layer(catalog, draft) is catalog
    assert apply_layer(shop.catalog, draft) is shop.catalog
    edited = apply_layer(catalog, draft.replace("  # category, text", " {role: id}"))
    assert {column.role for table in edited.tables for column in table.columns} == {"id"}


def test_a_draft_of_a_vast_schema_still_fits():
    columns = tuple(Column(f"a_long_column_name_{n}", "real", "measure") for n in range(60))
    catalog = Catalog("sqlite", "f", tuple(Table(f"t{n}", columns) for n in range(900)))
    assert apply_layer(catalog, draft_layer(catalog)) is catalog


def test_the_example_in_the_manual_applies(shop):
    manual = (Path(__file__).parents[3] / "docs" / "semantic-layer.md").read_text(encoding="utf-8")
    catalog = apply_layer(shop.catalog, re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1])
    assert {"net sales", "return rate"} <= {metric.name for metric in catalog.metrics}


def metric(expression, where="total > 0"):
    return f'orders: {{metrics: {{m: {{expression: "{expression}", filter: "{where}"}}}}}}'


@pytest.mark.parametrize(
    ("tables", "advice"),
    [
        ("order: {hidden: true}", 'Write "orders"'),
        ("orders: {row_rules: []}", 'no setting "row_rules"'),
        ("orders: {columns: {total: {synonym: x}}}", 'Write "synonyms"'),
        ("orders: {columns: {Total: {hidden: true}}}", 'Write "total"'),
        ("orders: {columns: [total]}", "name: value"),
        ("orders: {hidden: maybe}", "true or false"),
        ("orders: {synonyms: 'a, b'}", "in brackets"),
        ("orders: {time: status}", "one of: ordered_at"),
        ("orders: {label: total}", "text column"),
        ("orders: {label: status, columns: {status: {hidden: true}}}", "hides"),
        ("orders: {columns: {status: {role: measure}}}", "holds no numbers"),
        ("orders: {columns: {status: {role: time}}}", "does not hold dates"),
        ("orders: {columns: {status: {role: dimension}}}", "one of: measure"),
        ("orders: {columns: {customer_id: {hidden: true}}}", "remove: true"),
        ("payments: {columns: {id: {hidden: true}}}", "tells rows"),
        ("orders: {joins: [{columns: id, to: payments, to_columns: order_id}]}", "a row twice"),
        ("orders: {joins: [{columns: status, to: tags}]}", "same type"),
        ("orders: {joins: [{columns: id, to: product_tags}]}", "to_columns"),
        ("orders: {joins: [{to: tags}]}", "columns: COLUMN"),
        ("orders: {metrics: {m: {synonyms: [x]}}}", "expression"),
        ("orders: {metrics: {m: sum(total)}, columns: {total: {hidden: true}}}", "hidden"),
        ("routes: {metrics: {m: count(regions.name)}}", "goal.COLUMN"),
        (metric("total"), "one sum, avg"),
        (metric("100 * sum(total)"), "one sum, avg"),
        (metric("sum(distinct total)"), "columns, numbers"),
        (metric("sum(totl)"), 'Write "total"'),
        (metric("sum(status)"), "column of numbers"),
        (metric("sum(sum(total))"), "columns, numbers"),
        (metric("sum(payments.amount)"), "many rows"),
        (metric("sum(load_extension('x'))"), "columns, numbers"),
        (metric("sum(total); DROP TABLE orders"), "can't read"),
        (metric("sum("), "can't read"),
        (metric("sum(" + "(" * 500 + "total" + ")" * 501), "can't read"),
        (metric("sum(total * 1e999999)"), "18 digits"),
        (metric("count(*)", "status = 'Pending'"), "Write 'pending'"),
        (metric("count(*)", "status = pending"), "single quotes"),
        (metric("count(*)", "status = null"), "is null"),
        (metric("count(*)", "total = 'x'"), "numbers"),
        (metric("count(*)", "ordered_at > '1/2/24'"), "2024-03-31"),
        (metric("count(*)", "id in (select 1)"), "joined by and"),
        ("orders: {time: ordered_at, time: ordered_at}", "Merge"),
        ("orders: {synonyms: &a [x, *a]}", "aliases"),
        ("orders: !!python/object:os.system {}", "tags"),
        ("orders: " + "[" * 100 + "]" * 100, "too deeply"),
        ("orders: {synonyms: [a}", "not valid YAML"),
        ("orders: \x07", "control character"),
    ],
    ids=lambda text: text[:60],
)
def test_a_mistake_names_its_line_and_what_to_write(shop, tables, advice):
    with fails_with(InvalidArgument, "INVALID_SEMANTIC_LAYER", f"line 3.*{re.escape(advice)}"):
        shop.layered(tables)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("tables: {}", "version: 1"),
        ("version: 2\nrow_rules: []", "version: 1"),
        ("version: 1\nrow_rules: []", "no setting"),
        ("- version", "name: value"),
        ("version: 1\n---\nversion: 1", "one document"),
        ("#" * 2_000_001, "2,000,000 bytes"),
    ],
    ids=lambda text: text[:30],
)
def test_a_document_of_another_shape_is_refused(shop, text, advice):
    with fails_with(InvalidArgument, "INVALID_SEMANTIC_LAYER", advice):
        apply_layer(shop.catalog, text)
