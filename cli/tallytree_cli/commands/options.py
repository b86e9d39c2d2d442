"""Arguments and options that several commands share."""

from collections.abc import Mapping
from typing import Annotated

import typer

from tallytree import AskOptions, Client
from tallytree.common.v1.common_pb2 import Clock
from tallytree.errors import InvalidArgument
from tallytree_cli.references import Conversation, find_node, find_source
from tallytree_runtime.clock import resolve_clock


def _readable_date(now: str | None) -> str | None:
    if now is not None:
        resolve_clock(Clock(now=now or " "), "UTC")
    return now


DataOption = Annotated[
    str | None,
    typer.Option(
        "--data",
        metavar="PATH|URL|NAME",
        help="A file, a folder, a database URL or a source's name. "
        "By default the conversation's, then the server's.",
    ),
]
ConversationOption = Annotated[
    str | None,
    typer.Option(
        "--conversation",
        metavar="ID|ALIAS",
        help="Continue this conversation. A new alias starts one.",
    ),
]
ParentOption = Annotated[
    str | None,
    typer.Option("--parent", metavar="NODE", help="Branch from this node of the conversation."),
]
NowOption = Annotated[
    str | None,
    typer.Option(
        "--now", metavar="DATE", callback=_readable_date, help="Count relative dates from this day."
    ),
]
MaxRowsOption = Annotated[
    int | None,
    typer.Option("--max-rows", metavar="N", min=1, help="The most rows to fetch; 1000 by default."),
]
PageArgument = Annotated[
    str, typer.Argument(metavar="ID", help="As `page list` shows it, or its first digits.")
]
ReviewOption = Annotated[
    bool, typer.Option("--review", help="Wait for approval of the plan, and then of its SQL.")
]
ExplainOption = Annotated[
    bool,
    typer.Option("--explain", help="Show which words were linked to what, and other readings."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]


def bad_usage(message: str) -> InvalidArgument:
    return InvalidArgument("BAD_USAGE", message)


def given(options: Mapping[str, object]) -> list[str]:
    return [name for name, value in options.items() if value is not None and value is not False]


def require_conversation_for(parent: str | None, conversation: str | None) -> None:
    if parent is not None and conversation is None:
        raise bad_usage("--parent needs --conversation, to say which conversation the node is in.")


def starting_point(
    client: Client, data: str | None, conversation: Conversation, parent: str | None
) -> AskOptions:
    return AskOptions(
        conversation_id=conversation.graph_id,
        conversation_alias=conversation.alias,
        parent_node_id=find_node(client, conversation, parent),
        source=find_source(client, data),
    )
