import gc
import random
import re
import weakref
from dataclasses import replace

import pytest

from tallytree_sqlgen.planning.composing import plan_page
from tallytree_sqlgen.planning.outcomes import NotAboutData, Refusal, Request
from tallytree_sqlgen.planning.translation.lexicon import LANGUAGES, concepts
from tallytree_sqlgen.planning.translation.names import local_name
from tests.sqlgen.translation.conftest import NOW


@pytest.mark.parametrize(
    ("text", "language"),
    [("上季度销售概览", "zh"), ("сделай обзор продаж за прошлый квартал", "ru")],
)
def test_a_theme_comes_out_in_plain_english(database, text, language):
    translation = database("demo").translation(text)

    assert (translation.text, translation.language) == ("sales overview last quarter", language)
    assert len(database("demo").proposal(text).components) > 3


@pytest.mark.parametrize(
    "text",
    [
        "2023年各月销售额，销售额前5的产品，各渠道的订单数",
        "2023年各月销售额、销售额前5的产品和各渠道的订单数",
        "выручка по месяцам, топ-5 товаров по выручке и число заказов по каналам в 2023 году",
    ],
)
def test_several_components_stay_apart_and_share_their_period(database, text):
    demo = database("demo")
    english = "revenue by month, top 5 products by revenue, number of orders by channel in 2023"

    rows = [demo.rows(component) for component in demo.proposal(text).components]

    assert rows == [demo.rows(component) for component in demo.proposal(english).components]
    assert len(rows) == 3


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("shop", "orders in 北京"),
        ("shop", "customers from 我的家乡 by city"),
        ("shop", 'how many products are named "Золотой ключик"'),
        ("russian", "count заказы Москва"),
        ("shop", "total  ＄ by channel"),
    ],
)
def test_english_passes_through_untouched(database, name, text):
    translation = database(name).translation(text)

    assert (translation.text, translation.language, translation.unknown) == (text, "en", ())


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("十五", "15"),
        ("两百零五", "205"),
        ("三千五", "3500"),
        ("一万零二十", "10020"),
        ("一亿两千万", "120000000"),
        ("1.5万", "15000"),
        ("3万5千", "35000"),
        ("2千万", "20000000"),
        ("1,200", "1200"),
        ("-5", "-5"),
        ("百分之二十", "20%"),
        ("двухсот двадцати пяти", "225"),
        ("1,5 млн", "1500000"),
        ("двух тысяч пятисот", "2500"),
        ("ста тысяч", "100000"),
        ("тысячи", "1000"),
        ("12 500 рублей", "12500"),
        ("-5 евро", "-5"),
    ],
)
def test_numerals_keep_their_value(database, text, number):
    is_russian = re.search("[а-я]", text)
    question = f"товары с ценой больше {text}" if is_russian else f"价格大于{text}的产品"

    assert database("shop").translation(question).text == f"products with price more than {number}"


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("各渠道的鹦鹉数量", "鹦鹉"),
        ("各渠道的利润", "利润"),
        ("巴西有多少客户", "巴西"),
        ("美元订单的数量", "美元"),
        # In English these could pass for a verb, a filler and a typo.
        ("门店订单的数量", "门店"),
        ("цвет товаров", "цвет"),
        ("产品的形状", "形状"),
        ("城市相同的客户", "相同"),
        ("前三个月的订单数", "前"),
        ("количество попугаев по каналам", "попугаев"),
        ("средняя прибыль по каналам", "прибыль"),
        ("сколько клиентов в Бразилии", "Бразилии"),
        ("количество крупных заказов", "крупных"),
    ],
)
def test_a_decline_names_the_users_own_word(database, text, word):
    outcome = database("shop").verdict(text).outcome

    assert isinstance(outcome, Refusal)
    assert word in outcome.unknown_words
    assert word in outcome.message


@pytest.mark.parametrize(
    "text",
    ["删除所有订单", "把所有产品的价格改成0", "удали все заказы", "измени цену товаров на 0"],
)
def test_a_request_to_write_is_refused(database, text):
    assert database("shop").verdict(text).outcome.reason == "READ_ONLY"


@pytest.mark.parametrize("text", ["你好", "我喜欢喝咖啡", "привет, как дела?", "я люблю кофе"])
def test_small_talk_is_not_about_data(database, text):
    assert database("shop").verdict(text).outcome == NotAboutData()


def test_a_value_found_by_its_sound_is_said_to_be(database):
    (note,) = database("staff").verdict("сколько сотрудников в Манчестере").notes

    assert "Манчестере" in note
    assert "Manchester" in note


@pytest.mark.parametrize(
    ("words", "joint", "stranger"),
    [
        (
            "订单 客户 的 的 每个 按 最多 最高 没有 不 超过 5 三 个 年 2024 月 "
            "到 和 ， 哪个 多少 平均 价格 数量 把 改成 降序 以上 前 “ 比 高 是 在",
            "",
            "鹦鹉",
        ),
        (
            "заказы клиентов по с до не больше чем 5 сто тысяч год 2024 марта и , "
            "который самый дорогой сколько средняя цена убыванию у нет каждого « от лет",
            " ",
            "попугай",
        ),
    ],
)
def test_no_order_of_words_loses_an_unknown_one(database, words, joint, stranger):
    chance = random.Random(0)
    for _ in range(500):
        jumble = chance.choices(words.split(), k=chance.randint(1, 10))
        jumble.insert(chance.randint(0, len(jumble)), stranger)

        translation = database("shop").translation(joint.join(jumble))
        quoted = "".join(re.findall('"[^"]*"', translation.text))

        assert stranger in "".join(translation.unknown) or stranger in quoted, jumble


def test_a_very_long_request_is_not_cut_short_in_silence(database):
    assert database("shop").translation("订单数量，" * 200 + "北京").unknown


@pytest.mark.parametrize(
    ("name", "language", "expected"),
    [
        ("customers", "zh", "客户"),
        ("UnitPrice", "zh", "单价"),
        ("order_date", "zh", "订单日期"),
        ("date_of_birth", "ru", "дата рождения"),
        ("revenue", "ru", "выручка"),
        ("order_date", "ru", "дата заказа"),
        ("frob_count", "zh", "frob count"),
        ("сумма_заказа", "ru", "сумма заказа"),
        ("UnitPrice", "en", "unit price"),
    ],
)
def test_names_are_said_in_the_users_language(name, language, expected):
    assert local_name(name, language) == expected


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_line_of_the_glossary_has_each_language(language):
    assert [c for c in concepts(language) if not (c.english and c.native)] == []


@pytest.mark.parametrize("text", ["去掉最后一个图", "去掉饼图", "убери последний график"])
def test_a_component_is_removed_by_its_place_or_its_chart(database, text):
    page = "各月销售额，各渠道销售额占比"

    (left,) = database("demo").proposal(text, [page]).components

    assert left.chart == "line"


def test_a_share_is_titled_by_its_part(database):
    assert database("shop").proposal("online订单占比").title.startswith("Online占")


def test_a_catalog_is_not_kept_alive_by_what_was_indexed_of_it(database):
    catalog = replace(database("shop").catalog)
    plan_page(Request("各渠道的订单数", catalog, NOW))
    gone = weakref.ref(catalog)
    del catalog
    gc.collect()
    assert gone() is None
