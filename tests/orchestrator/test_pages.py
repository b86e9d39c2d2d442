import json

from tallytree.common.v1.common_pb2 import Clock, QueryResult
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree.sqlgen.v1 import sqlgen_pb2
from tallytree.values import to_row
from tallytree_orchestrator.runs import rows
from tests.orchestrator.people import kinds, prose, rows_of, stages
from tests.support.shop import reference_rows


async def test_a_request_becomes_rows_a_page_and_two_nodes(ann, shop):
    run = await ann.invoke("orders by channel")
    answer = run.answer

    assert (run.state, answer.status) == (pb.RUN_STATE_SUCCEEDED, pb.ANSWER_STATUS_ANSWERED)
    expected = reference_rows(shop, "SELECT channel, COUNT(*) FROM orders GROUP BY 1")
    assert sorted(rows_of(answer)) == expected
    assert answer.planner == "builtin"
    page = (await ann.peers.sqlgen.GetPage(sqlgen_pb2.GetPageRequest(page_id=answer.page_id))).page
    (artifact,) = page.artifacts
    assert json.loads(answer.page_json) == json.loads(page.page_json)
    assert answer.results[0].artifact_id == artifact.artifact_id
    assert answer.reply == f"{page.title}\n{artifact.component.reading}"
    message, reply = await ann.nodes(run.conversation_id)
    assert message == {
        "id": run.message_node_id,
        "type": "user",
        "parent": "",
        "text": "orders by channel",
        "run_id": run.run_id,
    }
    assert reply == {
        "id": answer.node_id,
        "type": "assistant",
        "parent": run.message_node_id,
        "text": answer.reply,
        "run_id": run.run_id,
        "status": "answered",
        "source_id": page.source_id,
        "page_id": page.page_id,
        "page_title": page.title,
        "last_page_id": page.page_id,
        "artifact_ids": [artifact.artifact_id],
    }
    assert [graph.title for graph in await ann.graphs()] == ["orders by channel"]


async def test_events_tell_each_stage_and_add_up_to_the_answer(ann):
    events = await ann.ask("orders by channel")

    assert [event.sequence for event in events] == list(range(1, len(events) + 1))
    assert (kinds(events)[0], kinds(events)[-1]) == ("context_snapshot", "complete")
    assert stages(events) == ["recall", "extract", "theme", "confirm", "preview", "build"]
    assert kinds(events).count("reasoning_delta") == len(stages(events))
    data = [e.data_content.WhichOneof("data") for e in events if e.HasField("data_content")]
    assert data == ["sql_result", "preview_result", "page_schema_json", "save_result"]
    answer = events[-1].complete
    assert prose(events) == answer.reply
    assert answer.results[0].sql
    assert not answer.results[0].rows


async def test_relative_dates_use_the_clock_of_the_request(ann, shop):
    answer = await ann.answer("how many orders last month", clock=Clock(now="2024-04-15"))

    march = "SELECT COUNT(*) FROM orders WHERE ordered_at LIKE '2024-03-%'"
    assert rows_of(answer) == reference_rows(shop, march)


async def test_a_cut_result_says_so(ann):
    answer = await ann.answer("orders by channel", max_rows=2)

    assert len(rows_of(answer)) == 2
    assert answer.results[0].truncated
    assert "only the first 2 rows" in answer.reply


async def test_100_000_rows_stream_in_small_parts_and_are_cut_to_fit_a_response(ann):
    events = await ann.ask("list readings", source="readings", max_rows=100_000)

    assert max(event.ByteSize() for event in events) < 1_000_000
    assert sum(len(event.data_content.preview_result.rows) for event in events) == 100_000
    assert not events[-1].complete.results[0].truncated
    run = await ann.get(events[0].run_id)
    assert run.ByteSize() < 4_000_000
    assert run.answer.results[0].truncated
    assert len(run.answer.results[0].rows) > 10_000


def test_a_large_part_is_split_without_losing_or_reordering_rows():
    whole = QueryResult(component_id="c1", sql="SELECT 1")
    whole.rows.extend(to_row([n, "x" * 300_000]) for n in range(7))

    first, *rest = parts = list(rows.split(whole))

    assert [row for part in parts for row in part.rows] == list(whole.rows)
    assert max(part.ByteSize() for part in parts) < 1_000_000
    assert first.sql == "SELECT 1"
    assert {(part.component_id, part.sql) for part in rest} == {("c1", "")}


async def test_what_the_data_cannot_answer_is_declined_with_suggestions(ann):
    run = await ann.invoke("orders by planet")

    assert (run.state, run.answer.status) == (pb.RUN_STATE_SUCCEEDED, pb.ANSWER_STATUS_DECLINED)
    assert "planet" in run.answer.problem.message
    assert "You could ask:" in run.answer.reply
    assert not run.answer.page_id
    assert (await ann.nodes(run.conversation_id))[-1]["status"] == "declined"


async def test_a_request_to_change_data_is_declined(ann):
    answer = await ann.answer("delete all orders")

    assert (answer.status, answer.problem.reason) == (pb.ANSWER_STATUS_DECLINED, "READ_ONLY")
