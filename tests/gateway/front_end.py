"""What a front end sends."""

import base64
from dataclasses import dataclass
from urllib.parse import quote

import httpx

from tests.support.gateway import events_of

# Without memory, no test here waits for the embedding model.
SERVICES = ("orchestrator", "graphstore", "sqlgen")
INVOKE = "/api/function-generation/invoke"
STREAM = "/api/function-generation/stream"
CANCEL = "/api/function-generation/cancel"
QUERY = "/api/function-page/query"
BY_CHANNEL = [["retail", 4], ["online", 3], ["wholesale", 1]]


@dataclass
class FrontEnd:
    http: httpx.AsyncClient
    user: str

    @property
    def headers(self):
        return {"X-Tallytree-User": quote(self.user)}

    def body(self, text, extra=None, **fields):
        return {
            "session_id": "s1",
            "input_payload": {"text_content": text},
            "extra_params": {"user_id": self.user} | (extra or {}),
        } | fields

    async def invoke(self, text, extra=None, **fields):
        return ok(await self.http.post(INVOKE, json=self.body(text, extra, **fields)))

    async def stream(self, text, extra=None, *, after=None, **fields):
        headers = {"Last-Event-ID": after} if after else {}
        response = await self.http.post(
            STREAM, json=self.body(text, extra, **fields), headers=headers
        )
        assert response.status_code == 200, response.text
        return events_of(response.text)

    async def post(self, path, json=None, **options):
        return await self.http.post(path, json=json, headers=self.headers, **options)


def ok(response):
    assert response.status_code == 200, response.text
    return response.json()


def refusal(response):
    return response.status_code, response.json()["error"]["reason"]


def rows_of(answer):
    [result] = answer["data"]["preview_results"]
    return result["rows"]


def query_of(answer, **values):
    page = answer["data"]["page_schema"]
    artifacts = [source["sql"] for source in page["dataSources"].values()]
    return {"page_id": page["pageId"], "queries": [{"artifact_id": a} | values for a in artifacts]}


async def blocks_of(response):
    """Each event or comment of an open stream, as it arrives."""
    pending = ""
    async for text in response.aiter_text():
        *whole, pending = (pending + text).split("\n\n")
        for block in whole:
            yield block


async def read_until(blocks, wanted):
    seen = []
    async for block in blocks:
        seen += events_of(block)
        if wanted in block:
            return seen
    raise AssertionError(f"The stream ended without {wanted!r}: {seen}")


async def attach(user, command, name, content):
    file = {"name": name, "content": base64.b64encode(content).decode()}
    request = {"text": command, "attachments": [file]}
    run = ok(await user.post("/api/rpc/orchestrator/Invoke", request))["run"]
    tree = ok(
        await user.post("/api/chat", {"message": "/help", "graph_id": run["conversation_id"]})
    )
    [attachment_id] = tree["graph_visualization_data"]["nodes"][0]["data"]["attachment_ids"]
    return f"/api/attachments/{attachment_id}"
