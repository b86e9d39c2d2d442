"""Proposes revenue, where price times quantity is sure to be it."""

from tallytree_sqlgen.catalog.model import Catalog, Metric, Table
from tallytree_sqlgen.catalog.naming import name_words, singular_words, word_set
from tallytree_sqlgen.plans.model import Arithmetic, Field, Hop

_PRICES = word_set(
    "price unitprice priceeach priceperunit itemprice saleprice sellingprice цена 单价 价格 售价"
)
_QUANTITIES = word_set(
    "quantity qty quantityordered orderquantity orderqty quantitysold qtysold unitsold "
    "количество 数量 销量"
)
_DISCOUNTS = ("discount", "rebate", "coupon", "скидк", "折扣", "优惠")
_TOTALS = (
    *("total", "amount", "revenue", "extended", "sales"),
    *("сумма", "стоимость", "выручка", "итого", "金额", "总价", "小计", "销售额"),
)
# Rows that have a price and a quantity, but are no sales.
_NOT_SALES = word_set(
    "inventory stock warehouse cart basket wishlist quote return refund supply procurement "
    "holding ingredient material склад остатки 库存 采购"
)
_GOODS = word_set("product good part book article catalog товары 商品 产品")


def propose_metrics(catalog: Catalog) -> tuple[Metric, ...]:
    proposed = (_revenue(table, catalog) for table in catalog.tables)
    return tuple(metric for metric in proposed if metric)


def _revenue(table: Table, catalog: Catalog) -> Metric | None:
    quantities = _measures_named(table, _QUANTITIES)
    if len(quantities) != 1 or not _holds_sales(table) or _has_line_total(table):
        return None
    parents: dict[Hop, Table] = {
        hop: catalog.destination(table.name, (hop,))
        for hop in catalog.hops_from(table.name)
        if not hop.reverse
    }
    if any(map(_has_discount, (table, *parents.values()))):
        return None
    prices = [(Field(column=name), name) for name in _measures_named(table, _PRICES)]
    # A row's own price, under whatever name, is what was paid: the list price is not.
    if not any("price" in name_words(column.name) for column in table.columns):
        prices = prices or [
            (Field(path=(hop,), column=name), f"{parent.name}.{name}")
            for hop, parent in parents.items()
            for name in _measures_named(parent, _PRICES)
        ]
    if len(prices) != 1:
        return None
    (price, price_name), quantity = prices[0], quantities[0]
    product = Arithmetic(operator="*", left=price, right=Field(column=quantity))
    return Metric("revenue", table.name, "sum", product, f"sum of {price_name} × {quantity}")


def _measures_named(table: Table, names: frozenset[str]) -> list[str]:
    return [
        column.name
        for column in table.columns
        if column.role == "measure" and "".join(singular_words(column.name)) in names
    ]


def _holds_sales(table: Table) -> bool:
    words = singular_words(table.name)
    is_list_of_goods = _GOODS.intersection(words[-1:]) and not {"order", "sale"}.intersection(words)
    is_buying = words[:2] == ("purchase", "order")
    return not (_NOT_SALES.intersection(words) or is_list_of_goods or is_buying)


def _has_discount(table: Table) -> bool:
    return any(word in column.name.lower() for column in table.columns for word in _DISCOUNTS)


def _has_line_total(table: Table) -> bool:
    numbers = (column.name.lower() for column in table.columns if column.role == "measure")
    return any(word in name for name in numbers for word in _TOTALS)
