"""A real OpenAI-compatible server on a loopback port, which says what a test tells it to.

    with ScriptedModel("Hello there.", Reply(json={"answer": 4})) as model:
        async with hosted(home, **model.settings) as server: ...
        subprocess.run([...], env=os.environ | model.environment)
        assert "my region" in model.requests[0].text

Each request takes the script's next entry; `model.add(...)` appends more. An entry is a `Reply`, a
string (streamed word by word), a dict (as JSON), or a function from the `Request` to one of those.
Once the script has run out, `otherwise` answers; without it the answer is a 404.

    Reply("Hel", "lo")                             text in exactly these chunks
    Reply(tool_calls=[("search", {"text": "x"})])  arguments given as a string are sent as they are
    Reply(status=429, error="slow down", headers={"Retry-After": "0"})
    Reply('{"sql": "SEL', finish="length")         finish=None ends the stream with no reason
    ScriptedModel(otherwise=lambda request: {...} if request.schema else "Hi.")

A `Stall` among the chunks holds the reply there, until it is released or the client hangs up:

    stall = Stall()
    model.add(Reply("So far", stall, " and the rest."))
    await stall.reached()
    stall.release()          # or cancel the caller, and then: await model.disconnected()

A request for images takes its entry from the same script: `Reply(json={"data": [drawn(png)]})`.
`model.publish(png)` gives a URL that serves those bytes, and `model.downloads` the headers it got.

The server runs in threads, so blocking tests can use it too: `stall.is_reached.wait(60)`.
"""

import asyncio
import base64
import json
import re
import select
import socket
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler

from tests.support.loopback import LoopbackServer

PATIENCE_SECONDS = 120


async def _wait_for(event, what):
    assert await asyncio.to_thread(event.wait, PATIENCE_SECONDS), f"{what} never happened"


def drawn(content):
    return {"b64_json": base64.b64encode(content).decode()}


class Stall:
    def __init__(self):
        self.is_reached = threading.Event()
        self.is_released = threading.Event()

    async def reached(self):
        await _wait_for(self.is_reached, "the stall")

    def release(self):
        self.is_released.set()


class Reply:
    def __init__(
        self,
        *chunks,
        json=None,
        tool_calls=(),
        finish="stop",
        status=200,
        error="scripted failure",
        headers=None,
        input_tokens=7,
    ):
        self.chunks = chunks if json is None else (*chunks, *_halves(_dumps(json)))
        self.tool_calls = tool_calls
        self.finish = "tool_calls" if tool_calls and finish == "stop" else finish
        self.status = status
        self.error = error
        self.headers = headers or {}
        self.input_tokens = input_tokens


@dataclass
class Request:
    body: dict
    # By lower-case name.
    headers: dict

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def text(self):
        """The content of all the messages."""
        return "\n".join(part["text"] for part in self._parts if part["type"] == "text")

    @property
    def images(self):
        """The bytes of the images in the messages."""
        urls = (part["image_url"]["url"] for part in self._parts if part["type"] == "image_url")
        return [base64.b64decode(url.partition(";base64,")[2]) for url in urls]

    @property
    def _parts(self):
        for message in self.messages:
            content = message.get("content") or ""
            yield from [{"type": "text", "text": content}] if isinstance(content, str) else content

    @property
    def tools(self):
        """The names of the tools on offer."""
        return [tool["function"]["name"] for tool in self.body.get("tools", ())]

    @property
    def schema(self):
        """The JSON Schema that the reply must fit, if any."""
        return self.body.get("response_format", {}).get("json_schema", {}).get("schema")


class ScriptedModel(LoopbackServer):
    def __init__(self, *script, otherwise=None):
        self.requests = []
        self.otherwise = otherwise
        self.files = {}
        self.downloads = []
        self.has_disconnect = threading.Event()
        self.is_stopped = threading.Event()
        self._script = deque(script)
        self._lock = threading.Lock()
        super().__init__(_Handler)
        self.url = f"{self.origin}/v1"
        self.settings = {"model_url": self.url, "model": "scripted"}
        self.environment = {"TALLYTREE_MODEL_URL": self.url, "TALLYTREE_MODEL": "scripted"}

    def stop(self):
        """From now on the model is down."""
        if not self.is_stopped.is_set():
            self.is_stopped.set()
            super().stop()

    def add(self, *script):
        self._script.extend(script)

    def reset(self):
        """For the next test that shares this server."""
        self.otherwise = None
        for kept in (self._script, self.requests, self.files, self.downloads):
            kept.clear()

    def publish(self, content):
        path = f"/files/{len(self.files)}"
        self.files[path] = content
        return self.origin + path

    async def disconnected(self):
        await _wait_for(self.has_disconnect, "a disconnect")

    def reply_to(self, request):
        with self._lock:
            self.requests.append(request)
            entry = self._script.popleft() if self._script else self.otherwise
        if callable(entry):
            entry = entry(request)
        if isinstance(entry, str):
            return Reply(*re.findall(r"\s*\S+|\s+", entry))
        if isinstance(entry, dict):
            return Reply(json=entry)
        return entry or Reply(status=404, error="the script has run out")


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        model = self.server.owner
        model.downloads.append({name.lower(): value for name, value in self.headers.items()})
        if self.path not in model.files:
            self.send_error(404)
            return
        self.send_response(200)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(model.files[self.path])

    def do_POST(self):
        model = self.server.owner
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path not in ("/v1/chat/completions", "/v1/images/generations"):
            self.send_error(404)
            return
        request = Request(body, {name.lower(): value for name, value in self.headers.items()})
        try:
            self._answer(model.reply_to(request), request, len(model.requests))
        except ConnectionError:
            model.has_disconnect.set()

    def _answer(self, reply, request, number):
        failed = reply.status != 200
        streams = not failed and self.path.endswith("/completions")
        self.send_response(reply.status)
        self.send_header("Content-Type", "text/event-stream" if streams else "application/json")
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        if failed:
            self.wfile.write(_dumps({"error": {"message": reply.error}}).encode())
            return
        if streams:
            self._stream(reply, request, number)
            return
        for chunk in reply.chunks:
            if isinstance(chunk, Stall):
                self._hold(chunk)
            else:
                self.wfile.write(chunk.encode())

    def _stream(self, reply, request, number):
        self._delta({"role": "assistant", "content": ""})
        for chunk in reply.chunks:
            if isinstance(chunk, Stall):
                self._hold(chunk)
            else:
                self._delta({"content": chunk})
        for index, (name, arguments) in enumerate(reply.tool_calls):
            start = {"id": f"call_{number}_{index}", "type": "function", "function": {"name": name}}
            self._delta({"tool_calls": [{"index": index, **start}]})
            for half in _halves(arguments if isinstance(arguments, str) else _dumps(arguments)):
                self._delta({"tool_calls": [{"index": index, "function": {"arguments": half}}]})
        if reply.finish is None:
            return
        self._delta({}, reply.finish)
        if request.body.get("stream_options"):
            read = reply.input_tokens
            usage = {"prompt_tokens": read, "completion_tokens": 1, "total_tokens": read + 1}
            self._event(choices=[], usage=usage)
        self.wfile.write(b"data: [DONE]\n\n")

    def _hold(self, stall):
        stall.is_reached.set()
        while not stall.is_released.is_set():
            readable, _, _ = select.select([self.connection], [], [], 0.02)
            hung_up = readable and not self.connection.recv(1, socket.MSG_PEEK)
            if hung_up or self.server.owner.is_stopped.is_set():
                raise ConnectionAbortedError

    def _delta(self, delta, finish=None):
        self._event(choices=[{"index": 0, "delta": delta, "finish_reason": finish}])

    def _event(self, **fields):
        chunk = {"id": "reply", "object": "chat.completion.chunk", "model": "scripted", **fields}
        self.wfile.write(f"data: {_dumps(chunk)}\n\n".encode())

    def log_message(self, *_):
        pass


def _dumps(value):
    return json.dumps(value, ensure_ascii=False)


def _halves(text):
    return text[: len(text) // 2], text[len(text) // 2 :]
