import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tallytree.errors import InvalidArgument
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.runs import event_log, inputs, leases, store, tables
from tallytree_orchestrator.runs.model import LeaseLost, NewRun, State
from tallytree_orchestrator.service import MIGRATIONS
from tallytree_runtime.identity import Principal
from tallytree_runtime.ids import new_id
from tallytree_runtime.storage.database import open_database
from tests.support.errors import fails_with

ANN = Principal("default", "ann", frozenset({"operator"}))


@pytest.fixture
async def database(tmp_path):
    async with open_database(tmp_path, "orchestrator", MIGRATIONS) as database:
        yield database


@pytest.fixture
async def run(database):
    return await database.write(store.create, NewRun(new_id(), ANN, "any", {}, "hi", "", ""))


async def test_the_migrations_make_the_tables(database):
    def differences(connection):
        options = {"version_table": "orchestrator_schema_version"}
        return compare_metadata(
            MigrationContext.configure(connection, opts=options), tables.metadata
        )

    assert await database.read(differences) == []


async def test_a_worker_whose_lease_was_taken_can_no_longer_write(database, run):
    lapsed = await database.write(leases.take, run, 0)
    holder = await database.write(leases.take, run, 3600)
    event = pb.RunEvent(content_delta=pb.TextDelta(text="x"))

    assert (holder.principal, holder.lapses) == (ANN, 1)
    with pytest.raises(LeaseLost):
        await database.write(event_log.append, lapsed, [event])
    await database.write(leases.hand_back, lapsed)
    assert await database.write(leases.take, run, 3600) is None
    assert await database.read(leases.find_interrupted, [lapsed, holder]) == [(lapsed, True)]


async def test_with_two_inputs_pending_a_response_reaches_the_one_it_names(database, run):
    question = pb.Question(text="Which?", options=["left", "right"])
    answer = pb.Answer(
        pending_inputs=[pb.PendingInput(input_id=i, question=question) for i in "ab"]
    )
    held = await database.write(leases.take, run, 3600)
    closing = [event_log.closing_event(State.AWAITING_INPUT, answer)]
    await database.write(event_log.settle, held, closing, State.AWAITING_INPUT, answer)

    with fails_with(InvalidArgument, "INPUT_ID_REQUIRED"):
        await database.write(inputs.respond, ANN, run.run_id, "", {"option": 0})
    await database.write(inputs.respond, ANN, run.run_id, "b", {"option": 1})

    asked = await database.read(inputs.of, run)
    assert (asked["a"].response, asked["b"].response["option"]) == (None, 1)
