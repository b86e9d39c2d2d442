import pytest

from tallytree_sqlgen.catalog.naming import name_words, singular_words


@pytest.mark.parametrize(
    ("identifier", "words"),
    [
        ("createdAt", "created at"),
        ("Order Items", "order items"),
        ("__UNIT_PRICE", "unit price"),
        ("HTTPStatus2", "http status 2"),
        ("userIDs", "user ids"),
        ("CustomerID", "customer id"),
        ('a"b', "a b"),
        ("客户ID", "客户 id"),
        ("датаЗаказа", "дата заказа"),
        ("कीमत_कुल", "कीमत कुल"),
        ("%", ""),
    ],
)
def test_a_name_splits_into_lower_case_words(identifier, words):
    assert name_words(identifier) == tuple(words.split())


@pytest.mark.parametrize(
    ("one", "many"),
    [("city", "cities"), ("movie", "movies"), ("Address", "addresses"), ("status", "statuses")],
)
def test_a_plural_meets_its_singular(one, many):
    assert singular_words(one) == singular_words(many)
