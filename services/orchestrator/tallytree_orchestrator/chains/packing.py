"""Protobuf inside a record's JSON. Any later release can read it."""

from base64 import b64decode, b64encode
from typing import TypeVar

from google.protobuf.message import Message

Packed = TypeVar("Packed", bound=Message)


def pack(message: Message) -> str:
    return b64encode(message.SerializeToString()).decode()


def unpack(text: str, kind: type[Packed]) -> Packed:
    return kind.FromString(b64decode(text))
