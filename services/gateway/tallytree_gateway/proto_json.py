"""Messages as proto3 JSON, with the names of the .proto files and with defaults."""

import json
from typing import Any

from google.protobuf import json_format, message_factory
from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message

from tallytree_gateway.errors import malformed


def to_dict(message: Message) -> dict[str, Any]:
    return json_format.MessageToDict(
        message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
    )


def to_text(message: Message) -> str:
    return json.dumps(to_dict(message), ensure_ascii=False, separators=(",", ":"))


def from_dict(kind: Descriptor, fields: object) -> Message:
    """An unknown field is refused: a misspelt filter must not pass for no filter."""
    if not isinstance(fields, dict):
        raise malformed("a message is a JSON object")
    try:
        return json_format.ParseDict(fields, message_factory.GetMessageClass(kind)())
    except json_format.ParseError as failure:
        raise malformed(str(failure).partition("\n")[0][:300]) from None
