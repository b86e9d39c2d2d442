"""`chat`."""

import io
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module

from tallytree import Answer, AskOptions, Client, TallytreeError
from tallytree.graphstore.v1.graphstore_pb2 import GetBranchRequest
from tallytree_cli.attaching import enclose, save_images
from tallytree_cli.commands.options import (
    ConversationOption,
    DataOption,
    ExplainOption,
    MaxRowsOption,
    NowOption,
    ParentOption,
    ReviewOption,
    require_conversation_for,
    starting_point,
)
from tallytree_cli.connecting.client import connect
from tallytree_cli.display.answers import show_saved
from tallytree_cli.display.terminal import complain, note, say
from tallytree_cli.references import Conversation
from tallytree_cli.turns import Interrupted, show_turn

_PROMPT = "> "
_LEAVING = ("exit", "quit", "q", ":q")


def chat(
    data: DataOption = None,
    conversation: ConversationOption = None,
    parent: ParentOption = None,
    now: NowOption = None,
    max_rows: MaxRowsOption = None,
    review: ReviewOption = False,
    explain: ExplainOption = False,
) -> None:
    """Talk with the agent in one conversation."""
    require_conversation_for(parent, conversation)
    named = Conversation.named(conversation)
    with connect() as client:
        options = starting_point(client, data, named, parent)
        options.update({"now": now, "max_rows": max_rows, "review": review, "explain": explain})
        if named.graph_id or parent:
            # Otherwise a wrong id would fail each message in turn.
            leaf = options["parent_node_id"] or ""
            client.graphstore.GetBranch(
                GetBranchRequest(
                    graph_id=named.graph_id, alias=named.alias, leaf_node_id=leaf, max_nodes=1
                )
            )
        for message in _messages():
            if answer := _send(client, message, options):
                _move_on(options, answer)
            say()
    if conversation_id := options.get("conversation_id"):
        note(f"Continue with: tallytree chat --conversation {conversation_id}")


def _send(client: Client, message: str, options: AskOptions) -> Answer | None:
    answer = None
    try:
        text, enclosed = enclose(message)
        answer = show_turn(client, text, **(options | enclosed))
        show_saved(save_images(client, answer).values())
    except TallytreeError as error:
        complain(error.message)
        return answer
    except Interrupted as interrupted:
        if not sys.stdin.isatty():
            raise
        note("Stopped.", "yellow")
        return interrupted.answer
    if answer.questions:
        note("Answer with a number, or ask something else.")
    return answer


def _move_on(options: AskOptions, answer: Answer) -> None:
    """Stay on this chat's own branch, even if another client moves the current node."""
    if answer.conversation_id:
        options["conversation_id"], options["conversation_alias"] = answer.conversation_id, None
    if answer.node_id:
        options["parent_node_id"] = answer.node_id


def _messages() -> Iterator[str]:
    for line in _typed_lines() if sys.stdin.isatty() else _piped_lines():
        if (message := line.strip()).lower() in _LEAVING:
            return
        if message:
            yield message


def _typed_lines() -> Iterator[str]:
    with suppress(ImportError):
        import_module("readline")  # Gives `input` editing and history.
    note("Ask about your data. Ctrl-C stops an answer, and exit leaves.")
    while True:
        try:
            yield input(_PROMPT)
        except KeyboardInterrupt:
            say()
        except UnicodeDecodeError:
            complain("That line is not valid text in this terminal's encoding.")
        except EOFError:
            say()
            return


def _piped_lines() -> Iterator[str]:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape")
    for line in sys.stdin:
        if line.strip():
            say(f"{_PROMPT}{line.strip()}", "bold")
            yield line
