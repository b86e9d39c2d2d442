"""What was said once changes later answers: definitions, approved plans and meetings."""

import json

import pytest

from tallytree.memory.v1.memory_pb2 import MEMORY_KIND_EXAMPLE
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.agent.chat.without_model import reply_without_model
from tallytree_orchestrator.language.phrasebook import Phrasebook
from tests.orchestrator.people import AMBIGUOUS, rows_of
from tests.support.shop import reference_rows

HERE = {"conversation_alias": "here"}


async def approved(ann, run):
    while run.answer.pending_inputs:
        run = await ann.decide(run, "approve")
    assert run.answer.page_id
    return run.answer


async def examples(ann):
    return await ann.memories(MEMORY_KIND_EXAMPLE)


async def test_a_definition_changes_a_page_in_a_new_conversation(ann, shop):
    async def count_over(limit):
        answer = await ann.answer("how many big orders")
        assert f"a total over {limit}" in answer.reply
        sql = f"SELECT COUNT(*) FROM orders WHERE total > {limit}"
        assert rows_of(answer) == reference_rows(shop, sql)

    await ann.answer("by big orders I mean a total over 10")
    await count_over(10)
    await approved(ann, await ann.invoke("how many big orders", review=True))

    corrected = await ann.answer("by big orders I mean a total over 95")

    assert corrected.reply.endswith("That replaces: by big orders I mean a total over 10")
    await count_over(95)
    await ann.answer("/forget big orders")
    assert not (await ann.answer("how many big orders")).page_id


async def test_a_corrected_plan_answers_the_same_request_on_that_source(ann, shop):
    request = "number of orders by channel"
    waiting = await ann.invoke(request, review=True)
    corrected = await approved(ann, await ann.decide(waiting, "reject only delivered"))
    (example,) = await examples(ann)

    again = await ann.answer(request)

    sql = "SELECT channel, COUNT(*) FROM orders WHERE status = 'delivered' GROUP BY 1"
    assert sorted(rows_of(again)) == sorted(rows_of(corrected)) == reference_rows(shop, sql)
    assert list(again.used_memory_ids) == [example.memory_id]
    assert (example.text, set(json.loads(example.metadata_json))) == (
        request,
        {"source_id", "proposal"},
    )
    assert len(rows_of(await ann.answer(request, skip_memory=True))) == 3
    assert not (await ann.answer(request, source="parcels")).page_id


async def test_an_option_that_was_chosen_under_review_is_not_asked_for_again(ann):
    asked = await ann.invoke(**AMBIGUOUS, review=True)
    chosen = await approved(ann, await ann.decide(asked, "delivery"))

    assert rows_of(await ann.answer(**AMBIGUOUS)) == rows_of(chosen)


async def test_only_a_reviewed_request_that_stands_alone_becomes_an_example(ann):
    await ann.answer("number of orders by channel", **HERE)
    await approved(ann, await ann.invoke("only delivered", review=True, **HERE))
    await approved(ann, await ann.invoke("orders by status", review=True, skip_memory=True))
    await ann.decide(await ann.invoke("orders by status", review=True), "reject")
    edit = pb.Edit(arguments_json=json.dumps({"sql": f"SELECT '{'x' * 17000}' AS x"}))
    await approved(ann, await ann.decide(await ann.invoke("orders", review=True), edit=edit))
    assert await examples(ann) == []

    await approved(ann, await ann.invoke("number of customers by segment", review=True, **HERE))

    assert [example.text for example in await examples(ann)] == ["number of customers by segment"]


async def test_a_question_about_a_meeting_is_answered_with_speaker_and_time(ann):
    await ann.bring_meeting(**HERE)

    launch = await ann.answer("when is the launch?", **HERE)
    revenue = await ann.answer("What did Vera say about revenue?")
    unheard = await ann.answer("What did Omar say about penguins?")
    page = await ann.answer("what is the revenue from wholesale?")

    assert "- [0:01:05] Omar: We decided to move the launch to 12 May. (weekly" in launch.reply
    assert "[0:02:10] Vera: Revenue from wholesale looks too low" in revenue.reply
    assert (revenue.status, revenue.page_id) == (pb.ANSWER_STATUS_ANSWERED, "")
    assert "Omar" not in revenue.reply
    assert unheard.problem.reason == "NOT_KNOWN"
    assert (bool(page.page_id), list(page.used_memory_ids)) == (True, [])


@pytest.mark.parametrize(
    ("question", "quoted"),
    [
        ("Что Анна сказала про запуск?", ["ru"]),
        ("Что Анна сказала о погоде?", []),
        ("谁提到了预算", ["zh"]),
        ("who will hire drivers", ["en"]),
        ("how is the weather for drivers?", []),
        ("what is the discount?", ["asked", "told", "en", "ru", "zh"]),
    ],
)
def test_only_lines_that_speak_of_what_is_asked_pass_for_its_answer(question, quoted):
    heard = {
        "asked": ["Omar", "[0:00:10] Omar: What discount do they get?"],
        "told": ["Vera", "[0:00:15] Vera: Ten percent."],
        "en": ["Vera", "[0:01:00] Vera: I will hire drivers."],
        "ru": ["Анна", "[0:02:00] Анна: Переносим запуск на 12 мая."],
        "zh": ["李娜", "[0:03:00] 李娜: 预算是四十万。"],
    }
    state = {"request": question, "heard": heard, "recalled": {}, "memory_down": False}

    answer = reply_without_model(state | {"source_id": "", "suggestions": []}, Phrasebook("en"))

    assert list(answer.used_memory_ids) == quoted
    assert answer.problem.reason == ("" if quoted else "NOT_KNOWN")


async def test_with_no_meeting_the_agent_does_not_know_what_was_said(ann):
    answer = await ann.answer("What did Vera say about penguins?")

    assert (answer.problem.reason, answer.reply[:12]) == ("NOT_KNOWN", "I don't know")


async def test_the_model_is_given_the_lines_that_were_recalled(chatter, model):
    model.add("On 12 May.")
    await chatter.bring_meeting()

    await chatter.answer("What did Omar say about the launch?")

    assert "[0:01:05] Omar: We decided" in model.requests[0].messages[0]["content"]
