"""Every command, in the order in which /help lists them."""

from functools import partial

from tallytree_orchestrator.attachments.store import Attachments
from tallytree_orchestrator.commands import images, meetings
from tallytree_orchestrator.commands.interface import Call, Command, Outcome
from tallytree_orchestrator.commands.memories import forget, list_memories, remember
from tallytree_orchestrator.commands.summarize import summarize
from tallytree_orchestrator.language.phrasebook import lines


def all_commands(attachments: Attachments) -> dict[str, Command]:
    commands = [
        Command("help", _help),
        Command("remember", remember),
        Command("memories", list_memories),
        Command("forget", forget),
        Command("summarize", partial(summarize, attachments)),
        *images.commands(attachments),
        *meetings.commands(attachments),
    ]
    return {command.name: command for command in commands}


async def _help(call: Call) -> Outcome:
    phrase, names = call.context.phrase, call.context.equipment.commands
    if (name := call.argument.lower().removeprefix("/")) in names:
        return Outcome(phrase(f"help.{name}"), "help")
    return Outcome(lines(phrase("help"), *(phrase(f"help.{name}") for name in names)), "help")
