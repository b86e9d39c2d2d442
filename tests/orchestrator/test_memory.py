import socket

import pytest

from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.language.intent import beyond_facts
from tallytree_orchestrator.language.phrasebook import Phrasebook, detect_language
from tests.orchestrator.people import Person, prose
from tests.support.hosting import free_port, hosted

ANSWERED, DECLINED = pb.ANSWER_STATUS_ANSWERED, pb.ANSWER_STATUS_DECLINED


@pytest.mark.parametrize(
    ("statement", "question", "fact"),
    [
        ("my region is north", "what is my region?", "my region is north"),
        (
            "Please remember that the fiscal year starts in April.",
            "when does the fiscal year start?",
            "the fiscal year starts in April",
        ),
        ("I live in Oslo", "what do you know about me?", "I live in Oslo"),
        ("Мой регион — север", "Какой мой регион?", "Мой регион — север"),
        ("我的地区是北方", "我的地区是什么？", "我的地区是北方"),
    ],
)
async def test_a_fact_is_acknowledged_and_answers_the_next_turn(ann, statement, question, fact):
    events = await ann.ask(statement)
    assert await ann.facts() == [fact]
    phrase = Phrasebook(detect_language(fact))
    assert (events[-1].complete.status, prose(events)) == (ANSWERED, phrase("noted", fact=fact))
    assert "extract" not in {event.progress.stage for event in events}

    answer = await ann.answer(question)

    assert (answer.status, answer.reply) == (ANSWERED, phrase.listing("known", [fact]))
    assert len(answer.used_memory_ids) == 1


async def test_a_fact_beside_a_request_is_kept_and_the_request_is_served(ann):
    answer = await ann.answer("I live in Lima. Show orders by channel")

    assert answer.page_id
    assert "I'll remember: I live in Lima" in answer.reply
    assert await ann.facts() == ["I live in Lima"]


@pytest.mark.parametrize(
    ("text", "caution", "facts"),
    [
        ("From now on, only online orders", "this_page_only", []),
        ("only online orders from now on", "this_page_only", []),
        ("remember that orders exclude retail", "no_standing_filter", ["orders exclude retail"]),
        (
            "/remember I only want online orders",
            "no_standing_filter",
            ["I only want online orders"],
        ),
    ],
)
async def test_a_wish_that_later_pages_will_not_follow_says_so(ann, text, caution, facts):
    answer = await ann.answer(text)
    later = await ann.answer("number of orders")

    assert answer.reply.endswith(Phrasebook("en")(caution))
    assert await ann.facts() == facts
    assert later.reply == "Orders\nNumber of rows in orders."


async def test_a_fact_does_not_pass_for_the_answer_to_a_refused_request(ann):
    await ann.answer("my region is north")

    for text in ("what is my revenue by planet in my region?", "I live in Lima. Orders by planet"):
        assert (await ann.answer(text)).status == DECLINED


async def test_a_question_about_another_users_fact_is_not_answered(ann, server, user):
    await ann.answer("my region is north")

    answer = await Person(server, f"{user}2").answer("what is my region?")

    assert (answer.status, answer.problem.reason) == (DECLINED, "NOT_KNOWN")


async def test_skip_memory_neither_recalls_nor_remembers(ann):
    await ann.answer("my region is north")

    await ann.answer("I live in Oslo", skip_memory=True)

    assert "north" not in (await ann.answer("what is my region?", skip_memory=True)).reply
    assert await ann.facts() == ["my region is north"]


async def test_with_memory_down_a_page_works_and_nothing_is_promised(another):
    async with another(memory_address=f"127.0.0.1:{free_port()}") as ann:
        page = await ann.answer("orders by channel")
        fact = await ann.answer("remember that I like tea")
        question = await ann.answer("what is my region?")

    assert (page.status, "Memory is down" in page.reply) == (ANSWERED, True)
    assert (fact.status, "Memory is down" in fact.reply) == (DECLINED, True)
    assert question.problem.reason == "MEMORY_UNAVAILABLE"


async def test_with_memory_down_a_fact_is_said_not_to_be_remembered(another):
    english = "Memory is down, so nothing was remembered. Say it again once it is back."
    expected = {
        "remember that I work in finance": english,
        "Could you please remember that I like tea?": english,
        "I work in finance": english,
        # These have words of the data, and the planner would make a page of the first.
        "From now on, only online orders": english,
        "remember that revenue excludes refunded orders": english,
        "remember to delete the cancelled orders": english,
        "For the record, orders by status": english,
        "Запомни: заказы по каналам": Phrasebook("ru")("cannot_remember"),
        "记住按渠道的订单数": Phrasebook("zh")("cannot_remember"),
        "Запомни, что я работаю в финансах": Phrasebook("ru")("cannot_remember"),
        "请记住我在财务部工作": Phrasebook("zh")("cannot_remember"),
    }
    async with another(memory_address=f"127.0.0.1:{free_port()}") as ann:
        answers = {text: await ann.answer(text) for text in expected}
        question = await ann.answer("do you remember my name?")
        joke = await ann.answer("tell me a joke")

    assert {text: answer.reply for text, answer in answers.items()} == expected
    assert {answer.problem.reason for answer in answers.values()} == {"MEMORY_UNAVAILABLE"}
    assert "can't look that up" in question.reply
    assert "nothing was remembered" not in joke.reply


async def test_a_memory_that_never_answers_does_not_hold_a_page_for_ever(another):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        async with another(memory_address=address, call_timeout_seconds=3) as ann:
            answer = await ann.answer("orders by channel")

    assert answer.page_id
    assert "Memory is down" in answer.reply


@pytest.mark.parametrize("text", ["hello", "What can you do?", "Привет!", "你好"])
async def test_a_greeting_is_answered_with_suggestions(ann, text):
    answer = await ann.answer(text)

    assert (answer.status, "\n- " in answer.reply) == (ANSWERED, True)


@pytest.mark.parametrize("text", ["tell me a joke", "hello, write me a poem", "?!"])
async def test_without_a_model_other_talk_is_declined(ann, text):
    assert (await ann.answer(text)).status == DECLINED


async def test_with_no_source_a_request_is_told_how_to_connect_one(tmp_path):
    async with hosted(tmp_path) as server:
        ann = Person(server, "ann")
        request, greeting = await ann.answer("orders by channel"), await ann.answer("hi")
        fact = await ann.answer("my region is north")

    assert (request.status, request.problem.reason) == (DECLINED, "NO_SOURCE")
    assert "--data" in request.reply
    assert greeting.status == fact.status == ANSWERED


@pytest.mark.parametrize(
    ("text", "facts", "rest"),
    [
        ("Hi! By the way, I  like tea, thanks", ["I like tea"], ""),
        ("Could you remember that I like tea?", ["I like tea"], ""),
        ("I like tea, and show orders by week", ["I like tea"], "show orders by week"),
        ("and by week", [], "and by week"),
    ],
)
def test_only_what_a_message_asks_for_is_planned(text, facts, rest):
    assert beyond_facts(text, facts) == rest
