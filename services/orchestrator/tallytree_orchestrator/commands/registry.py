"""Every command, in the order in which /help lists them."""

from collections.abc import Mapping
from functools import partial

from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.attachments.store import Attachments
from tallytree_orchestrator.chains.library import Library
from tallytree_orchestrator.commands import chains, images, meetings
from tallytree_orchestrator.commands.interface import Call, Command, Outcome
from tallytree_orchestrator.commands.memories import forget, list_memories, remember
from tallytree_orchestrator.commands.summarize import summarize
from tallytree_orchestrator.language.phrasebook import Phrasebook, lines
from tallytree_runtime.paging import Paged, Paging


def all_commands(attachments: Attachments, library: Library) -> dict[str, Command]:
    commands = [
        Command("help", _help),
        Command("remember", remember),
        Command("memories", list_memories),
        Command("forget", forget),
        Command("summarize", partial(summarize, attachments)),
        Command("run", partial(chains.run, library)),
        *images.commands(attachments),
        *meetings.commands(attachments),
    ]
    return {command.name: command for command in commands}


def describe_commands(
    commands: Mapping[str, Command], language: str, paging: Paging
) -> Paged[pb.Command]:
    described = [
        pb.Command(
            name=name,
            help=Phrasebook(language)(f"help.{name}"),
            takes_attachments=command.takes_attachments,
            takes_meeting_token=command.takes_token,
        )
        for name, command in commands.items()
    ]
    (shown,) = paging.after(int) or (0,)
    return paging.cut(described[shown:], key=lambda last: (described.index(last) + 1,))


async def _help(call: Call) -> Outcome:
    phrase, names = call.context.phrase, call.context.equipment.commands
    if (name := call.argument.lower().removeprefix("/")) in names:
        return Outcome(phrase(f"help.{name}"), "help")
    return Outcome(lines(phrase("help"), *(phrase(f"help.{name}") for name in names)), "help")
