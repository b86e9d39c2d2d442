"""What the graph's steps share: the state that is checkpointed, and the context that is not."""

from dataclasses import dataclass
from typing import Literal, TypedDict

from tallytree.common.v1 import common_pb2
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.agent import replies
from tallytree_orchestrator.agent.transcript import Transcript
from tallytree_orchestrator.agent.turn import Turn
from tallytree_orchestrator.runs.attempt import Attempt
from tallytree_runtime.model.client import ModelClient
from tallytree_runtime.peers import Peers
from tallytree_runtime.settings import Settings

Step = Literal["plan", "preview", "pose", "chat", "record"]


class TurnState(TypedDict, total=False):
    """Small and free of rows. Bytes are protobuf messages, which any later release can read."""

    # Where the last step that had a choice decided to go.
    next: Step
    # The message, less the facts that it states.
    request: str
    stated: list[str]
    # The facts that bear on the message, by memory id, the closest first.
    recalled: dict[str, str]
    memory_down: bool
    # sqlgen's PlanResponse, with the chosen Proposal once a question is answered. Empty if
    # there is no source.
    planned: bytes
    source_id: str
    # The Answer, as far as it is known.
    answer: bytes
    # For each component that has more rows than were sent, how many were.
    cut_at: dict[str, int]


@dataclass(frozen=True)
class Context:
    attempt: Attempt
    turn: Turn
    transcript: Transcript
    peers: Peers
    settings: Settings
    model: ModelClient | None

    def begin(self, stage: str) -> None:
        self.attempt.stage(stage, *replies.STAGES[stage])

    def show(self, content: pb.DataContent) -> None:
        self.attempt.emit(pb.RunEvent(data_content=content))


def answered(reply: str, used_memory_ids: list[str] | None = None) -> pb.Answer:
    return pb.Answer(status=pb.ANSWER_STATUS_ANSWERED, reply=reply, used_memory_ids=used_memory_ids)


def declined(reason: str, message: str, *advice: str) -> pb.Answer:
    problem = common_pb2.Problem(code="FAILED_PRECONDITION", reason=reason, message=message)
    reply = replies.paragraphs(message, *advice)
    return pb.Answer(status=pb.ANSWER_STATUS_DECLINED, reply=reply, problem=problem)
