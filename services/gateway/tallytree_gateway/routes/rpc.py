"""The gRPC API as JSON. It follows the service descriptors, so it needs no list of methods."""

import json
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from fastapi.sse import format_sse_event
from google.protobuf import json_format, message_factory
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message

from tallytree.errors import NotFound
from tallytree_gateway.backends import DESCRIPTORS
from tallytree_gateway.dependencies import Caller, Configuration
from tallytree_gateway.errors import malformed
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
) -> Response:
    """Takes and returns proto3 JSON, with the names of the `.proto` files and with defaults.

    An RPC that takes a stream takes an array of messages. One that returns a stream answers with
    server-sent events, and with `event: error` if it fails on the way.
    """
    descriptor = DESCRIPTORS[service].methods_by_name.get(method)
    if descriptor is None:
        raise NotFound("METHOD_NOT_FOUND", f"The {service} service has no RPC {method[:60]!r}.")
    argument = _read_argument(descriptor, await request.body())
    call = getattr(caller.stub(service), method)
    if descriptor.server_streaming:
        # A stream lasts as long as its client listens.
        events = _as_events(call(argument, timeout=None))
        return EventStream(events, settings.http_keep_alive_seconds)
    return Response(_to_json(await call(argument)), media_type="application/json")


def to_dict(message: Message) -> dict[str, Any]:
    return json_format.MessageToDict(
        message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
    )


def _to_json(message: Message) -> str:
    return json.dumps(to_dict(message), ensure_ascii=False, separators=(",", ":"))


def _read_argument(method: MethodDescriptor, body: bytes) -> object:
    try:
        given = json.loads(body or b"{}")
        if not method.client_streaming:
            return _read_message(method, given)
        parts = given if isinstance(given, list) else [given]
        return iter([_read_message(method, part) for part in parts])
    except (ValueError, RecursionError, json_format.ParseError) as failure:
        raise malformed(str(failure).partition("\n")[0][:300]) from None


def _read_message(method: MethodDescriptor, fields: object) -> Message:
    if not isinstance(fields, dict):
        raise ValueError("a message is a JSON object")
    return json_format.ParseDict(fields, message_factory.GetMessageClass(method.input_type)())


async def _as_events(messages: AsyncGenerator[Message, None]) -> AsyncGenerator[bytes, None]:
    async with aclosing(messages):
        async for message in messages:
            yield format_sse_event(data_str=_to_json(message))
