"""Facts change. What was said last is recalled, and what came before stays in its history."""

import json
from pathlib import Path

import pytest
import yaml

from tallytree import errors
from tallytree.memory.v1 import memory_pb2 as pb
from tallytree_runtime.ids import new_id
from tests.memory.calls import FISCAL_YEAR, REGION, add, forget, listed, recall, remember, turn
from tests.support.errors import fails_with

CASES = yaml.safe_load(Path(__file__).with_name("corrections.yaml").read_text(encoding="utf-8"))


async def history(memory, held):
    request = pb.GetMemoryHistoryRequest(memory_id=held.memory_id)
    return [old.text for old in (await memory.GetMemoryHistory(request)).memories]


async def update(memory, held, **fields):
    request = pb.UpdateMemoryRequest(memory_id=held.memory_id, **fields)
    return (await memory.UpdateMemory(request)).memory


@pytest.mark.parametrize(("old", "new"), CASES["corrects"])
async def test_a_correction_supersedes_and_keeps_history(memory, old, new):
    await add(memory, old)
    [held] = await add(memory, new)
    assert await listed(memory) == [new]
    assert await history(memory, held) == [old]


@pytest.mark.parametrize("facts", CASES["coexist"])
async def test_facts_that_can_both_hold_both_stay(memory, facts):
    await add(memory, *facts)
    assert await listed(memory) == facts


@pytest.mark.parametrize(("fact", "repeat"), CASES["repeats"])
async def test_a_repeat_in_other_words_is_merged(memory, fact, repeat):
    await add(memory, fact)
    await add(memory, repeat)
    assert await listed(memory, include_superseded=True) == [fact]


@pytest.mark.parametrize(("fact", "message", "known"), CASES["elliptic"])
async def test_a_correction_may_leave_out_its_subject(memory, fact, message, known):
    await remember(memory, fact)
    response = await memory.Remember(pb.RememberRequest(text=message))
    assert [old.text for old in response.superseded] == [fact]
    assert await listed(memory) == [known]


async def test_only_the_corrected_fact_is_recalled_however_much_came_between(memory):
    for message in (FISCAL_YEAR, REGION, "I like coffee", "it starts in July now"):
        await remember(memory, message, source_graph_id=new_id())
    found = await recall(memory, "when does our fiscal year start?", top_k=1)
    assert found == ["our fiscal year starts in July now"]
    assert FISCAL_YEAR not in await recall(memory, FISCAL_YEAR)


@pytest.mark.parametrize(
    "message", ["it is late now", "it closes at 5 now", "it starts in July now?"]
)
async def test_a_pronoun_with_no_clear_subject_is_no_fact(memory, message):
    await remember(memory, f"{FISCAL_YEAR}. {REGION}", source_graph_id=new_id())
    assert await remember(memory, message, source_graph_id=new_id()) == []


async def test_going_back_to_an_old_value_is_a_correction_too(memory):
    *_, back = await add(memory, REGION, "my region is south", REGION)
    assert await listed(memory) == [REGION]
    assert await history(memory, back) == [REGION, "my region is south"]


async def test_an_edit_keeps_the_id_and_the_old_text(memory):
    [held] = await add(memory, REGION)
    await recall(memory, REGION)
    edited = await update(memory, held, text="I like coffee", metadata_json='{"a": 1}')
    assert (edited.memory_id, edited.metadata_json) == (held.memory_id, '{"a": 1}')
    assert await recall(memory, "coffee") == ["I like coffee"]
    assert await recall(memory, "north region") == []
    assert await history(memory, held) == [REGION]


async def test_a_bad_edit_changes_nothing(memory, stranger):
    old, new, other = await add(memory, REGION, "my region is south", FISCAL_YEAR)
    with fails_with(errors.FailedPrecondition, "MEMORY_SUPERSEDED"):
        await update(memory, old, text="x")
    with fails_with(errors.AlreadyExists, "FACT_ALREADY_HELD"):
        await update(memory, new, text=other.text.upper())
    with fails_with(errors.InvalidArgument, "EMPTY_TEXT"):
        await update(memory, new, text=" ")
    with fails_with(errors.InvalidArgument, "INVALID_METADATA"):
        await update(memory, new, metadata_json="[]")
    for call in (update(stranger, new, text="x"), history(stranger, new)):
        with fails_with(errors.NotFound, "MEMORY_NOT_FOUND"):
            await call
    assert await listed(memory) == [new.text, other.text]


async def test_forgetting_takes_the_history_and_leaves_no_trace_on_disk(server, memory):
    *_, held = await add(memory, "my city is Zanzibarium", "my city is Quitonia")
    await recall(memory, "my city")
    assert await forget(memory, held.memory_id) == 1
    assert await listed(memory, include_superseded=True) == []
    for path in server.settings.home.glob("memory.sqlite*"):
        assert b"Zanzibarium" not in path.read_bytes()
        assert b"Quitonia" not in path.read_bytes()


async def test_search_and_list_filter_by_metadata(memory):
    def tagged(text, **metadata):
        return pb.Memory(text=text, metadata_json=json.dumps(metadata))

    crowd = [tagged(f"I like coffee number {n}", team="a") for n in range(60)]
    await add(memory, *crowd, tagged("I like tea", team="b", on=True), tagged("I like milk", on=1))
    for chosen in ('{"team": "b"}', '{"on": true}'):
        assert await recall(memory, "I like coffee", metadata_filter_json=chosen) == ["I like tea"]
        assert await listed(memory, metadata_filter_json=chosen) == ["I like tea"]
    assert await recall(memory, "I like coffee", metadata_filter_json='{"team": "c"}') == []


async def test_examples_are_found_only_when_asked_for_and_the_newest_stands(memory):
    def example(version):
        return pb.Memory(text="weekly numbers", kind=pb.MEMORY_KIND_EXAMPLE, metadata_json=version)

    await add(memory, example('{"v": 1}'), example('{"v": 2}'))
    assert await recall(memory, "weekly numbers") == []
    request = pb.SearchMemoriesRequest(query="the weekly numbers", kind=pb.MEMORY_KIND_EXAMPLE)
    [match] = (await memory.SearchMemories(request)).matches
    assert match.memory.metadata_json == '{"v": 2}'


async def test_a_turn_is_found_by_the_question_before_it_and_by_its_month(memory):
    lines = [
        "Where did the team go for the retreat?",
        "Lisbon, of all places.",
        "The printer broke.",
    ]
    await add(memory, *(turn(line, time="2024-05-02T10:00") for line in lines))
    await add(memory, turn("The printer broke.", time="2024-08-02T10:00", memory_id="august"))
    assert lines[1] in await recall(memory, "where was the team retreat", top_k=2)
    request = pb.SearchMemoriesRequest(query="what broke in August?", top_k=1)
    assert (await memory.SearchMemories(request)).matches[0].memory.memory_id == "august"


async def test_indexing_reports_its_progress_once(memory):
    async def steps():
        stream = memory.IndexMemories(pb.IndexMemoriesRequest())
        return [(step.done_count, step.total_count) async for step in stream]

    await add(memory, *(turn(f"line {n}") for n in range(130)))
    assert await steps() == [(128, 130), (130, 130)]
    assert await steps() == []


async def test_the_nodes_that_stated_forgotten_facts_are_known(memory, stranger):
    async def forgotten(caller):
        request = pb.FindForgottenRequest(source_node_ids=nodes)
        return set((await caller.FindForgotten(request)).source_node_ids)

    nodes = [new_id() for _ in range(3)]
    for node, fact in zip(nodes, (FISCAL_YEAR, REGION, "my region is south"), strict=True):
        [held] = await remember(memory, fact, source_node_id=node)
    assert await forgotten(memory) == set()
    await forget(memory, held.memory_id)
    assert (await forgotten(memory), await forgotten(stranger)) == (set(nodes[1:]), set())
    await forget(memory, all=True)
    assert await forgotten(memory) == set(nodes)
