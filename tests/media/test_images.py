import pytest

from tallytree.graphstore.v1 import graphstore_pb2
from tallytree_orchestrator.agent.branch import TAIL_NODES
from tallytree_runtime.ids import new_id
from tests.media.samples import JPEG, NOTES, PNG
from tests.orchestrator.people import prose, until_it_speaks
from tests.support.scripted_model import Reply, Stall, drawn


async def test_image_stores_what_was_drawn_and_leaves_a_typed_node(client, ann, model):
    model.add({"data": [drawn(PNG), drawn(JPEG)]})
    answer = await client.ask("/image A red fox / at dawn")
    names = [file.name for file in answer.attachments]
    assert names == ["a-red-fox-at-dawn.png", "a-red-fox-at-dawn-2.jpg"]
    ids = [file.attachment_id for file in answer.attachments]
    assert [await client.download(id_) for id_ in ids] == [PNG, JPEG]
    _, node = await ann.nodes(answer.conversation_id)
    assert (node["type"], node["prompt"]) == ("image", "A red fox / at dawn")
    assert node["attachment_ids"] == ids


async def test_what_is_no_image_is_not_kept(client, model):
    model.add({"data": [drawn(PNG), drawn(b"<script>")]})
    answer = await client.ask("/image a fox")
    assert (answer.problem.reason, answer.attachments) == ("MODEL_OUTPUT_INVALID", ())


async def test_analyze_streams_the_vision_models_answer_without_its_reasoning(client, ann, model):
    stall = Stall()
    model.add(Reply("<think>hm</think>", "A fox", stall, " asleep."))
    run = client.stream("/analyze what is this?", attachments=[("fox.png", PNG)])
    first = await until_it_speaks(run)
    stall.release()
    assert prose([first, *[event async for event in run]]) == "A fox asleep."
    answer = await run.answer()
    assert answer.reply == "A fox asleep."
    (request,) = model.requests
    assert (request.body["model"], request.text) == ("seer", "what is this?")
    assert request.images == [PNG]
    assert await ann.line(answer.conversation_id) == ["command", "analysis"]


async def test_analyze_finds_the_last_image_of_its_own_branch_however_far_back(client, ann, model):
    model.add({"data": [drawn(PNG)]}, "A photo.", "A fox.", "Still a photo.")
    fox = await client.ask("/image a fox")
    here = {"conversation_id": fox.conversation_id}
    photo = await client.ask("/analyze", attachments=[("photo.jpg", JPEG)], **here)
    chatter, leaf = graphstore_pb2.SaveChangesRequest(graph_id=fox.conversation_id), fox.node_id
    for _ in range(TAIL_NODES + 5):
        node = chatter.nodes.add(node_id=new_id(), type="user", data_json='{"text": "hm"}')
        chatter.edges.add(source_node_id=leaf, target_node_id=node.node_id)
        leaf = node.node_id
    await ann.peers.graphstore.SaveChanges(chatter)

    await client.ask("/analyze", parent_node_id=leaf, **here)
    await client.ask("/analyze and now?", parent_node_id=photo.node_id, **here)
    assert [request.images for request in model.requests[2:]] == [[PNG], [JPEG]]


async def test_a_model_that_cannot_see_says_which_setting_to_give(client, model):
    model.add(Reply(status=500, error="image input is not supported"))
    answer = await client.ask("/analyze", attachments=[("fox.png", PNG)])
    assert answer.problem.reason == "MODEL_REFUSED"
    assert "TALLYTREE_VISION_MODEL" in answer.reply


@pytest.mark.parametrize(
    ("text", "files", "reason"),
    [
        ("/image", [], "MISSING_ARGUMENT"),
        ("/analyze what is this?", [], "NO_ATTACHMENT"),
        ("/analyze", [("notes.png", NOTES)], "NOT_AN_IMAGE"),
    ],
)
async def test_with_nothing_to_work_on_no_model_is_asked(client, model, text, files, reason):
    answer = await client.ask(text, attachments=files)
    assert (answer.status, answer.problem.reason, model.requests) == ("declined", reason, [])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("/image a fox", "set TALLYTREE_IMAGE_MODEL"),
        ("/image рыжая лиса", "задайте TALLYTREE_IMAGE_MODEL"),
        ("/analyze 这是什么图片", "TALLYTREE_VISION_MODEL 中"),
    ],
)
async def test_a_missing_model_names_its_setting(bare, text, words):
    answer = await bare.ask(text)
    assert (answer.status, answer.problem.reason) == ("declined", "MODEL_NOT_SET")
    assert words in answer.reply
