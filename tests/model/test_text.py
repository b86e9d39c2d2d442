from itertools import pairwise

import pydantic
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tallytree_runtime.model.json_output import strict_schema
from tallytree_runtime.model.messages import estimate_tokens
from tallytree_runtime.model.reasoning import ReasoningFilter, strip_reasoning


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("<think>a</think>\nb", "b"),
        ("a</think>b", "b"),
        ("a <thinking>b</thinking>c", "a c"),
        ("<think>a", ""),
        ("1 < 2 and <b>x</b> <thin", "1 < 2 and <b>x</b> <thin"),
    ],
)
def test_reasoning_is_stripped_and_nothing_else(reply, answer):
    assert strip_reasoning(reply) == answer


@settings(deadline=None, database=None)
@given(st.sets(st.integers(0, 40)), st.sampled_from(["<think>", ""]))
def test_where_a_reply_is_cut_into_pieces_makes_no_difference(cuts, opening):
    reply = f"{opening}is 1 < 2?</think> Yes, 1 <2 <"
    edges = [0, *sorted(cuts), len(reply)]
    reasoning = ReasoningFilter(hold_back=not opening)
    pieces = [p for a, b in pairwise(edges) for p in reasoning.feed(reply[a:b])]
    assert "".join(pieces + reasoning.finish()) == "Yes, 1 <2 <"


def test_a_schema_requires_every_field_and_spells_out_digits():
    class Book(pydantic.BaseModel):
        title: str = pydantic.Field("", pattern=r"\d[\d-]\\d")

    assert strict_schema(Book) == {
        "type": "object",
        "properties": {"title": {"type": "string", "pattern": r"[0-9][0-9-]\\d"}},
        "required": ["title"],
        "additionalProperties": False,
    }


def test_chinese_and_russian_are_not_counted_as_english():
    assert estimate_tokens("") == 0
    assert 3 <= estimate_tokens("revenue by country") <= 6
    assert 12 <= estimate_tokens("展示最近各省份的入境人数") <= 24
    assert 6 <= estimate_tokens("выручка по странам") <= 12
