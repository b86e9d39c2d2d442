"""The gRPC API as JSON. It follows the service descriptors, so it needs no list of methods."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.sse import format_sse_event
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message

from tallytree.errors import NotFound
from tallytree_gateway.backends import DESCRIPTORS
from tallytree_gateway.dependencies import Caller, Configuration
from tallytree_gateway.exact_json import read_json
from tallytree_gateway.idempotency import IdempotencyKey, name_write
from tallytree_gateway.proto_json import from_dict, to_text
from tallytree_gateway.sse import EventStream

router = APIRouter(tags=["gRPC as JSON"])

_ANY_OBJECT = {"schema": {"type": "object"}}


@router.post(
    "/api/rpc/{service}/{method}",
    summary="Call an RPC",
    response_class=Response,
    openapi_extra={"requestBody": {"content": {"application/json": _ANY_OBJECT}}},
    responses={
        200: {
            "description": "The response message, or an event for each.",
            "content": {"application/json": _ANY_OBJECT, "text/event-stream": {}},
        }
    },
)
async def call_rpc(
    service: Literal["orchestrator", "graphstore", "memory", "sqlgen"],
    method: str,
    request: Request,
    caller: Caller,
    settings: Configuration,
    key: IdempotencyKey = "",
) -> Response:
    """Takes and returns proto3 JSON, with the names of the `.proto` files and with defaults.

    An RPC that takes a stream takes an array of messages. One that returns a stream answers with
    server-sent events, and with `event: error` if it fails on the way.
    """
    descriptor = DESCRIPTORS[service].methods_by_name.get(method)
    if descriptor is None:
        raise NotFound("METHOD_NOT_FOUND", f"The {service} service has no RPC {method[:60]!r}.")
    argument = _read_argument(descriptor, await request.body(), key)
    call = getattr(caller.stub(service), method)
    if descriptor.server_streaming:
        # A stream lasts as long as its client listens.
        events = _as_events(call(argument, timeout=None))
        return EventStream(events, settings.http_keep_alive_seconds)
    return Response(to_text(await call(argument)), media_type="application/json")


def _read_argument(method: MethodDescriptor, body: bytes, key: str) -> object:
    # A `double` field takes the nearest float, and exact numbers travel as strings.
    given = read_json(body or b"{}", exact=False)
    parts = given if method.client_streaming and isinstance(given, list) else [given]
    messages = [from_dict(method.input_type, part) for part in parts]
    for first in messages[:1]:
        name_write(first, key)
    return iter(messages) if method.client_streaming else messages[0]


async def _as_events(messages: AsyncGenerator[Message, None]) -> AsyncGenerator[bytes, None]:
    async with aclosing(messages):
        async for message in messages:
            yield format_sse_event(data_str=to_text(message))
