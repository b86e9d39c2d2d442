"""One streamed HTTP exchange through langchain-openai. Importing this takes seconds."""

import base64
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import openai
from langchain_core import messages as langchain
from langchain_openai import ChatOpenAI

from tallytree_runtime.model.calls import Call
from tallytree_runtime.model.endpoint import Endpoint
from tallytree_runtime.model.failures import Rejection
from tallytree_runtime.model.messages import Image, Message, ToolCall
from tallytree_runtime.proxies import may_use_proxy

_SENT_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length"}
# Ends a reply whose server ignores the token limit.
_MOST_CHARACTERS_PER_TOKEN = 32


@dataclass
class Ending:
    finish_reason: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    tool_fragments: list[langchain.ToolCallChunk] = field(default_factory=list)

    def tool_calls(self) -> list[ToolCall]:
        """Raises ValueError for broken arguments, which LangChain would complete by guessing."""
        calls: list[dict[str, str]] = []
        by_index: dict[int | None, dict[str, str]] = {}
        for fragment in self.tool_fragments:
            call = by_index.get(fragment["index"])
            # Some servers give every call the index 0.
            if call is None or (fragment["name"] and fragment["id"] not in (None, "", call["id"])):
                call = {"id": fragment["id"] or uuid4().hex, "name": "", "arguments": ""}
                by_index[fragment["index"]] = call
                calls.append(call)
            call["name"] = call["name"] or fragment["name"] or ""
            call["arguments"] += fragment["args"] or ""
        decoded = [ToolCall(c["id"], c["name"], json.loads(c["arguments"] or "{}")) for c in calls]
        if not all(isinstance(call.arguments, dict) for call in decoded):
            raise ValueError("a tool's arguments must be an object")
        return decoded


class Transport:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._http = openai.DefaultAsyncHttpxClient(
            event_hooks={"request": [self._set_headers]},
            follow_redirects=False,
            trust_env=may_use_proxy(endpoint.url),
        )
        self._chat = ChatOpenAI(
            model=endpoint.model,
            base_url=endpoint.url,
            api_key=_placeholder_key,
            http_async_client=self._http,
            http_socket_options=(),
            openai_proxy=None,
            use_responses_api=False,
            output_version="v0",
            stream_usage=False,
            # The client keeps the time and retries.
            stream_chunk_timeout=None,
            timeout=None,
            max_retries=0,
        )
        # The SDK would otherwise import this on the event loop, at the first request.
        self._chat.root_async_client.chat.completions.with_raw_response  # noqa: B018

    async def _set_headers(self, request: Any) -> None:
        """The libraries fill headers from OPENAI_* variables, which are meant for other servers."""
        for name in set(request.headers) - _SENT_HEADERS:
            del request.headers[name]
        request.headers["user-agent"] = "tallytree"
        if self._endpoint.key:
            request.headers["authorization"] = f"Bearer {self._endpoint.key}"

    async def exchange(self, call: Call, on_text: Callable[[str], None]) -> Ending:
        """Calls `on_text` for every chunk, also for one without text. Raises Rejection."""
        ending, room = Ending(), call.output_tokens * _MOST_CHARACTERS_PER_TOKEN
        prompt = [_to_langchain(message) for message in call.prompt()]
        try:
            # In `extra_body`, fields go as written and the reply comes back unparsed.
            async for chunk in self._chat.astream(prompt, extra_body=call.body()):
                ending.finish_reason = (
                    chunk.response_metadata.get("finish_reason") or ending.finish_reason
                )
                if chunk.usage_metadata:
                    ending.input_tokens = chunk.usage_metadata["input_tokens"]
                    ending.output_tokens = chunk.usage_metadata["output_tokens"]
                ending.tool_fragments += chunk.tool_call_chunks
                on_text(str(chunk.text))
                room -= len(chunk.text) or 1
                if room < 0:
                    return Ending("length")
        except openai.APIStatusError as error:
            wait = error.response.headers.get("retry-after", "")
            raise Rejection(error.status_code, f"{error.message} {error.body}", wait) from None
        except openai.APIConnectionError:
            raise self._endpoint.unavailable("can't be reached, or hung up") from None
        except openai.APIError as error:
            raise Rejection(500, f"{error.message} {error.body}") from None
        except (ValueError, LookupError, TypeError, AttributeError):
            raise self._endpoint.unavailable("did not answer as OpenAI's chat API does") from None
        return ending

    async def close(self) -> None:
        await self._http.aclose()


async def _placeholder_key() -> str:
    """Keeps the libraries from reading OPENAI_API_KEY, and from building a blocking client."""
    return "unused"


def _image_part(image: Image) -> dict[str, Any]:
    url = f"data:{image.media_type};base64,{base64.b64encode(image.content).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}


def _to_langchain(message: Message) -> langchain.BaseMessage:
    match message.role:
        case "system":
            return langchain.SystemMessage(message.content)
        case "user" if message.images:
            words = {"type": "text", "text": message.content}
            return langchain.HumanMessage([*map(_image_part, message.images), words])
        case "user":
            return langchain.HumanMessage(message.content)
        case "tool":
            return langchain.ToolMessage(message.content, tool_call_id=message.tool_call_id)
        case "assistant":
            calls = [{"id": c.id, "name": c.name, "args": c.arguments} for c in message.tool_calls]
            return langchain.AIMessage(message.content, tool_calls=calls)
