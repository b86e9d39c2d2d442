"""The RPC that reads the audit log."""

from tallytree.errors import InvalidArgument
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_runtime.clock import to_timestamp
from tallytree_runtime.identity import current_principal
from tallytree_runtime.interceptor import Context
from tallytree_runtime.paging import Paging
from tallytree_sqlgen.audit.attempts import Attempts
from tallytree_sqlgen.audit.model import Entry, Search

_PREFIX = "AUDIT_OUTCOME_"


class AuditCalls:
    _attempts: Attempts

    async def ListAuditEntries(
        self, request: pb.ListAuditEntriesRequest, context: Context
    ) -> pb.ListAuditEntriesResponse:
        paging = Paging.of(request)
        found = await self._attempts.log.find(current_principal(), _search(request), paging)
        return pb.ListAuditEntriesResponse(
            entries=map(_entry, found.items), next_page_token=found.next_token
        )


def _search(request: pb.ListAuditEntriesRequest) -> Search:
    try:
        outcome = pb.AuditOutcome.Name(request.outcome) if request.outcome else ""
        since, until = (
            getattr(request, name).ToMicroseconds() if request.HasField(name) else None
            for name in ("start_time", "end_time")
        )
    except ValueError:
        raise InvalidArgument(
            "INVALID_AUDIT_FILTER", "Give an outcome that exists, and times in the years 1 to 9999."
        ) from None
    return Search(request.user, request.source, outcome.removeprefix(_PREFIX).lower(), since, until)


def _entry(entry: Entry) -> pb.AuditEntry:
    return pb.AuditEntry(
        entry_id=entry.entry_id,
        start_time=to_timestamp(entry.started_at),
        tenant=entry.tenant,
        user=entry.subject,
        source_id=entry.source_id,
        source_name=entry.source_name,
        route=entry.route,
        sql=entry.query_text,
        outcome=pb.AuditOutcome.Value(_PREFIX + entry.outcome.upper()),
        reason=entry.reason,
        row_count=entry.row_count,
        duration_ms=entry.duration_micros / 1000,
        request_id=entry.request_id,
        page_id=entry.page_id,
        restricted=entry.restricted,
    )
