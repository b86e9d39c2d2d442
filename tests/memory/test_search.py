"""SearchMemories and Embed, with the real model."""

import asyncio
from pathlib import Path

import numpy as np
import pytest
import yaml

from tallytree.errors import InvalidArgument, NotFound
from tallytree.memory.v1 import memory_pb2 as pb
from tests.memory.calls import (
    DISH,
    FISCAL_YEAR,
    REGION,
    WHICH_DISH,
    WHICH_REGION,
    add,
    embed,
    forget,
    get,
    listed,
    matches,
    recall,
    turn,
)
from tests.support.errors import fails_with

SENTENCES = yaml.safe_load(Path(__file__).with_name("recall.yaml").read_text(encoding="utf-8"))
# Several times the model's limit of 128 tokens.
PADDING = "The committee reviewed the quarterly maintenance schedule for the bridges. " * 40


@pytest.mark.parametrize("query", [WHICH_DISH, "Какое моё любимое блюдо?", "我最喜欢的菜是什么？"])
async def test_a_question_in_any_language_recalls_its_fact(memory, query):
    await add(memory, REGION, DISH, FISCAL_YEAR)
    assert await recall(memory, query) == [DISH]


@pytest.mark.parametrize("query", ["revenue by country", "how do vaccines work?", "привет", "?"])
async def test_an_unrelated_query_recalls_nothing(memory, query):
    await add(memory, REGION, DISH, FISCAL_YEAR, "мой руководитель — Ирина")
    assert await recall(memory, query) == []


@pytest.mark.parametrize("language", SENTENCES)
async def test_the_thresholds_tell_related_from_unrelated(memory, language):
    facts, unrelated = SENTENCES[language]["facts"], SENTENCES[language]["unrelated"]
    await add(memory, *facts)
    found = [(fact, await recall(memory, query)) for fact in facts for query in facts[fact]]
    recalled = sum(fact in texts for fact, texts in found)
    first = sum(texts[:1] == [fact] for fact, texts in found)
    empty = [await recall(memory, query) for query in unrelated].count([])
    print(f"{language}: recalled {recalled} and first {first} of {len(found)}", end="; ")
    print(f"empty {empty} of {len(unrelated)}")
    assert recalled >= 0.85 * len(found)
    assert first >= 0.75 * len(found)
    assert empty >= 0.8 * len(unrelated)


async def test_a_rare_word_outranks_a_likeness_of_meaning(memory):
    wanted = "the boiler in the cellar was serviced by Okonkwo last spring, under warranty"
    await add(memory, wanted, *(f"invoice {number} was paid" for number in range(120)))
    assert await recall(memory, "Okonkwo invoices", top_k=1) == [wanted]


async def test_matches_come_best_first_up_to_top_k(memory):
    stored = await add(memory, *(f"I like {number} kinds of tea" for number in range(8)))
    found = await matches(memory, "do I like 3 kinds of tea?")
    assert len(found) == 5
    assert found[0].memory == stored[3]
    assert [m.score for m in found] == sorted((m.score for m in found), reverse=True)
    assert len(await matches(memory, "tea", top_k=100)) == 8


async def test_a_search_can_keep_to_one_kind(memory):
    said = "Ann: my favourite dish? Soup."
    await add(memory, DISH)
    assert await recall(memory, WHICH_DISH, kind=pb.MEMORY_KIND_TURN) == []
    await add(memory, turn(said))
    assert await recall(memory, WHICH_DISH, kind=pb.MEMORY_KIND_TURN) == [said]
    assert await recall(memory, WHICH_DISH, kind=pb.MEMORY_KIND_FACT) == [DISH]
    assert sorted(await recall(memory, WHICH_DISH)) == [said, DISH]


async def test_a_search_says_which_kinds_its_caller_holds(memory, stranger):
    async def kinds_held(stub):
        request = pb.SearchMemoriesRequest(query=WHICH_DISH, kind=pb.MEMORY_KIND_EXAMPLE)
        return list((await stub.SearchMemories(request)).kinds_held)

    await add(memory, DISH)
    assert await kinds_held(memory) == [pb.MEMORY_KIND_FACT]
    await add(memory, turn("Ann: soup."))
    assert await kinds_held(memory) == [pb.MEMORY_KIND_FACT, pb.MEMORY_KIND_TURN]
    assert await kinds_held(stranger) == []


async def test_the_end_of_a_long_memory_or_query_counts(memory, stranger):
    # The two languages share no word, so only the model can link them.
    recipes = "Carbonara is my favourite dish, and I cook it every week. " * 16
    await add(memory, PADDING + recipes)
    assert await recall(memory, "Какое моё любимое блюдо?") == [PADDING + recipes]
    await add(stranger, "моё любимое блюдо — карбонара")
    assert await recall(stranger, PADDING) == []
    assert await recall(stranger, PADDING + recipes) == ["моё любимое блюдо — карбонара"]


@pytest.mark.parametrize(
    ("query", "fields", "reason"),
    [
        (" ", {}, "EMPTY_TEXT"),
        ("x" * 16_001, {}, "TEXT_TOO_LONG"),
        ("tea", {"top_k": -1}, "INVALID_TOP_K"),
        ("tea", {"top_k": 101}, "INVALID_TOP_K"),
        ("tea", {"kind": 7}, "INVALID_KIND"),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_a_bad_search_is_refused(memory, query, fields, reason):
    with fails_with(InvalidArgument, reason):
        await recall(memory, query, **fields)


async def test_another_user_cannot_recall_read_or_delete_a_memory(server, memory, stranger):
    (region,) = await add(memory, REGION)
    assert await recall(memory, WHICH_REGION) == [REGION]
    for other in (stranger, server.caller(None).memory):
        await add(other, DISH)
        assert await recall(other, WHICH_REGION) == []
        assert await listed(other) == [DISH]
        for call in (get, forget):
            with fails_with(NotFound, "MEMORY_NOT_FOUND"):
                await call(other, region.memory_id)
        assert await forget(other, all=True) == 1
    assert await recall(memory, WHICH_REGION) == [REGION]


async def test_two_users_may_hold_the_same_id_and_text(memory, stranger):
    for each in (memory, stranger):
        await add(each, pb.Memory(text=REGION, memory_id="a"), request_id="r")
        assert await recall(each, WHICH_REGION) == [REGION]
    await forget(stranger, "a")
    assert await recall(memory, WHICH_REGION) == [REGION]


async def test_a_forgotten_memory_leaves_search_at_once(memory):
    await add(memory, pb.Memory(text=DISH, memory_id="a"), FISCAL_YEAR)
    assert await recall(memory, WHICH_DISH) == [DISH]
    await forget(memory, "a")
    await add(memory, pb.Memory(text=REGION, memory_id="a"))
    assert await recall(memory, WHICH_DISH) == []
    assert await recall(memory, WHICH_REGION) == [REGION]
    assert await forget(memory, all=True) == 2
    assert await recall(memory, WHICH_REGION) == []


async def test_concurrent_writers_each_see_their_own_writes(server, user):
    async def write_and_search(number):
        memory, text = server.caller(f"{user}{number % 2}").memory, f"locker {number} is mine"
        (stored,) = await add(memory, text)
        assert text in await recall(memory, text, top_k=100)
        await forget(memory, stored.memory_id)
        assert text not in await recall(memory, text, top_k=100)

    await asyncio.gather(*map(write_and_search, range(24)))


async def test_embed_gives_unit_vectors_in_order_and_stores_nothing(server, memory):
    filler = [f"word {number}" for number in range(70)]
    response = await embed(memory, "city", "", PADDING, PADDING + DISH * 9, *filler, "城市")
    vectors = np.array([vector.values for vector in response.vectors])
    assert response.model == server.settings.embedding_model
    assert vectors.shape == (75, 384)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[0] @ vectors[-1] > 0.9 > vectors[0] @ vectors[-2]
    assert vectors[2] @ vectors[3] < 0.999
    assert await listed(memory) == []


@pytest.mark.parametrize(
    ("texts", "reason"),
    [
        ([], "INVALID_BATCH_SIZE"),
        (["a"] * 513, "INVALID_BATCH_SIZE"),
        (["a" * 16_001], "TEXT_TOO_LONG"),
    ],
)
async def test_a_bad_embed_request_is_refused(memory, texts, reason):
    with fails_with(InvalidArgument, reason):
        await embed(memory, *texts)
