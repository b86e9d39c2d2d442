from pathlib import Path

import pytest

from tests.client import ambiguity
from tests.gateway.front_end import BY_CHANNEL, INVOKE, FrontEnd, ok, refusal, rows_of
from tests.support.scripted_model import Reply
from tests.support.shop import reference_rows


async def test_a_full_request_gets_the_agreed_shape(site, databases):
    request = {
        "request_id": "r1",
        "session_id": "s1",
        "source": "the-portal",
        "request_time": "2024-04-02T10:00:00+08:00",
        "request_type": "execute",
        "input_payload": {"text_content": "orders by channel", "biz_params": {"user_id": 7}},
        "session_context": None,
        "resource_list": [],
        "extra_params": {"user_id": None, "theme": "dark"},
        "unknown": {"keys": "are accepted"},
    }
    answer = ok(await site.http.post(INVOKE, json=request))
    data = answer.pop("data")

    assert answer.pop("reply_text").startswith("Orders by channel")
    assert answer == {
        "request_id": "r1",
        "session_id": "s1",
        "current_stage": "PREVIEWING",
        "interaction_type": None,
        "session_context": {"context_version": 1, "thread_id": "s1", "workflow_state": {}},
    }
    page, [preview] = data["page_schema"], data["preview_results"]
    assert (preview["columns"], preview["rows"]) == (["channel", "orders"], BY_CHANNEL)
    shown = data["generated_sql_map"]["c1"]
    assert list(map(list, reference_rows(Path(databases[0]), shown))) == BY_CHANNEL
    assert data["sql_results"][0]["sql"] == shown
    artifact_ids = [page["dataSources"]["d1"]["sql"]]
    assert data["save_results"] == [{"page_id": page["pageId"], "artifact_ids": artifact_ids}]
    assert (data["errors"], data["meta"]["message_count"]) == ([], 2)


async def test_text_alone_starts_a_thread_that_its_context_continues(site):
    first = ok(await site.http.post(INVOKE, json={"input_payload": {"text_content": "orders"}}))
    again = {"input_payload": {"text_content": "orders"}, "session_id": "ignored"}
    again["session_context"] = first["session_context"]
    assert ok(await site.http.post(INVOKE, json=again))["data"]["meta"]["message_count"] == 4


@pytest.mark.parametrize("thread", ["会话 / 1", "x" * 5000, "a\0b"], ids=["words", "long", "nul"])
async def test_any_string_names_a_thread_and_a_request_id_may_be_reused(ann, thread):
    await ann.invoke("orders by channel", session_id=thread, request_id="same")
    answer = await ann.invoke("only retail", session_id=thread, request_id="same")
    assert rows_of(answer) == [["retail", 4]]
    assert answer["session_context"]["thread_id"] == thread


async def test_a_thread_is_one_users_and_extra_params_name_the_user_first(ann):
    await ann.invoke("number of orders")
    payload = {"text_content": "number of orders", "biz_params": {"user_id": ann.user}}
    other = await FrontEnd(ann.http, f"{ann.user}2").invoke("", input_payload=payload)
    same = await ann.invoke("", input_payload=payload, extra_params=None)
    assert [each["data"]["meta"]["message_count"] for each in (other, same)] == [2, 4]


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        ("2024-03-31T23:30:00+00:00", 1),
        ("2024-04-01T07:30:00+08:00", 4),
        ("2024-04-15", 4),
        (1713139200000, 4),
        ("1711927800", 1),
    ],
)
async def test_request_time_is_now_in_its_own_zone(ann, now, expected):
    assert rows_of(await ann.invoke("number of orders last month", request_time=now)) == [
        [expected]
    ]


async def test_numbers_keep_every_digit(ann):
    answer = await ann.invoke("total amount and total units by account", {"data_source": "ledger"})
    assert ["cash", "12345678901234567.89", 9007199254740993] in rows_of(answer)


async def test_a_question_is_answered_by_an_interaction(ann):
    asked = await ann.invoke(ambiguity.QUESTION, {"data_source": "flights"})
    assert (asked["current_stage"], asked["interaction_type"]) == ("CONFIRMING", "question")
    assert asked["data"]["page_schema"] is None

    number = ambiguity.number_of_origin(asked["data"]["meta"]["questions"][0]["options"])
    answer = await ann.invoke(number, request_type="interaction")
    assert dict(rows_of(answer)) == ambiguity.BY_ORIGIN
    assert answer["data"]["meta"]["run_id"] == asked["data"]["meta"]["run_id"]


async def test_approvals_are_given_and_edited_by_interactions(ann):
    plan = await ann.invoke("number of orders", {"review": True})
    sql = await ann.invoke("approve", request_type="interaction")
    assert [plan["interaction_type"], sql["interaction_type"]] == ["approval"] * 2
    [approval] = sql["data"]["meta"]["approvals"]
    assert approval["action"] == "sql"

    [key] = approval["arguments"]
    edit = f'edit {{"args": {{"{key}": "SELECT COUNT(*) AS n FROM products"}}}}'
    assert rows_of(await ann.invoke(edit, request_type="interaction")) == [[5]]


async def test_a_refusal_and_a_failed_run_say_why(ann, model):
    declined = await ann.invoke("delete all orders")
    assert (declined["current_stage"], declined["data"]["errors"]) == ("DECLINED", [])
    assert declined["data"]["meta"]["problem"]["reason"] == "READ_ONLY"

    model.add(Reply(status=401))
    failed = await ann.invoke("tell me a joke")
    assert failed["current_stage"] == "FAILED"
    assert failed["data"]["errors"][0]["message"]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"input_payload": {}}, (422, "MALFORMED_REQUEST")),
        ({"request_type": "guess"}, (422, "MALFORMED_REQUEST")),
        ({"input_payload": {"text_content": " "}}, (400, "EMPTY_MESSAGE")),
        ({"request_time": "yesterday"}, (400, "INVALID_CLOCK")),
        ({"extra_params": {"user_id": " "}}, (400, "INVALID_USER")),
        ({"extra_params": {"data_source": "nowhere"}}, (404, "SOURCE_NOT_FOUND")),
    ],
)
async def test_a_bad_request_gets_a_status_and_a_reason(ann, fields, expected):
    assert refusal(await ann.post(INVOKE, ann.body("orders", **fields))) == expected


async def test_chat_gives_the_branch_and_the_whole_tree(ann):
    first = ok(await ann.post("/api/chat", {"message": "orders by channel"}))
    fork = {"graph_id": first["graph_id"], "parent_node_id": first["messages"][-1]["node_id"]}
    await ann.post("/api/chat", {"message": "only retail"} | fork)
    answer = ok(await ann.post("/api/chat", {"message": "only online"} | fork))

    messages, tree = answer["messages"], answer["graph_visualization_data"]
    assert [message["role"] for message in messages] == ["user", "assistant"] * 2
    assert [message["content"] for message in messages[::2]] == ["orders by channel", "only online"]
    assert tree["current_node_id"] == messages[-1]["node_id"]
    texts = {node["id"]: node["data"]["text"] for node in tree["nodes"]}
    below = [texts[e["target"]] for e in tree["edges"] if e["source"] == fork["parent_node_id"]]
    assert (len(texts), below) == (6, ["only retail", "only online"])

    lost = await ann.post("/api/chat", fork | {"message": "hello", "parent_node_id": "0" * 32})
    assert refusal(lost) == (404, "NODE_NOT_FOUND")
