"""The body of `invoke` and `stream`."""

import hashlib
from typing import Any, Literal

from pydantic import ConfigDict, Field

from tallytree.orchestrator.v1.orchestrator_pb2 import AskRequest
from tallytree_gateway.shapes.common import Asker, MaxRows, RequestTime, Shape, clock_of

_LONGEST_ALIAS = 256


class InputPayload(Shape):
    text_content: str
    """The message, or the answer to a question or an approval."""
    biz_params: Asker | None = None


class SessionContext(Shape):
    """Send back the one that the last answer gave."""

    context_version: int | None = 1
    thread_id: str | None = None
    """The conversation. It wins over `session_id`."""
    workflow_state: dict[str, Any] | None = Field(default_factory=dict)
    """Not read: the server keeps the state."""


class ExtraParams(Asker):
    data_source: str | None = None
    """A source's id or name. The default is the conversation's, then the server's."""
    review: bool | None = None
    """Waits for approval of the plan and of its SQL."""
    max_rows: MaxRows = None
    time_zone: str | None = None
    """An IANA name, which wins over the offset in `request_time`."""
    parent_node_id: str | None = None
    """The node to continue from, instead of the last."""


class GenerationRequest(Shape):
    """A message. Unknown keys are accepted."""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {"session_id": "s1", "input_payload": {"text_content": "revenue by month"}}
            ]
        }
    )

    request_id: str | None = None
    """Only echoed. The header `Idempotency-Key` is what makes a message safe to send again."""
    session_id: str | None = None
    """Any name for the conversation, unique for each user."""
    source: str | None = None
    """The calling app. Not a data source."""
    request_time: RequestTime = None
    request_type: Literal["execute", "interaction"] | None = "execute"
    """`interaction` answers the pending question or approval."""
    input_payload: InputPayload
    session_context: SessionContext | None = None
    resource_list: list[Any] | None = None
    """Not read."""
    extra_params: ExtraParams | None = None

    @property
    def user(self) -> str | None:
        askers = (self.extra_params, self.input_payload.biz_params)
        return next((asker.user_id for asker in askers if asker and asker.user_id), None)

    @property
    def thread_id(self) -> str | None:
        return (self.session_context.thread_id if self.session_context else None) or self.session_id

    def to_proto(self, thread_id: str, default_zone: str | None, key: str) -> AskRequest:
        """The orchestrator itself sees that a message answers what its branch waits for."""
        extra = self.extra_params or ExtraParams()
        return AskRequest(
            text=self.input_payload.text_content,
            conversation_alias=_alias(thread_id),
            parent_node_id=extra.parent_node_id or "",
            source=extra.data_source or "",
            clock=clock_of(self.request_time, extra.time_zone, default_zone),
            max_rows=extra.max_rows or 0,
            review=bool(extra.review),
            request_id=key,
        )


def _alias(thread_id: str) -> str:
    """A thread is any string, and an alias is not."""
    if len(thread_id) <= _LONGEST_ALIAS and "\0" not in thread_id:
        return thread_id
    return f"sha256:{hashlib.sha256(thread_id.encode()).hexdigest()}"
