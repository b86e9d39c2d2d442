"""What the graph's steps share: the state that is checkpointed, and the context that is not."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from tallytree.common.v1 import common_pb2
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree.sqlgen.v1 import sqlgen_pb2
from tallytree.tools import Tool
from tallytree_orchestrator.agent.transcript import Transcript
from tallytree_orchestrator.agent.turn import Turn
from tallytree_orchestrator.approvals.policy import Policy
from tallytree_orchestrator.language.phrasebook import Phrasebook, paragraphs
from tallytree_orchestrator.runs.attempt import Attempt
from tallytree_orchestrator.sandbox import Sandbox
from tallytree_runtime.model.client import ModelClient
from tallytree_runtime.peers import Peers
from tallytree_runtime.settings import Settings

if TYPE_CHECKING:
    from tallytree_orchestrator.commands.interface import Command

_SLOW_SECONDS = 2

Step = Literal[
    "command",
    "recall",
    "plan",
    "heed_choice",
    "heed_plan",
    "heed_sql",
    "preview",
    "build",
    "chat",
    "act",
    "pose",
    "wait",
    "record",
    "remember",
    "__end__",
]


class TurnState(TypedDict, total=False):
    """Small, and free of a page's rows. Bytes are protobuf, which any later release can read."""

    # Every step says where to go.
    next: Step
    language: str
    # The message, less the facts that it states.
    request: str
    # The facts that the reply has yet to acknowledge, and those that they replaced.
    stated: list[str]
    replaced: list[str]
    stated_memory_ids: list[str]
    # Whether the message is one that facts may be drawn from.
    may_state_facts: bool
    # The facts that bear on the message, by memory id, the closest first.
    recalled: dict[str, str]
    # The same for lines of meetings, each as its speaker and its quotation.
    heard: dict[str, list[str]]
    # False if memory said that it holds no approved page, so none is looked for.
    has_examples: bool
    # What else the reply may quote, as history/grounds.py writes it.
    grounds: dict[str, Any]
    memory_down: bool
    source_id: str
    suggestions: list[str]

    # The words that the page is planned from: the request or the model's, then the reason for
    # each rejection.
    wishes: list[str]
    # sqlgen's PlanResponse, with the Proposal as it was chosen or edited.
    planned: bytes
    # What the request was first read as, whether the user has agreed to a plan or its SQL, and the
    # facts that the plan came of.
    first_reading: str
    is_confirmed: bool
    plan_fact_ids: list[str]
    # An Answer with the page, as far as that is known.
    page: bytes
    # For each component that has more rows than were sent, how many were.
    cut_at: dict[str, int]

    # The PendingInputs of the latest pause, how many there have been in all, and the step that
    # reads the responses.
    asked: list[bytes]
    inputs_made: int
    after_wait: Step

    # The model's rounds of tool calls, as chat/rounds.py writes them.
    rounds: str
    used_memory_ids: list[str]
    # What the model has said since the last pause.
    said: str

    # The data of a summary node that this turn made, to be saved ahead of its reply.
    summary: dict[str, Any]
    # For a command: the type and the data of its reply's node, as JSON.
    reply_node: str
    # The Answer, once the reply is known.
    answer: bytes


@dataclass(frozen=True)
class Equipment:
    """What all runs share."""

    peers: Peers
    settings: Settings
    model: ModelClient | None
    policy: Policy
    sandbox: Sandbox
    custom_tools: dict[str, Tool[Any]]
    custom_nodes: dict[str, Tool[Any]]
    commands: Mapping[str, "Command"]
    # By run id, until the run ends. They are kept nowhere else.
    meeting_tokens: dict[str, str] = field(default_factory=dict, repr=False)


@dataclass
class Context:
    attempt: Attempt
    turn: Turn
    transcript: Transcript
    equipment: Equipment
    phrase: Phrasebook

    @property
    def peers(self) -> Peers:
        return self.equipment.peers

    @property
    def settings(self) -> Settings:
        return self.equipment.settings

    def pauses(self, action: str) -> bool:
        return self.equipment.policy.pauses(action, review=self.turn.review)

    def begin(self, stage: str, narration: str = "") -> None:
        self.attempt.stage(stage, self.phrase(f"stage.{stage}"))
        if narration:
            self.attempt.narrate(narration)

    @contextmanager
    def saying_if_slow(self, stage: str, key: str) -> Iterator[None]:
        loop = asyncio.get_running_loop()
        timer = loop.call_later(_SLOW_SECONDS, self.attempt.stage, stage, self.phrase(key))
        try:
            yield
        finally:
            timer.cancel()

    def show(self, content: pb.DataContent) -> None:
        self.attempt.emit(pb.RunEvent(data_content=content))

    def deliver(self, answer: pb.Answer) -> pb.Answer:
        """Announce the page, and the rest of the reply. Only once the conversation holds them."""
        answer.conversation_id = self.attempt.run.conversation_id
        if answer.page_id:
            artifact_ids = [result.artifact_id for result in answer.results]
            page = pb.SavedPage(page_id=answer.page_id, artifact_ids=artifact_ids)
            self.show(pb.DataContent(save_result=page, replace=True))
        self.attempt.say(answer.reply.removeprefix(self.attempt.said))
        return answer


def planned_in(state: TurnState) -> sqlgen_pb2.PlanResponse:
    return sqlgen_pb2.PlanResponse.FromString(state.get("planned", b""))


def replying(answer: pb.Answer) -> TurnState:
    return {"next": "record", "answer": answer.SerializeToString()}


def answered(reply: str, used_memory_ids: list[str] | None = None) -> pb.Answer:
    return pb.Answer(status=pb.ANSWER_STATUS_ANSWERED, reply=reply, used_memory_ids=used_memory_ids)


def declined(reason: str, message: str, *advice: str) -> pb.Answer:
    problem = common_pb2.Problem(code="FAILED_PRECONDITION", reason=reason, message=message)
    reply = paragraphs(message, *advice)
    return pb.Answer(status=pb.ANSWER_STATUS_DECLINED, reply=reply, problem=problem)
