"""What is refused in a message, before anything is read or stored."""

from tallytree.errors import InvalidArgument
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_runtime.settings import Settings


def check_message(request: pb.AskRequest, settings: Settings) -> None:
    check_text(request.text, settings)
    if request.max_rows < 0:
        raise InvalidArgument("INVALID_MAX_ROWS", "max_rows can't be negative.")
    if request.conversation_id and request.conversation_alias:
        raise InvalidArgument(
            "CONFLICTING_FIELDS", "Give conversation_id or conversation_alias, not both."
        )
    if request.parent_node_id and request.from_start:
        raise InvalidArgument("CONFLICTING_FIELDS", "Give parent_node_id or from_start, not both.")


def check_text(text: str, settings: Settings) -> None:
    limit = settings.max_message_characters
    if not any(character.isprintable() and not character.isspace() for character in text):
        raise InvalidArgument(
            "EMPTY_MESSAGE", "The message is empty. Say what you would like to see."
        )
    if len(text) > limit:
        raise InvalidArgument(
            "MESSAGE_TOO_LONG",
            f"The message has {len(text):,} characters; the limit is {limit:,}. Shorten it.",
        )
