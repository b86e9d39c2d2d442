import pytest

from tallytree.errors import ResourceExhausted
from tallytree_gateway.errors import error_response
from tests.gateway.front_end import FrontEnd, attach, ok, refusal, rows_of
from tests.media.samples import NOTES, PNG
from tests.support.gateway import events_of

CSV = "day,city,amount\n03/04/2024,Oslo,5\n05/06/2024,北京,7\n".encode()


async def test_messages_have_their_proto_names_and_defaults(ann):
    assert ok(await ann.post("/api/rpc/sqlgen/ListPages")) == {"pages": [], "next_page_token": ""}


async def test_a_stream_has_an_event_for_each_message_and_exact_integers(ann):
    request = {"text": "total units by account", "source": "ledger"}
    response = await ann.post("/api/rpc/orchestrator/Ask", request)
    events = [event["data"] for event in events_of(response.text)]
    assert [event["sequence"] for event in events] == [str(n + 1) for n in range(len(events))]
    assert events[-1]["complete"]["status"] == "ANSWER_STATUS_ANSWERED"
    assert '{"integer":"9007199254740993"}' in response.text


async def test_an_rpc_that_takes_a_stream_takes_an_array(ann):
    graph = {"graph_id": (await ann.invoke("number of orders"))["data"]["meta"]["conversation_id"]}
    exported = events_of((await ann.post("/api/rpc/graphstore/ExportGraph", graph)).text)
    bob = FrontEnd(ann.http, f"{ann.user}2")
    imported = await bob.post("/api/rpc/graphstore/ImportGraph", [e["data"] for e in exported])
    assert ok(imported)["added_node_count"] == "2"


@pytest.mark.parametrize(
    ("method", "body", "expected"),
    [
        ("sqlgen/DropEverything", {}, (404, "METHOD_NOT_FOUND")),
        ("sqlgen/__class__", {}, (404, "METHOD_NOT_FOUND")),
        ("sqlgen/ListPages", {"page_sise": 1}, (422, "MALFORMED_REQUEST")),
        ("sqlgen/ListPages", [], (422, "MALFORMED_REQUEST")),
        ("sqlgen/AddSource", {"location": "/data/any.sqlite"}, (403, "LOCATION_NOT_ALLOWED")),
        ("orchestrator/WatchRun", {"run_id": "0" * 32}, (404, "RUN_NOT_FOUND")),
        ("memory/ListMemories", {}, (503, "SERVICE_UNAVAILABLE")),
    ],
)
async def test_a_failed_call_has_a_status_and_a_reason(ann, method, body, expected):
    assert refusal(await ann.post(f"/api/rpc/{method}", body)) == expected


async def test_an_upload_takes_its_options_and_can_be_asked_about(ann):
    async def upload(content, **options):
        return await ann.post(
            "/api/uploads", content=content, params={"file_name": "销售.csv"} | options
        )

    async def in_pieces():
        yield CSV[:20]
        yield CSV[20:]

    assert refusal(await upload(CSV)) == (400, "AMBIGUOUS_FILE")
    source = ok(await upload(in_pieces(), date_order="dmy", name="sales"))
    assert source["name"] == "sales"
    answer = await ann.invoke("total amount by month", {"data_source": source["source_id"]})
    assert ["2024-04", 5] in rows_of(answer)

    assert refusal(await upload(b"a,b\n1,2\n", name="sales")) == (409, "SOURCE_NAME_TAKEN")
    replaced = ok(await upload(b"a,b\n1,2\n", name="sales", replace=True))
    assert replaced["source_id"] == source["source_id"]
    assert refusal(await upload(CSV * 50_000)) == (413, "UPLOAD_TOO_LARGE")


@pytest.mark.parametrize("kept", ["UPLOAD", "ATTACHMENT", "CHAIN"])
def test_a_full_quota_invites_no_second_try(kept):
    response = error_response(ResourceExhausted(f"{kept}_QUOTA_EXCEEDED", "There is no room."))
    assert (response.status_code, response.headers.get("retry-after")) == (413, None)


async def test_an_upload_that_is_cut_off_leaves_no_source(ann):
    async def half():
        yield b"a,b\n1,2\n"
        raise InterruptedError

    with pytest.raises(InterruptedError):
        await ann.post("/api/uploads?file_name=cut.csv", content=half())
    # Had the half been kept, its name would be taken.
    assert (
        ok(await ann.post("/api/uploads?file_name=cut.csv", content=b"a,b\n3,4\n"))["name"] == "cut"
    )


async def test_a_picture_is_shown_and_anything_else_is_only_saved(ann, model):
    model.add("A picture.")
    url = await attach(ann, "/analyze", 'фото "1";.html', PNG)
    picture = await ann.http.get(url, headers=ann.headers)
    assert (picture.content, picture.headers["content-type"]) == (PNG, "image/png")
    assert picture.headers["content-disposition"] == (
        'inline; filename="____ _1__.html"; '
        "filename*=UTF-8''%D1%84%D0%BE%D1%82%D0%BE%20%221%22%3B.html"
    )
    assert refusal(await ann.http.get(url)) == (404, "ATTACHMENT_NOT_FOUND")

    notes = await ann.http.get(await attach(ann, "/meet", "a.vtt", NOTES), headers=ann.headers)
    assert notes.headers["content-type"] == "application/octet-stream"
    assert notes.headers["content-disposition"].startswith("attachment;")
    assert "sandbox" in notes.headers["content-security-policy"]
