"""With a language model, memory also keeps what the built-in extractor misses."""

import asyncio
import json

import pytest

from tallytree_runtime.ids import new_id
from tests.memory.calls import REGION, add, forget, listed, remember
from tests.support.hosting import hosted
from tests.support.scripted_model import Reply, Stall

MESSAGE = "Been vegetarian since 2019, which my team forgets."
FACT = "I have been vegetarian since 2019"


def finding(fact=FACT, quote="Been vegetarian since 2019", corrects=()):
    return {"facts": [{"quote": quote, "fact": fact, "corrects": list(corrects)}]}


def held_back(stall):
    return Reply(stall, json.dumps(finding()))


@pytest.fixture
async def memory(tmp_path, model):
    async with hosted(tmp_path, "memory", **model.settings) as server:
        yield server.caller().memory


async def test_the_call_returns_first_and_the_next_list_sees_the_fact(memory, model):
    model.add(held_back(stall := Stall()))
    assert await remember(memory, MESSAGE) == []
    await stall.reached()
    listing = asyncio.create_task(listed(memory))
    await asyncio.sleep(0.2)
    stall.release()
    assert await listing == [FACT]


async def test_a_message_that_was_still_unread_at_exit_is_read_at_the_next_start(tmp_path, model):
    model.add(held_back(stall := Stall()), finding())
    async with hosted(tmp_path, "memory", shutdown_grace_seconds=0.1, **model.settings) as server:
        await remember(server.caller().memory, MESSAGE)
        await stall.reached()
    async with hosted(tmp_path, "memory", **model.settings) as server:
        assert await listed(server.caller().memory) == [FACT]


async def test_the_model_may_correct_a_known_fact(memory, model):
    await add(memory, "I love steak")
    model.add(finding(corrects=[1, 9]))
    await remember(memory, MESSAGE, source_node_id=new_id())
    assert await listed(memory) == [FACT]
    assert "I love steak" in model.requests[0].text


@pytest.mark.parametrize(
    "reply",
    [
        finding(quote="I am vegan"),
        finding(fact="I have been vegetarian since 2009"),
        finding(fact="I am rich", quote="Am I rich"),
        Reply(status=401),
    ],
)
async def test_what_the_message_does_not_bear_out_is_dropped(memory, model, reply):
    model.add(reply)
    await remember(memory, f"{REGION}. {MESSAGE} Am I rich?", source_node_id=new_id())
    assert await listed(memory) == [REGION]


async def test_a_fact_that_both_find_is_held_once_in_the_users_words(memory, model):
    model.add(finding(fact="The region that I cover is the north.", quote=REGION))
    await remember(memory, REGION, source_node_id=new_id())
    assert await listed(memory) == [REGION]


async def test_requests_and_questions_never_reach_the_model(memory, model):
    await remember(memory, "revenue by country")
    await remember(memory, "what is my region?")
    await remember(memory, MESSAGE, builtin_only=True)
    assert (await listed(memory), model.requests) == ([], [])


async def test_forgetting_everything_also_forgets_what_is_being_read(memory, model):
    model.add(held_back(stall := Stall()))
    await remember(memory, MESSAGE)
    await stall.reached()
    await forget(memory, all=True)
    stall.release()
    assert await listed(memory) == []
