import re
from importlib import resources

import pytest
import yaml

from tallytree.values import from_row
from tallytree_orchestrator.agent.branch import TAIL_NODES
from tallytree_orchestrator.language.phrasebook import detect_language
from tests.orchestrator.people import AMBIGUOUS, rows_of, stages

PAGE_STAGES = ["extract", "theme", "confirm", "preview", "build"]


def narration(events):
    said, stage = {}, ""
    for event in events:
        stage = event.progress.stage or stage
        said[stage] = said.get(stage, "") + event.reasoning_delta.text
    return said


async def test_the_stages_say_what_was_picked_out_and_what_will_be_shown(ann):
    events = await ann.ask("number of orders by channel in March 2024", skip_memory=True)

    said = narration(events)
    assert stages(events) == PAGE_STAGES
    assert re.search(r"Time: .*2024.*Measures: .*Components: ", said["extract"])
    assert "freely" in said["theme"]
    assert "channel" in said["confirm"].lower()


async def test_an_ambiguous_request_pauses_at_the_third_stage(ann):
    assert stages(await ann.ask(**AMBIGUOUS, skip_memory=True)) == PAGE_STAGES[:3]


async def test_the_components_of_a_template_are_reported_in_order(ann):
    events = await ann.ask("overview of orders")

    answer = (await ann.get(events[0].run_id)).answer
    order = [result.component_id for result in answer.results]
    parts = [e.data_content.preview_result for e in events]
    assert len(order) > 2
    assert [part.component_id for part in parts if part.component_id] == order
    assert all(list(map(from_row, result.rows)) for result in answer.results)
    assert "overview template" in narration(events)["theme"]


async def test_the_explanation_comes_only_when_asked_for(ann):
    assert "channel" in "\n".join((await ann.answer("orders by channel", explain=True)).explanation)
    assert not (await ann.answer("orders by channel")).explanation


@pytest.mark.parametrize(("text", "script"), [("你好", "[\u3400-\u9fff]"), ("привет", "[а-я]")])
async def test_narration_and_replies_are_in_the_users_language(ann, text, script):
    events = await ann.ask(text)

    said = [e.progress.text or e.reasoning_delta.text or e.content_delta.text for e in events]
    assert all(re.search(script, sentence[:20]) for sentence in filter(None, said))


@pytest.mark.parametrize(
    ("text", "language"),
    [("orders in 北京", "en"), ("按 BillingCountry 统计", "zh"), ("выручка по channel", "ru")],
)
def test_a_name_in_another_script_does_not_change_the_language(text, language):
    assert detect_language(text) == language


def test_every_language_has_every_sentence_with_the_same_fields():
    languages = {}
    for file in (resources.files("tallytree_orchestrator.language") / "replies").iterdir():
        fields = languages.setdefault(file.name.partition(".")[0], {})
        for key, text in yaml.safe_load(file.read_bytes()).items():
            assert key not in fields
            fields[key] = sorted(re.findall(r"{(\w+)", text))
    english, *others = languages.values()
    assert others == [english, english]


async def test_a_follow_up_finds_the_page_however_long_ago_it_was(ann):
    here = {"conversation_alias": "long", "skip_memory": True}
    await ann.answer("number of orders by channel", **here)
    for _ in range(TAIL_NODES // 2 + 1):
        await ann.answer("approve", **here)

    assert rows_of(await ann.answer("top 1", **here)) == [("retail", 4)]
