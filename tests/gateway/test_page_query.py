import json
from pathlib import Path

import pytest

from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tests.gateway.front_end import BY_CHANNEL, QUERY, SERVICES, FrontEnd, ok, query_of
from tests.support.gateway import gateway_before, hosted_gateway
from tests.support.scripted_model import Reply
from tests.support.shop import reference_rows

MARCH = {"date_range": {"start_date": "2024-03-01", "end_date": "2024-03-31"}}
BLANK = {"date_range": {"start_date": "", "end_date": None}, "channel": [], "other": ""}


@pytest.fixture(scope="module")
async def answer(site):
    return await FrontEnd(site.http, "анна").invoke("orders by channel")


def result_of(response):
    body = ok(response)
    assert (body["success"], body["error"]) == (True, None)
    [(artifact_id, result)] = body["data"]["results"].items()
    assert result["artifact_id"] == artifact_id
    return result


@pytest.mark.parametrize(
    ("values", "mode", "rows"),
    [
        ({}, "original", BY_CHANNEL),
        ({"form_values": BLANK, "local_values": None}, "original", BY_CHANNEL),
        ({"form_values": MARCH}, "rebuild", [["online", 2], ["retail", 2]]),
        ({"form_values": MARCH, "local_values": BLANK}, "rebuild", [["online", 2], ["retail", 2]]),
        ({"form_values": MARCH, "local_values": {"channel": "retail"}}, "rebuild", [["retail", 2]]),
        ({"form_values": {"channel": ["online", "O'Neil"]}}, "rebuild", [["online", 3]]),
        (
            {"form_values": {"channel": "retail"}, "local_values": {"channel": "online"}},
            "rebuild",
            [["online", 3]],
        ),
    ],
)
async def test_values_requery_with_runnable_sql(site, answer, databases, values, mode, rows):
    result = result_of(await site.http.post(QUERY, json=query_of(answer, **values)))
    assert (result["sql_mode"], result["columns"]) == (mode, ["channel", "orders"])
    assert result["rows"] == rows
    assert list(map(list, reference_rows(Path(databases[0]), result["sql"]))) == rows


@pytest.fixture
async def writing_site(tmp_path, databases, model):
    """Its model may write SQL."""
    async with hosted_gateway(tmp_path, "sqlgen", data=databases[:1], **model.settings) as hosted:
        yield hosted


async def test_sql_is_written_again_by_the_model_or_refused(writing_site, model):
    site = writing_site
    saved = "SELECT sum(total) AS takings FROM orders"
    proposal = pb.Proposal(title="Takings", components=[pb.Component(chart="kpi", sql=saved)])
    building = pb.BuildPageRequest(proposal=proposal, request_text="all our takings")
    page = (await site.services.caller(None).sqlgen.BuildPage(building)).page
    answer = {"data": {"page_schema": json.loads(page.page_json)}}
    model.reset()
    model.add({"sql": f"{saved} WHERE ordered_at >= '2024-03-01' AND ordered_at < '2024-04-01'"})
    model.add(Reply(status=401))

    result = result_of(await site.http.post(QUERY, json=query_of(answer, form_values=BLANK)))
    assert (result["sql_mode"], result["rows"], model.requests) == ("original", [[765]], [])
    result = result_of(await site.http.post(QUERY, json=query_of(answer, form_values=MARCH)))
    assert (result["sql_mode"], result["rows"]) == ("generate_json", [[270]])
    assert "all our takings" in model.requests[0].text

    april = {"date_range": {"start_date": "2024-04-01"}}
    refused = await site.http.post(QUERY, json=query_of(answer, form_values=april))
    assert (refused.status_code, refused.json()["success"]) == (400, False)


async def test_a_saved_condition_can_be_lifted(ann):
    query = query_of(await ann.invoke("number of retail orders"))
    query["queries"][0]["form_values"] = {"channel": {"unrestricted": True}}
    assert result_of(await ann.post(QUERY, query))["rows"] == [[8]]


async def test_each_query_keeps_its_own_form_values(ann):
    query = query_of(await ann.invoke("overview of orders"))
    query["queries"][1]["form_values"] = MARCH
    results = ok(await ann.post(QUERY, query))["data"]["results"].values()
    assert [result["sql_mode"] for result in results][:3] == ["original", "rebuild", "original"]


async def test_a_number_in_a_filter_is_not_rounded(ann):
    answer = await ann.invoke("number of entries with amount at least 1", {"data_source": "ledger"})
    body = json.dumps(query_of(answer, form_values={"amount": {"min": "LOW"}}))
    response = await ann.http.post(
        QUERY,
        content=body.replace('"LOW"', "12345678901234567.89"),
        headers={"Content-Type": "application/json"},
    )
    assert result_of(response)["rows"] == [[1]]


async def test_a_query_that_names_no_one_is_the_pages_askers_after_a_restart_too(site, answer):
    async with gateway_before(site.services, SERVICES) as restarted:
        assert result_of(await restarted.http.post(QUERY, json=query_of(answer)))["rows"]
    as_bob = query_of(answer) | {"extra_params": {"user_id": "bob"}}
    assert (await site.http.post(QUERY, json=as_bob)).json()["reason"] == "PAGE_NOT_FOUND"


async def test_a_streamed_page_can_be_queried_by_no_one_too(ann):
    contents = [event["data"]["event_content"] for event in await ann.stream("orders by channel")]
    [page] = [each["data"] for each in contents if each.get("data_type") == "page_schema"]
    query = query_of({"data": {"page_schema": page}})
    assert result_of(await ann.http.post(QUERY, json=query))["rows"] == BY_CHANNEL


@pytest.mark.parametrize(
    ("page", "values", "reason"),
    [
        ({"page_id": "0" * 32}, {}, "PAGE_NOT_FOUND"),
        ({"page_id": "../service.key"}, {}, None),
        ({}, {"artifact_id": "0" * 32}, "ARTIFACT_NOT_FOUND"),
        ({}, {"form_values": {"colour": "red"}}, "FILTER_NOT_FOUND"),
        ({}, {"form_values": {"date_range": {"from": "2024-01-01"}}}, "INVALID_FILTER_VALUE"),
        ({}, {"form_values": {"date_range": {"start_date": "May"}}}, "INVALID_FILTER_VALUE"),
        ({}, {"form_values": {"channel": [["retail"]]}}, "INVALID_FILTER_VALUE"),
    ],
)
async def test_what_cannot_be_run_is_400_without_success(site, answer, page, values, reason):
    response = await site.http.post(QUERY, json=query_of(answer, **values) | page)
    body = response.json()
    assert (response.status_code, body["success"], body["data"]) == (400, False, None)
    assert body["error"]
    assert reason in (None, body["reason"])


async def test_one_artifact_cannot_have_two_results(site, answer):
    query = query_of(answer)
    query["queries"] += query_of(answer, form_values=MARCH)["queries"]
    assert (await site.http.post(QUERY, json=query)).json()["reason"] == "CONFLICTING_QUERIES"


@pytest.mark.parametrize("body", [{}, {"page_id": "p"}, {"page_id": "p", "queries": [{}]}])
async def test_a_malformed_body_is_422(site, body):
    assert (await site.http.post(QUERY, json=body)).status_code == 422
