from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.history.extracts import extract
from tallytree_runtime.model.messages import estimate_tokens
from tests.support.scripted_model import Reply

HERE = {"conversation_alias": "here"}


def is_for_a_summary(request):
    return request.text.startswith("Summarise")


def test_extracts_fit_keep_their_order_and_prefer_substance():
    chatter = [f"[0:00:{n:02}] Vera: Yeah, okay." for n in range(40)]
    launch = "[0:01:00] Omar: We decided to move the launch to 12 May."
    budget = "[0:02:00] Vera: The launch budget is 4000 euros."

    chosen = extract([*chatter[:20], launch, *chatter[20:], budget], 90)

    assert chosen == [launch, budget]
    assert estimate_tokens(extract(["word " * 5000], 90)[0]) <= 90


async def test_without_a_model_the_branch_and_its_meeting_are_summarised_by_extracts(ann):
    assert (await ann.answer("/summarize")).problem.reason == "NOTHING_TO_SUMMARIZE"
    page = await ann.answer("orders by channel", **HERE)
    await ann.answer("orders by status", **HERE)
    await ann.bring_meeting(parent_node_id=page.node_id, **HERE)

    answer = await ann.answer("/summarize", **HERE)

    assert "User: orders by channel" in answer.reply
    assert "status" not in answer.reply
    assert "[0:01:05] Omar: We decided to move the launch to 12 May." in answer.reply
    assert "TALLYTREE_MODEL" in answer.reply
    assert (await ann.nodes(answer.conversation_id))[-1]["type"] == "summary"


async def test_a_meeting_that_was_not_remembered_is_summarised_too(ann):
    await ann.bring_meeting(skip_memory=True, **HERE)

    assert "12 May" in (await ann.answer("/summarize", **HERE)).reply


async def test_the_model_writes_the_summary_and_extracts_stand_in_for_it(chatter, model):
    model.add("A penguin walks in.", "They shared a joke.", Reply(status=401))
    await chatter.answer("tell me a joke", **HERE)

    written = await chatter.answer("/summarize", **HERE)
    extracted = await chatter.answer("/summarize", **HERE)

    assert written.reply == "They shared a joke."
    assert "Agent: A penguin walks in." in model.requests[1].text
    assert (extracted.status, "penguin" in extracted.reply) == (pb.ANSWER_STATUS_ANSWERED, True)


async def test_a_long_branch_is_summarised_once_and_later_turns_build_on_that(another, model):
    def reply(request):
        count = len(model.requests)
        return f"Gist {count}." if is_for_a_summary(request) else f"Reply {count}. " + "word " * 130

    model.otherwise = reply
    async with another(**model.settings, model_input_tokens=2000) as ann:
        await ann.answer("my region is north", **HERE)
        while not any(map(is_for_a_summary, model.requests)):
            await ann.answer("tell me a joke", **HERE)
        answer = await ann.answer("tell me a joke", **HERE)
        before = list(model.requests)
        types = await ann.line(answer.conversation_id)

        await ann.forget("north")
        await ann.answer("tell me a joke", **HERE)

    gist = f"Gist {len(before) - 2}."
    assert types[-5:] == ["user", "summary", "assistant", "user", "assistant"]
    assert max(estimate_tokens(request.text) for request in model.requests) < 2000
    assert all(gist in request.text and "Reply 1." not in request.text for request in before[-2:])
    assert f"Reply {len(before) - 3}." in before[-1].text
    # The summary was made from the fact, and so goes with it.
    assert "north" in before[-3].text
    assert not any(gist in r.text or "north" in r.text for r in model.requests[len(before) :])
