from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from tallytree_memory.embedding.worker import split_to_fit
from tallytree_memory.language.extractor import extract_facts
from tallytree_memory.language.terms import terms_of, when_said

MESSAGES = yaml.safe_load(Path(__file__).with_name("messages.yaml").read_text(encoding="utf-8"))
WORDS = sorted({word for message in MESSAGES["kept_in_part"] for word in message.split(" ")})


@pytest.mark.parametrize("message", MESSAGES["kept_whole"])
def test_a_statement_is_kept_in_the_users_words(message):
    assert extract_facts(message) == [message]


@pytest.mark.parametrize(("message", "facts"), MESSAGES["kept_in_part"].items())
def test_facts_are_drawn_out_of_what_surrounds_them(message, facts):
    assert extract_facts(message) == facts


@pytest.mark.parametrize("message", MESSAGES["not_facts"])
def test_questions_and_requests_are_not_facts(message):
    assert extract_facts(message) == []


@settings(deadline=None)
@given(st.lists(st.sampled_from(WORDS) | st.text(st.characters(codec="utf-8"), max_size=3)))
def test_a_fact_holds_no_word_that_the_user_did_not_write(words):
    message = " ".join(words)
    for fact in extract_facts(message):
        assert fact.strip()
        assert all(word in message for word in fact.split())


@pytest.mark.parametrize(
    "piece", ["my ", "hi, ", "我", "не ", "remember that a, ", "请", ", ", "?"]
)
def test_a_long_repetitive_message_does_not_hang_the_extractor(piece):
    assert len(extract_facts(piece * (16_000 // len(piece)))) <= 1
    assert len(extract_facts(f"I {piece * (390 // len(piece))}x\n" * 40)) <= 1


@pytest.mark.parametrize(
    ("one", "other"),
    [("What are my big ORDERS?", "big order"), ("моё любимое блюдо", "любимые блюда")],
)
def test_forms_of_a_word_give_one_term(one, other):
    assert terms_of(one) == terms_of(other)
    assert len(terms_of(one)) == 2


@pytest.mark.parametrize("time", ["2024-07-18T09:00+08:00", "2024-07", "20240718", "2024-200"])
def test_a_turn_is_dated_however_its_time_is_written(time):
    assert when_said(time, "it shipped") == "July 2024"
    assert when_said(time[:4], "it shipped") == " 2024"


def test_chinese_is_indexed_by_pairs_of_characters_between_stop_words():
    assert terms_of("我的狗是大订单SKU42") == ["狗", "大订", "订单", "sku42"]


@settings(deadline=None)
@given(st.text("ab .\n。", max_size=200), st.integers(1, 30))
def test_splitting_a_long_text_loses_nothing(text, limit):
    passages = split_to_fit(text, lambda passage: len(passage) <= limit)
    assert "".join(passages) == text
    assert max(map(len, passages)) <= limit
