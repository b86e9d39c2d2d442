import pytest

PRODUCTS = "CREATE TABLE products (id INTEGER PRIMARY KEY, price REAL, quantity INT);"
LINES = PRODUCTS + "CREATE TABLE lines (product INT REFERENCES products, qty INT{})"


@pytest.mark.parametrize(
    ("script", "definition"),
    [
        (LINES.format(", UnitPrice REAL"), "sum of UnitPrice × qty"),
        (LINES.format(""), "sum of products.price × qty"),
        ("CREATE TABLE 订单 (单价 REAL, 数量 INT)", "sum of 单价 × 数量"),
        (LINES.format(", price REAL, discount_pct REAL"), None),
        (LINES.format(", price REAL, line_total REAL"), None),
        (LINES.format(", agreed_price REAL"), None),
        (LINES.format(", price REAL, sale_price REAL"), None),
        (
            "CREATE TABLE orders (id INTEGER PRIMARY KEY, discount REAL);"
            + LINES.format(", o INT REFERENCES orders"),
            None,
        ),
        (PRODUCTS, None),
        ("CREATE TABLE inventory (price REAL, quantity INT)", None),
    ],
)
def test_revenue_is_proposed_only_where_it_is_sure_to_be_right(catalog_of, script, definition):
    proposed = [(metric.name, metric.definition) for metric in catalog_of(script).metrics]
    assert proposed == ([("revenue", definition)] if definition else [])
