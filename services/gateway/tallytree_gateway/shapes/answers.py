"""The answer of `invoke`. A stream's last frame holds the same, less the rows."""

from dataclasses import asdict
from typing import Any, Literal

from tallytree.answers import Answer, Approval, Question, Status
from tallytree.attachments import Attachment
from tallytree_gateway.errors import Problem
from tallytree_gateway.shapes.asking import SessionContext
from tallytree_gateway.shapes.common import Rows, Shape

Stage = Literal["PREVIEWING", "CONFIRMING", "ANSWERED", "DECLINED", "FAILED"]

_STAGES: dict[Status, Stage] = {
    "answered": "ANSWERED",
    "asked": "CONFIRMING",
    "declined": "DECLINED",
    "error": "FAILED",
}


class Outcome(Shape):
    current_stage: Stage
    """`PREVIEWING` once a page is ready, and `CONFIRMING` while input is awaited."""
    interaction_type: Literal["question", "approval"] | None
    """What is awaited."""
    reply_text: str
    session_context: SessionContext


class Details(Shape):
    run_id: str
    conversation_id: str
    node_id: str
    """The node that holds the reply."""
    questions: list[Question]
    """Answer with an option's number, from 1, or its words."""
    approvals: list[Approval]
    """Answer with `approve`, `reject REASON` or `edit {"args": {...}}`."""
    attachments: list[Attachment]
    """Files that the run made. `/api/attachments/ID` gives one."""
    problem: Problem | None
    """Why the request was declined, or the run failed."""


class Meta(Details):
    message_count: int | None
    """The conversation's nodes, on all its branches. Null if they could not be counted."""


class SqlResult(Shape):
    component_id: str
    artifact_id: str
    chart: str
    sql: str


class SaveResult(Shape):
    page_id: str
    artifact_ids: list[str]


class GenerationData(Shape):
    page_schema: dict[str, Any] | None
    """The page's layout, where there is a page."""
    generated_sql_map: dict[str, str]
    """SQL by component id."""
    sql_results: list[SqlResult]
    preview_results: list[Rows]
    save_results: list[SaveResult]
    errors: list[Problem]
    """Empty unless the run failed."""
    meta: Meta


class GenerationResponse(Outcome):
    request_id: str | None
    session_id: str
    data: GenerationData


def outcome_of(answer: Answer, thread_id: str) -> Outcome:
    has_page = answer.page is not None and answer.status == "answered"
    return Outcome(
        current_stage="PREVIEWING" if has_page else _STAGES[answer.status],
        interaction_type="question"
        if answer.questions
        else "approval"
        if answer.approvals
        else None,
        reply_text=answer.reply,
        session_context=SessionContext(thread_id=thread_id),
    )


def details_of(answer: Answer) -> Details:
    return Details(
        run_id=answer.run_id,
        conversation_id=answer.conversation_id,
        node_id=answer.node_id,
        questions=list(answer.questions),
        approvals=list(answer.approvals),
        attachments=list(answer.attachments),
        problem=Problem(**asdict(answer.problem)) if answer.problem else None,
    )


def data_of(answer: Answer, message_count: int | None) -> GenerationData:
    details, results = details_of(answer), [result.to_json() for result in answer.results]
    saved = SaveResult(page_id=answer.page_id, artifact_ids=[r.artifact_id for r in answer.results])
    return GenerationData(
        page_schema=None if answer.page is None else dict(answer.page),
        generated_sql_map={result.component_id: result.sql for result in answer.results},
        sql_results=[SqlResult(**result) for result in results],
        preview_results=[Rows(**result) for result in results],
        save_results=[saved] if answer.page_id else [],
        errors=[details.problem] if details.problem and answer.status == "error" else [],
        meta=Meta(**dict(details), message_count=message_count),
    )
