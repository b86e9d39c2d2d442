"""What a command is given, and what it returns.

A command may run again after a crash, so it derives its ids from the run's. What it raises ends
the run with an error node.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.agent.state import Context
from tallytree_orchestrator.runs.model import Run


@dataclass(frozen=True)
class Call:
    # What follows the command's name, without the space around it.
    argument: str
    context: Context
    # Already checked and stored, in the order in which they were sent.
    attachment_ids: tuple[str, ...] = ()
    # Held only in this process's memory, so it is empty after a restart.
    meeting_token: str = field(default="", repr=False)

    @property
    def run(self) -> Run:
        return self.context.attempt.run


@dataclass(frozen=True)
class Outcome:
    reply: str
    # The reply's node. It holds `data`, with the reply as "text" unless `data` has its own.
    node_type: str = "assistant"
    data: Mapping[str, Any] = field(default_factory=dict)
    # The files that the command made and stored.
    attachments: Sequence[pb.Attachment] = ()
    # The memories that the reply quotes. Once one is forgotten, no model sees the node.
    memory_ids: Sequence[str] = ()
    # Why the command was not carried out, such as "MODEL_NOT_SET". Empty if it was.
    refusal: str = ""


def refusing(reason: str, reply: str) -> Outcome:
    return Outcome(reply, refusal=reason)


@dataclass(frozen=True)
class Command:
    # Without the slash. /help describes it with the sentence `help.NAME`.
    name: str
    carry_out: Callable[[Call], Awaitable[Outcome]]
    takes_attachments: bool = False
    takes_token: bool = False
