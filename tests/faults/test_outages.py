"""A run and the services that it needs, when one is away or the run is no longer its worker's."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from structlog.testing import capture_logs

from tallytree.errors import Internal, Unavailable
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.runs import tables
from tests.orchestrator.people import Person, rows_of
from tests.support.errors import fails_with
from tests.support.hosting import free_port, hosted
from tests.support.shop import make_database
from tests.support.stores import looking_into, only_on_sqlite
from tests.support.waiting import eventually

QUESTION = {"text": "number of orders", "skip_memory": True}


class Apart:
    """Services that each start and stop by themselves, on ports that stay the same."""

    def __init__(self, folder):
        self.home = folder / "home"
        self.ports = {name: free_port() for name in ("orchestrator", "graphstore", "sqlgen")}
        self.settings = {f"{n}_address": f"127.0.0.1:{port}" for n, port in self.ports.items()}
        self.settings["data"] = (str(make_database(folder / "shop.sqlite")),)

    @asynccontextmanager
    async def serving(self, name, **settings):
        async with hosted(self.home, name, port=self.ports[name], **self.settings | settings) as s:
            yield Person(s, "ann")


@pytest.fixture
def apart(tmp_path):
    return Apart(tmp_path)


async def logged(logs, event):
    async def is_there():
        return any(record["event"] == event for record in logs)

    await eventually(is_there)


async def test_a_run_waits_for_sqlgen_to_come_back(apart):
    async with (
        apart.serving("graphstore"),
        apart.serving("orchestrator", outage_wait_seconds=200) as ann,
    ):
        with capture_logs() as logs:
            run = await ann.start(**QUESTION)
            await logged(logs, "waiting for a service")
        async with apart.serving("sqlgen"):
            assert rows_of((await ann.finished(run.run_id)).answer) == [(8,)]


async def test_a_response_waits_for_graphstore_and_a_new_message_does_not(apart):
    async with (
        apart.serving("sqlgen"),
        apart.serving("orchestrator", outage_wait_seconds=200) as ann,
    ):
        async with apart.serving("graphstore"):
            run = await ann.invoke(**QUESTION, review=True)
        with capture_logs() as logs:
            deciding = asyncio.create_task(ann.decide(run, "reject"))
            await logged(logs, "waiting for a service")
        with fails_with(Unavailable, "SERVICE_UNAVAILABLE", "graphstore"):
            await ann.start(**QUESTION)
        async with apart.serving("graphstore") as reader:
            assert (await deciding).state == pb.RUN_STATE_SUCCEEDED
            line = await reader.line(run.conversation_id)
    assert line == ["user", "approval", "decision", "assistant"]


async def test_a_long_outage_is_waited_for_once_and_fails_cleanly(apart):
    async with (
        apart.serving("graphstore") as reader,
        apart.serving("orchestrator", outage_wait_seconds=0.5) as ann,
    ):
        first = await ann.answer(**QUESTION)
        with capture_logs() as logs:
            second = await ann.answer(**QUESTION, conversation_id=first.conversation_id)
        assert await reader.line(first.conversation_id) == ["user", "error"] * 2
    assert first.problem.reason == second.problem.reason == "SERVICE_UNAVAILABLE"
    assert "waiting for a service" not in [record["event"] for record in logs]


async def test_a_waiting_run_can_be_cancelled(apart):
    async with (
        apart.serving("graphstore"),
        apart.serving("orchestrator", outage_wait_seconds=200) as ann,
    ):
        with capture_logs() as logs:
            run = await ann.start(**QUESTION)
            await logged(logs, "waiting for a service")
        assert (await ann.cancel(run.run_id)).state == pb.RUN_STATE_CANCELLED


async def test_a_worker_that_has_lost_its_run_leaves_no_error_node(apart):
    async with (
        apart.serving("graphstore") as reader,
        apart.serving("orchestrator", outage_wait_seconds=3) as ann,
    ):
        with capture_logs() as logs:
            run = await ann.start(**QUESTION)
            await logged(logs, "waiting for a service")
            # As if another replica had taken the run and finished it meanwhile.
            with looking_into(apart.home, "orchestrator") as connection:
                connection.execute(tables.runs.update(), {"fence": 2, "due_at": None})
            await logged(logs, "run taken by another worker")
        assert await reader.line(run.conversation_id) == ["user"]


@only_on_sqlite
async def test_a_run_is_superseded_together_with_its_successors_start(apart):
    async with (
        apart.serving("graphstore"),
        apart.serving("sqlgen"),
        apart.serving("orchestrator") as ann,
    ):
        waiting = await ann.invoke(**QUESTION, review=True)
        with looking_into(apart.home, "orchestrator") as connection:
            connection.exec_driver_sql(
                "CREATE TRIGGER broken BEFORE UPDATE OF stop_reason ON orchestrator_runs "
                "BEGIN SELECT RAISE(ABORT, 'broken'); END"
            )
        with capture_logs(), fails_with(Internal, "INTERNAL"):
            await ann.invoke(**QUESTION, conversation_id=waiting.conversation_id)
        assert [run.run_id for run in await ann.runs()] == [waiting.run_id]
