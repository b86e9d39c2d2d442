import pytest

from tallytree.errors import TallytreeError
from tallytree_runtime.model.drawing import MAX_IMAGE_BYTES, draw
from tallytree_runtime.model.endpoint import read_image_endpoint
from tallytree_runtime.settings import Settings
from tests.media.samples import JPEG, MODEL_KEY, PNG
from tests.support.scripted_model import Reply, ScriptedModel, Stall, drawn


def endpoint_of(model, **settings):
    given = model.settings | {"model_api_key": MODEL_KEY, "image_model": "painter"} | settings
    return read_image_endpoint(Settings(_env_file=None, **given))


async def test_images_come_inline_or_by_a_link_that_gets_no_key(model):
    inline = {"url": f"data:image/png;base64,{drawn(PNG)['b64_json']}"}
    model.add({"data": [drawn(PNG), {"b64_json": None, "url": model.publish(JPEG)}, inline]})
    assert await draw(endpoint_of(model), "a fox") == [PNG, JPEG, PNG]
    assert model.requests[0].body == {"model": "painter", "prompt": "a fox"}
    assert model.requests[0].headers["authorization"] == f"Bearer {MODEL_KEY}"
    assert ["authorization" in headers for headers in model.downloads] == [False]


async def test_another_server_never_gets_the_language_models_key(model):
    with ScriptedModel(otherwise={"data": [drawn(PNG)]}) as painter:
        await draw(endpoint_of(model, image_url=painter.url), "a fox")
        await draw(endpoint_of(model, image_url=painter.url, image_api_key="own"), "a fox")
    assert [r.headers.get("authorization") for r in painter.requests] == [None, "Bearer own"]
    assert model.requests == []


def test_there_is_no_default_host():
    assert read_image_endpoint(Settings(_env_file=None, image_model="painter")) is None


async def test_a_plain_link_to_another_host_is_not_followed(model):
    # The same test server, under another name.
    model.add({"data": [{"url": model.publish(PNG).replace("127.0.0.1", "localhost")}]})
    with pytest.raises(TallytreeError, match="neither https nor on its own host"):
        await draw(endpoint_of(model), "a fox")
    assert model.downloads == []


async def test_a_linked_image_has_a_size_limit(model):
    model.add({"data": [{"url": model.publish(bytes(MAX_IMAGE_BYTES + 1))}]})
    with pytest.raises(TallytreeError, match="larger than 24 MiB"):
        await draw(endpoint_of(model), "a fox")


async def test_a_busy_server_is_asked_again(model):
    model.add(Reply(status=429, headers={"Retry-After": "0"}), {"data": [drawn(PNG)]})
    assert await draw(endpoint_of(model), "a fox") == [PNG]


async def test_a_silent_server_times_out(model):
    model.add(Reply(Stall()))
    with pytest.raises(TallytreeError) as failure:
        await draw(endpoint_of(model, model_timeout_seconds=0.2), "a fox")
    assert failure.value.reason == "MODEL_TIMED_OUT"


@pytest.mark.parametrize(
    ("reply", "reason", "words"),
    [
        (Reply(status=401, error=MODEL_KEY), "MODEL_REFUSED", "TALLYTREE_IMAGE_API_KEY"),
        (Reply(status=404), "MODEL_REFUSED", "TALLYTREE_IMAGE_MODEL"),
        (Reply(status=400, error="moderation_blocked"), "MODEL_REFUSED", "content filter"),
        (Reply(status=503, headers={"Retry-After": "0"}), "MODEL_UNAVAILABLE", "IMAGE_URL"),
        ("<html>", "MODEL_UNAVAILABLE", "images API"),
        ({"data": [{"b64_json": "A"}]}, "MODEL_UNAVAILABLE", "images API"),
        ({"data": [{"url": "/files/none"}]}, "MODEL_UNAVAILABLE", "HTTP 404"),
        ({"data": []}, "MODEL_OUTPUT_INVALID", "no image"),
    ],
)
async def test_a_failure_says_what_to_check_and_never_quotes_the_server(
    model, reply, reason, words
):
    model.otherwise = reply
    with pytest.raises(TallytreeError, match=words) as failure:
        await draw(endpoint_of(model), "a fox")
    assert failure.value.reason == reason
    assert MODEL_KEY not in failure.value.message
