"""The nodes that a run adds to its conversation. Their ids derive from the run's."""

import json
from typing import Any

from tallytree.graphstore.v1 import graphstore_pb2
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.agent.turn import Turn
from tallytree_orchestrator.runs.attempt import Attempt
from tallytree_runtime.ids import derive_id
from tallytree_runtime.peers import Peers

_TITLE_CHARACTERS = 80


def message_node_id(run_id: str) -> str:
    return derive_id(run_id, "message")


def title_of(text: str) -> str:
    line = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return line if len(line) <= _TITLE_CHARACTERS else line[: _TITLE_CHARACTERS - 1] + "…"


class Transcript:
    """A run's nodes form a line: the message, perhaps a question and its answer, and the reply."""

    def __init__(self, peers: Peers, attempt: Attempt, turn: Turn) -> None:
        self._peers = peers
        self._run = run = attempt.run
        self._turn = turn
        self.source_id = turn.source_id
        self.input_id = derive_id(run.run_id, "input")
        self._question_id = derive_id(run.run_id, "question")

        asked = attempt.inputs.get(self.input_id)
        # The user's latest words, which are the answer to the question once there is one.
        self._text, self._message_id = run.text, run.message_node_id
        self._parent_id = turn.parent_node_id
        if asked and asked.response:
            self._text, self._message_id = asked.response["text"], derive_id(run.run_id, "answer")
            self._parent_id = self._question_id
        self.is_waiting = bool(asked and not asked.response)

    def snapshot(self) -> pb.RunEvent:
        place = pb.ContextSnapshot(
            conversation_id=self._run.conversation_id,
            message_node_id=self._message_id,
            parent_node_id=self._parent_id,
        )
        return pb.RunEvent(context_snapshot=place)

    async def save_message(self) -> None:
        creates = self._turn.is_new_conversation and not self._parent_id
        data = {"text": self._text}
        await self._save(self._message_id, "user", self._parent_id, data, creates=creates)

    async def save_question(self, question: pb.Question) -> str:
        data = {"text": question.text, "options": list(question.options), "input_id": self.input_id}
        return await self._save(self._question_id, "question", self._message_id, data)

    async def save_reply(self, answer: pb.Answer) -> str:
        data = {
            "text": answer.reply,
            "status": "declined" if answer.status == pb.ANSWER_STATUS_DECLINED else "answered",
            "page_id": answer.page_id,
            "artifact_ids": [result.artifact_id for result in answer.results],
        }
        node_id = derive_id(self._run.run_id, "reply")
        return await self._save(node_id, "assistant", self._message_id, data)

    async def save_error(self, text: str, reason: str, status: str, partial_text: str) -> str:
        data = {"text": text, "reason": reason, "status": status, "partial_text": partial_text}
        parent_id = self._question_id if self.is_waiting else self._message_id
        return await self._save(derive_id(self._run.run_id, "error"), "error", parent_id, data)

    async def _save(
        self, node_id: str, kind: str, parent_id: str, data: dict[str, Any], creates: bool = False
    ) -> str:
        data = data | {"run_id": self._run.run_id, "source_id": self.source_id}
        present = {name: value for name, value in data.items() if value}
        request = graphstore_pb2.SaveChangesRequest(
            graph_id=self._run.conversation_id,
            create_if_missing=creates,
            title=title_of(self._run.text) if creates else "",
        )
        request.nodes.add(
            node_id=node_id, type=kind, data_json=json.dumps(present, ensure_ascii=False)
        )
        if parent_id:
            request.edges.add(source_node_id=parent_id, target_node_id=node_id)
        await self._peers.graphstore.SaveChanges(request)
        return node_id
