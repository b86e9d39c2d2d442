"""The reply to a message as plain Python values, and how one is gathered from a run's events."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from tallytree.attachments import Attachment
from tallytree.common.v1.common_pb2 import QueryResult
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree.results import Result, join_parts
from tallytree.values import Cell, from_row

Status = Literal["answered", "asked", "declined", "error"]
Rows = list[tuple[Cell, ...]]

_STATUSES: Mapping[int, Status] = {
    pb.ANSWER_STATUS_ANSWERED: "answered",
    pb.ANSWER_STATUS_ASKED: "asked",
    pb.ANSWER_STATUS_DECLINED: "declined",
}


@dataclass(frozen=True, kw_only=True)
class Question:
    """A choice that a run waits for. Options are numbered from 1."""

    input_id: str
    text: str
    options: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Approval:
    """An action that a run waits to be allowed: "plan", "sql", "chain" or a tool's name."""

    input_id: str
    action: str
    description: str
    # What it would run with, and what an edit may change.
    arguments: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Problem:
    """Why a request was declined or a run failed. Branch on `reason`; the wording may change."""

    code: str
    reason: str
    message: str


@dataclass(frozen=True, kw_only=True)
class Answer:
    """The reply to a message. An id is empty where there is no such thing."""

    status: Status
    reply: str
    run_id: str = ""
    conversation_id: str = ""
    node_id: str = ""
    page_id: str = ""
    page: Mapping[str, Any] | None = None
    results: tuple[Result, ...] = ()
    questions: tuple[Question, ...] = ()
    approvals: tuple[Approval, ...] = ()
    problem: Problem | None = None
    planner: str = ""
    used_memory_ids: tuple[str, ...] = ()
    explanation: tuple[str, ...] = ()
    attachments: tuple[Attachment, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """The object that `tallytree ask --json` prints."""
        return {
            "status": self.status,
            "reply": self.reply,
            "run_id": self.run_id,
            "conversation_id": self.conversation_id,
            "node_id": self.node_id,
            "page_id": self.page_id,
            "page": self.page,
            "results": [result.to_json() for result in self.results],
            "questions": [asdict(q) | {"options": list(q.options)} for q in self.questions],
            "approvals": list(map(asdict, self.approvals)),
            "problem": self.problem and asdict(self.problem),
            "planner": self.planner,
            "used_memory_ids": list(self.used_memory_ids),
            "explanation": list(self.explanation),
            "attachments": list(map(asdict, self.attachments)),
        }


def read_answer(run_id: str, answer: pb.Answer, streamed: Mapping[str, Rows]) -> Answer:
    """`streamed` has the rows that came in earlier events, by component."""
    why = answer.problem
    return Answer(
        status=_STATUSES.get(answer.status, "error"),
        reply=answer.reply or why.message,
        run_id=run_id,
        conversation_id=answer.conversation_id,
        node_id=answer.node_id,
        page_id=answer.page_id,
        page=json.loads(answer.page_json) if answer.page_json else None,
        results=tuple(_read_result(r, streamed.get(r.component_id, [])) for r in answer.results),
        questions=tuple(_read_questions(answer.pending_inputs)),
        approvals=tuple(_read_approvals(answer.pending_inputs)),
        problem=Problem(code=why.code, reason=why.reason, message=why.message)
        if answer.HasField("problem")
        else None,
        planner=answer.planner,
        used_memory_ids=tuple(answer.used_memory_ids),
        explanation=tuple(answer.explanation),
        attachments=tuple(
            Attachment(a.attachment_id, a.name, a.media_type, a.size_bytes)
            for a in answer.attachments
        ),
    )


def _read_result(result: QueryResult, streamed: Rows) -> Result:
    read = join_parts([result])
    return replace(read, rows=streamed) if streamed else read


def _read_questions(inputs: Iterable[pb.PendingInput]) -> list[Question]:
    return [
        Question(input_id=i.input_id, text=i.question.text, options=tuple(i.question.options))
        for i in inputs
        if i.HasField("question")
    ]


def _read_approvals(inputs: Iterable[pb.PendingInput]) -> list[Approval]:
    return [
        Approval(
            input_id=i.input_id,
            action=i.approval.action,
            description=i.approval.description,
            arguments=json.loads(i.approval.arguments_json or "{}"),
        )
        for i in inputs
        if i.HasField("approval")
    ]


class Gatherer:
    """Folds a run's events into its answer. It does no I/O, so both clients use it."""

    def __init__(self, run_id: str = "", after_sequence: int = 0) -> None:
        self.run_id = run_id
        self.last_sequence = after_sequence
        # Only of the components whose first part was seen.
        self._rows: dict[str, Rows] = {}
        self._ending: pb.Answer | None = None

    def add(self, event: pb.RunEvent) -> None:
        self.run_id, self.last_sequence = event.run_id, event.sequence
        # A pause is only the ending if nothing follows it.
        self._ending = None
        match event.WhichOneof("kind"):
            case "input_required" | "complete" | "error" as kind:
                self._ending = getattr(event, kind)
            case "data_content" if event.data_content.HasField("preview_result"):
                part = event.data_content.preview_result
                if event.data_content.replace:
                    self._rows[part.component_id] = []
                self._rows.get(part.component_id, []).extend(map(from_row, part.rows))

    def answer(self) -> Answer | None:
        """None if the events had no ending, or began too late to be sure of every row."""
        if self._ending is None or any(
            r.component_id not in self._rows for r in self._ending.results
        ):
            return None
        return read_answer(self.run_id, self._ending, self._rows)
