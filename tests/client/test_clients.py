import json
from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from tallytree import Client
from tallytree.asking import ask_request
from tallytree.errors import InvalidArgument, NotFound, Unavailable
from tallytree.graphstore.v1.graphstore_pb2 import ListGraphsRequest
from tallytree.sqlgen.v1.sqlgen_pb2 import ListSourcesRequest
from tests.client import ambiguity
from tests.support.errors import fails_with
from tests.support.hosting import free_port, hosted
from tests.support.scripted_model import Reply, ScriptedModel, Stall
from tests.support.shop import reference_rows

BY_CHANNEL = "number of orders by channel"


async def test_ask_gives_python_values_and_their_json(either, client, data):
    answer = await either.call(client.ask, BY_CHANNEL)

    [result] = answer.results
    expected = reference_rows(data.shop, "SELECT channel, COUNT(*) FROM orders GROUP BY 1")
    assert (answer.status, answer.problem) == ("answered", None)
    assert sorted(result.rows) == sorted(expected)
    assert answer.page["pageId"] == answer.page_id
    assert json.loads(json.dumps(answer.to_json())) == answer.to_json()
    assert answer.to_json()["results"][0]["rows"] == list(map(list, result.rows))


async def test_rows_beyond_one_message_arrive_whole_and_exact(either, client, data):
    options = {"source": "readings", "max_rows": 50_000, "skip_memory": True}
    answer = await either.call(client.ask, "total amount by label", **options)

    [result] = answer.results
    assert not result.truncated
    assert sorted(result.rows) == reference_rows(
        data.readings, "SELECT label, amount FROM readings"
    )


async def test_now_may_be_a_date(either, client):
    answer = await either.call(client.ask, "number of orders last month", now=date(2024, 4, 15))
    assert answer.results[0].rows == [(4,)]


async def test_watching_from_any_event_misses_nothing(either, client):
    run = client.stream(BY_CHANNEL)
    events = await either.all(run)
    answer = await either.call(run.answer)
    assert run.last_sequence == len(events)
    assert len(answer.results[0].rows) == 3

    for after in (0, 1, len(events) - 1, len(events)):
        rest = client.watch(run.run_id, after_sequence=after)
        assert await either.all(rest) == events[after:]
        assert await either.call(rest.answer) == answer


async def test_closing_a_stream_leaves_the_run_going(either, client):
    run = client.stream(BY_CHANNEL)
    await either.first(run)
    await either.call(run.close)

    answer = await either.call(client.watch(run.run_id, after_sequence=1).answer)

    assert len(answer.results[0].rows) == 3
    assert await either.call(client.cancel, run.run_id) == answer


async def test_respond_finishes_a_run_that_asked(either, client):
    asked = await either.call(client.ask, ambiguity.QUESTION, source="trips")
    [question] = asked.questions
    assert (asked.status, asked.results) == ("asked", ())

    with fails_with(InvalidArgument, "UNKNOWN_OPTION"):
        await either.call(client.respond, asked.run_id, "99")
    number = ambiguity.number_of_origin(question.options)
    rest = await either.call(client.respond, asked.run_id, number, input_id=question.input_id)

    assert dict((await either.call(rest.answer)).results[0].rows) == ambiguity.BY_ORIGIN


async def test_cancel_ends_the_stream_with_an_error_answer(either, tmp_path):
    stall = Stall()
    with ScriptedModel(Reply("Once ", stall, "more.")) as model:
        async with hosted(tmp_path, **model.settings) as server:
            client = either.connect(server.address)
            run = client.stream("tell me a story", skip_memory=True)
            await either.first(run)
            await stall.reached()

            cancelled = await either.call(client.cancel, run.run_id)

            assert (cancelled.status, cancelled.problem.reason) == ("error", "RUN_CANCELLED")
            assert await either.call(run.answer) == cancelled


async def test_a_decline_is_an_answer_and_a_refusal_is_raised(either, client):
    declined = await either.call(client.ask, "delete all orders")
    assert (declined.status, declined.problem.reason) == ("declined", "READ_ONLY")

    with fails_with(InvalidArgument, "EMPTY_MESSAGE"):
        await either.call(client.ask, "")
    with fails_with(InvalidArgument, "INVALID_TEXT"):
        await either.call(client.ask, "\ud800")


async def test_users_see_only_their_own(either, server, client):
    answer = await either.call(client.ask, BY_CHANNEL)
    other = either.connect(server.address, user="Анна 李")

    assert not (await either.call(other.graphstore.ListGraphs, ListGraphsRequest())).graphs
    with fails_with(NotFound, "RUN_NOT_FOUND"):
        await either.call(other.watch(answer.run_id).answer)


async def test_paging_follows_a_list_to_its_end(either, client):
    request = ListSourcesRequest(page_size=2)

    pages = await either.pages(client.sqlgen.ListSources, request)

    assert [[s.name for s in page.sources] for page in pages] == [["readings", "shop"], ["trips"]]
    assert not request.page_token


async def test_a_service_is_reached_at_its_own_address(either, server):
    down = f"127.0.0.1:{free_port()}"
    client = either.connect(down, sqlgen_address=server.address)

    assert (await either.call(client.sqlgen.ListSources, ListSourcesRequest())).sources
    with fails_with(Unavailable, "SERVICE_UNAVAILABLE", saying=down):
        await either.call(client.ask, BY_CHANNEL)


def test_an_empty_user_is_not_the_default_user():
    with fails_with(InvalidArgument, "INVALID_USER"):
        Client(f"127.0.0.1:{free_port()}", user="")


def test_a_misspelt_option_is_not_ignored():
    with pytest.raises(TypeError, match="sorce"):
        ask_request(BY_CHANNEL, sorce="shop")


def test_a_datetime_brings_its_zone():
    clock = ask_request("", now=datetime(2024, 7, 1, tzinfo=ZoneInfo("Europe/Oslo"))).clock
    assert (clock.now, clock.time_zone) == ("2024-07-01T00:00:00+02:00", "Europe/Oslo")


async def test_an_approval_is_approved_rejected_or_edited(either, client):
    async def after(method, asked, *arguments):
        [approval] = asked.approvals
        run = await either.call(method, asked.run_id, *arguments, input_id=approval.input_id)
        return await either.call(run.answer)

    plan = await either.call(client.ask, BY_CHANNEL, review=True, skip_memory=True)
    sql = await after(client.approve, await after(client.reject, plan, "only retail"))
    with fails_with(InvalidArgument, "SQL_REFUSED"):
        await after(client.edit, sql, {"sql": "DELETE FROM orders"})
    answer = await after(client.edit, sql, {"sql": "SELECT COUNT(*) AS n FROM payments"})

    assert plan.to_json()["approvals"][0]["action"] == "plan"
    assert "retail" in sql.approvals[0].arguments["sql"]
    assert answer.results[0].rows == [(6,)]
