"""The nodes that a run adds to its conversation. Their ids derive from the run's."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tallytree.graphstore.v1 import graphstore_pb2
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.agent.turn import Turn
from tallytree_orchestrator.runs.attempt import Attempt
from tallytree_runtime.ids import derive_id
from tallytree_runtime.peers import Peers

_TITLE_CHARACTERS = 80
# Other keys are left out when they are empty.
_ALWAYS = {"question": ("options",), "approval": ("arguments",)}

# An id, a type and data.
_Node = tuple[str, str, dict[str, Any]]


@dataclass(frozen=True)
class About:
    """What is saved with a reply, besides its words."""

    # Fields that name the memories which it states or may quote.
    memories: dict[str, Any]
    # The data of a summary that was made for it, if any.
    summary: dict[str, Any]


def message_node_id(run_id: str) -> str:
    return derive_id(run_id, "message")


def title_of(text: str) -> str:
    line = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return line if len(line) <= _TITLE_CHARACTERS else line[: _TITLE_CHARACTERS - 1] + "…"


class Transcript:
    """A run's nodes form a line: the message, any pauses with their responses, and the reply."""

    def __init__(self, peers: Peers, attempt: Attempt, turn: Turn, command: str | None) -> None:
        """`command` is None for a plain message, and empty for an unknown command."""
        self._command = command
        self._peers = peers
        self._run = run = attempt.run
        self._turn = turn
        self.source_id = turn.source_id
        # The user's latest words: the message, or the response that the run last got.
        self.message_id, self._parent_id = run.message_node_id, turn.parent_node_id
        by_age = sorted(attempt.inputs.values(), key=lambda asked: asked.sequence)
        self._answered = next((asked for asked in reversed(by_age) if asked.response), None)
        if self._answered:
            self.message_id = derive_id(self._answered.request.input_id, "response")
            self._parent_id = self._answered.node_id
        since = self._answered.sequence if self._answered else -1
        self._waiting_at = next((a.node_id for a in by_age if a.sequence > since), "")

    @property
    def is_waiting(self) -> bool:
        return bool(self._waiting_at)

    def snapshot(self) -> pb.RunEvent:
        place = pb.ContextSnapshot(
            conversation_id=self._run.conversation_id,
            message_node_id=self.message_id,
            parent_node_id=self._parent_id,
        )
        return pb.RunEvent(context_snapshot=place)

    def node_of(self, pending: pb.PendingInput) -> str:
        return derive_id(pending.input_id, "request")

    async def save_message(self) -> None:
        kind = "user"
        data: dict[str, Any] = {"text": self._run.text}
        if self._command is not None:
            kind = "command"
            data |= {
                "name": self._command,
                "language": self._turn.language,
                "attachment_ids": list(self._turn.attachment_ids),
            }
        if (asked := self._answered) and asked.response:
            kind, data = "user", dict(asked.response)
            data.pop("option", None)
            if asked.request.HasField("approval"):
                kind = "decision"
                data |= {
                    "input_id": asked.request.input_id,
                    "action": asked.request.approval.action,
                }
        await self._save(self._parent_id, (self.message_id, kind, data))

    async def save_inputs(
        self, inputs: Sequence[pb.PendingInput], said: str, about: About, *, anew: bool = False
    ) -> str:
        """`said` is what the model wrote before the pause. Returns the last node's id.

        With `anew`, an input that an earlier pause left open is put at the branch's end again.
        """
        nodes: list[_Node] = []
        for pending in inputs:
            data: dict[str, Any] = {"input_id": pending.input_id, "said": "" if nodes else said}
            data |= about.memories
            if pending.HasField("question"):
                data |= {"text": pending.question.text, "options": list(pending.question.options)}
            else:
                data |= {
                    "text": pending.approval.description,
                    "action": pending.approval.action,
                    "arguments": json.loads(pending.approval.arguments_json),
                }
            node_id = (
                derive_id(pending.input_id, self.message_id) if anew else self.node_of(pending)
            )
            nodes.append((node_id, pending.WhichOneof("kind") or "", data))
        await self._save(self.message_id, *self._summary(about), *nodes)
        return nodes[-1][0]

    async def save_reply(
        self, answer: pb.Answer, about: About, kind: str, own: Mapping[str, Any]
    ) -> str:
        data = {
            "text": answer.reply,
            "status": "declined" if answer.status == pb.ANSWER_STATUS_DECLINED else "answered",
            "page_id": answer.page_id,
            "artifact_ids": [result.artifact_id for result in answer.results],
            "attachment_ids": [made.attachment_id for made in answer.attachments],
            "page_title": json.loads(answer.page_json)["pageTitle"] if answer.page_json else "",
            "used_memory_ids": list(answer.used_memory_ids),
            **about.memories,
            **own,
        }
        node_id = derive_id(self._run.run_id, "reply")
        await self._save(self.message_id, *self._summary(about), (node_id, kind, data))
        return node_id

    async def save_error(self, text: str, reason: str, status: str, partial_text: str) -> str:
        data = {"text": text, "reason": reason, "status": status, "partial_text": partial_text}
        node_id = derive_id(self._run.run_id, "error")
        await self._save(self._waiting_at or self.message_id, (node_id, "error", data))
        return node_id

    def _summary(self, about: About) -> list[_Node]:
        """It comes before the run's first pause, if there is one."""
        if self._answered or not about.summary:
            return []
        return [(derive_id(self._run.run_id, "summary"), "summary", about.summary)]

    async def _save(self, parent_id: str, *nodes: _Node) -> None:
        """Each node follows the one before it."""
        creates = self._turn.is_new_conversation and not parent_id
        request = graphstore_pb2.SaveChangesRequest(
            graph_id=self._run.conversation_id,
            create_if_missing=creates,
            title=title_of(self._run.text) if creates else "",
        )
        for node_id, kind, data in nodes:
            common = {
                "run_id": self._run.run_id,
                "source_id": self.source_id,
                "last_page_id": data.get("page_id") or self._turn.previous_page_id,
            }
            present = {k: v for k, v in (data | common).items() if v or k in _ALWAYS.get(kind, ())}
            request.nodes.add(
                node_id=node_id, type=kind, data_json=json.dumps(present, ensure_ascii=False)
            )
            if parent_id:
                request.edges.add(source_node_id=parent_id, target_node_id=node_id)
            parent_id = node_id
        await self._peers.graphstore.SaveChanges(request)
