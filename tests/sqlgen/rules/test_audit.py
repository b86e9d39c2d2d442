"""The audit log."""

import asyncio
from contextlib import suppress

from tallytree.errors import InvalidArgument, PermissionDenied, TallytreeError, Unavailable
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_runtime.identity import Principal
from tallytree_runtime.settings import Settings
from tallytree_runtime.storage.database import open_database
from tallytree_sqlgen.audit.attempts import Attempts
from tallytree_sqlgen.audit.log import AuditLog
from tallytree_sqlgen.tables import MIGRATIONS
from tests.sqlgen.rules.company import metadata_of, user
from tests.sqlgen.service.calls import build, component, dates, preview, query_page
from tests.support.errors import fails_with
from tests.support.hosting import hosted
from tests.support.stores import only_on_sqlite

CITIES = "SELECT city FROM sales"
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"
REFUSE_ENTRIES = """
CREATE TRIGGER broken BEFORE INSERT ON sqlgen_audit_entries BEGIN SELECT raise(ABORT, 'no'); END"""


async def entries(stub, **fields):
    return (await stub.ListAuditEntries(pb.ListAuditEntriesRequest(**fields))).entries


async def test_what_ran_and_what_was_refused_is_recorded(server, ann):
    request = pb.PreviewRequest(component=component(CITIES))
    metadata = (*metadata_of(server, "ann", region="north"), ("x-request-id", "r-1"))
    (shown,) = [part async for part in ann.Preview(request, metadata=metadata)]
    page = await build(ann, CITIES)
    await query_page(ann, page)
    for failing in (
        preview(ann, "DROP TABLE sales"),
        preview(ann, "SELECT abs(-9223372036854775807 - 1) FROM sales"),
        build(ann, "SELECT margin FROM sales"),
        query_page(ann, page, values=dates("2024-01-01")),
    ):
        with suppress(TallytreeError):
            await failing

    found = (await entries(ann))[::-1]
    assert [(e.route, e.outcome, e.reason, e.row_count) for e in found] == [
        ("preview", pb.AUDIT_OUTCOME_SUCCEEDED, "", 3),
        ("page", pb.AUDIT_OUTCOME_SUCCEEDED, "", 3),
        ("preview", pb.AUDIT_OUTCOME_REFUSED, "SQL_REFUSED", 0),
        ("preview", pb.AUDIT_OUTCOME_FAILED, "QUERY_FAILED", 0),
        ("build", pb.AUDIT_OUTCOME_REFUSED, "SQL_REFUSED", 0),
        ("page", pb.AUDIT_OUTCOME_REFUSED, "CANNOT_FILTER", 0),
    ]
    first = found[0]
    assert (first.user, first.source_name, first.request_id) == ("ann", "company", "r-1")
    assert (first.sql, first.restricted, first.duration_ms > 0) == (shown.result.sql, True, True)
    assert (found[1].page_id, found[2].sql, found[5].sql) == (
        page.page_id,
        "DROP TABLE sales",
        CITIES,
    )

    assert len(await entries(ann, outcome=pb.AUDIT_OUTCOME_REFUSED, source="company")) == 3
    between = await entries(ann, start_time=found[1].start_time, end_time=found[3].start_time)
    assert between == found[2:0:-1]
    token = (await ann.ListAuditEntries(pb.ListAuditEntriesRequest(page_size=4))).next_page_token
    assert await entries(ann, page_token=token) == found[1::-1]
    with fails_with(InvalidArgument, "INVALID_AUDIT_FILTER"):
        await entries(ann, outcome=99)


async def test_users_see_their_own_entries_and_the_operator_all(server, ann, sam):
    await preview(ann, CITIES)
    await preview(sam, CITIES)
    olga = user(server, "olga", "operator")
    assert [entry.user for entry in await entries(ann)] == ["ann"]
    assert [entry.user for entry in await entries(olga)] == ["sam", "ann"]
    assert [entry.user for entry in await entries(olga, user="ann")] == ["ann"]
    assert await entries(user(server, "ann", "operator", tenant="other")) == []
    with fails_with(PermissionDenied, "OPERATOR_REQUIRED"):
        await entries(ann, user="sam")


async def test_a_query_that_its_caller_gave_up_is_recorded(ann):
    async with asyncio.timeout(60):
        # A slow machine may give up before the query has started.
        while not (found := await entries(ann, outcome=pb.AUDIT_OUTCOME_CANCELLED)):
            with suppress(TimeoutError):
                await asyncio.wait_for(preview(ann, ENDLESS), 0.3)
    assert "RECURSIVE" in found[0].sql


async def test_entries_outlive_the_server_but_not_their_retention(tmp_path, company):
    async with hosted(tmp_path / "home", "sqlgen", data=(str(company),)) as server:
        await preview(user(server, "ann"), CITIES)
    for days, count in ((1, 1), (1e-11, 0)):
        async with hosted(tmp_path / "home", "sqlgen", audit_retention_days=days) as server:
            assert len(await entries(user(server, "ann"))) == count


@only_on_sqlite
async def test_queries_stop_while_the_log_cannot_be_written_and_no_entry_is_lost(tmp_path):
    ann = Principal("default", "ann")
    async with open_database(
        Settings(_env_file=None, home=tmp_path), "sqlgen", MIGRATIONS
    ) as store:
        await store.write(lambda connection: connection.exec_driver_sql(REFUSE_ENTRIES))
        log = AuditLog(store, retention_days=1)
        attempts, count = Attempts(sources=None, runner=None, log=log), 0
        with fails_with(Unavailable, "AUDIT_UNAVAILABLE"):
            while count < 10_000:
                with suppress(InvalidArgument), attempts.start(ann, "preview"):
                    raise InvalidArgument("SQL_REFUSED", "No.")
                count += 1
        await log.close()
        with fails_with(Unavailable, "AUDIT_UNAVAILABLE"):
            log.require_room()

        await store.write(lambda connection: connection.exec_driver_sql("DROP TRIGGER broken"))
        await log.close()
        log.require_room()
        kept = "SELECT count(*) FROM sqlgen_audit_entries"
        assert await store.read(lambda c: c.exec_driver_sql(kept).scalar()) == count == 5000
