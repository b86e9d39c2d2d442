"""`audit`."""

from enum import StrEnum
from itertools import islice
from typing import Annotated, Any

import typer
from google.protobuf.timestamp_pb2 import Timestamp

from tallytree.common.v1.common_pb2 import Clock
from tallytree.paging import paginate
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_cli.commands.options import JsonOption
from tallytree_cli.connecting.client import connect
from tallytree_cli.display.listings import local_time, show_listing
from tallytree_cli.display.terminal import note, print_json, say
from tallytree_runtime.clock import resolve_clock
from tallytree_runtime.paging import MAX_PAGE_SIZE

_PREFIX = "AUDIT_OUTCOME_"


class Outcome(StrEnum):
    SUCCEEDED = "succeeded"
    REFUSED = "refused"
    FAILED = "failed"
    CANCELLED = "cancelled"


def audit(
    user: Annotated[str, typer.Option(metavar="NAME", help="Only this user's.")] = "",
    source: Annotated[str, typer.Option(metavar="NAME", help="Only those on this source.")] = "",
    outcome: Annotated[
        Outcome | None, typer.Option(case_sensitive=False, help="Only those that ended so.")
    ] = None,
    since: Annotated[str, typer.Option(metavar="TIME", help="From this date or time on.")] = "",
    until: Annotated[str, typer.Option(metavar="TIME", help="Before this date or time.")] = "",
    limit: Annotated[
        int, typer.Option(metavar="N", min=1, max=10**9, help="The most to list.")
    ] = 50,
    as_json: JsonOption = False,
) -> None:
    """List the SQL that was run or refused, newest first. The operator sees every user's."""
    request = pb.ListAuditEntriesRequest(
        user=user,
        source=source,
        outcome=pb.AuditOutcome.Value(_PREFIX + (outcome.name if outcome else "UNSPECIFIED")),
        start_time=_moment(since),
        end_time=_moment(until),
        page_size=min(limit + 1, MAX_PAGE_SIZE),
    )
    with connect(["sqlgen"]) as client:
        responses = paginate(client.sqlgen.ListAuditEntries, request)
        found = list(islice((entry for one in responses for entry in one.entries), limit + 1))
    entries, has_more = found[:limit], len(found) > limit
    if as_json:
        print_json({"entries": list(map(_entry_json, entries)), "truncated": has_more})
    elif entries:
        headings = ("Time", "User", "Source", "Route", "Outcome", "Rows", "ms", "SQL")
        show_listing(headings, list(map(_line, entries)))
        if has_more:
            note("There are older ones. Raise --limit, or narrow the list.")
    else:
        say("The audit log has no such queries.")


def _moment(text: str) -> Timestamp | None:
    if not text:
        return None
    moment = Timestamp()
    moment.FromDatetime(resolve_clock(Clock(now=text), None))
    return moment


def _outcome(entry: pb.AuditEntry) -> str:
    return pb.AuditOutcome.Name(entry.outcome).removeprefix(_PREFIX).lower()


def _line(entry: pb.AuditEntry) -> list[str]:
    return [
        local_time(entry.start_time),
        entry.user,
        entry.source_name,
        entry.route,
        entry.reason or _outcome(entry),
        f"{entry.row_count:,}",
        f"{entry.duration_ms:,.0f}",
        " ".join(entry.sql.split()),
    ]


def _entry_json(entry: pb.AuditEntry) -> dict[str, Any]:
    fields = {field.name: getattr(entry, field.name) for field in entry.DESCRIPTOR.fields}
    return fields | {"start_time": entry.start_time.ToJsonString(), "outcome": _outcome(entry)}
