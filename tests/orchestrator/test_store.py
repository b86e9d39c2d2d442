import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tallytree.errors import InvalidArgument
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.runs import checkpoints, event_log, inputs, leases, store, tables
from tallytree_orchestrator.runs.model import LeaseLost, NewRun, State
from tallytree_orchestrator.service import MIGRATIONS
from tallytree_runtime.identity import Principal
from tallytree_runtime.ids import new_id
from tallytree_runtime.storage.database import open_database
from tests.support.errors import fails_with
from tests.support.stores import backends, settings_of

ANN = Principal(
    "default", "ann", frozenset({"operator"}), frozenset({("region", "北"), ("region", "south")})
)
STORED = {"namespace": "", "encoding": "bytes", "content": b""}


@pytest.fixture(params=backends("sqlite", "postgres"))
async def database(request, tmp_path):
    async with open_database(
        settings_of(tmp_path, request.param), "orchestrator", MIGRATIONS
    ) as database:
        yield database


@pytest.fixture
async def run(database):
    return await database.write(store.create, NewRun(new_id(), ANN, "any", {}, "hi", "", ""))


async def test_the_migrations_make_the_tables(database):
    def differences(connection):
        options = {
            "version_table": "orchestrator_schema_version",
            "compare_type": not database.is_shared,
        }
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


async def test_checkpoints_are_fenced_and_go_with_the_end_of_their_run(database, run):
    def checkpoint(name, parent=None):
        return {"checkpoint_id": name, "parent_id": parent, **STORED}

    def write(position, content):
        task = {"task_id": "t", "task_path": "", "channel": "c", "position": position}
        return {"checkpoint_id": "b", **task, **STORED, "content": content}

    lapsed = await database.write(leases.take, run, 0)
    await database.write(checkpoints.replace, lapsed, checkpoint("z"))
    holder = await database.write(leases.take, run, 3600)
    await database.write(checkpoints.replace, holder, checkpoint("b", "z"))
    for content in (b"first", b"second"):
        await database.write(
            checkpoints.add_writes, holder, [write(0, content), write(-1, content)]
        )
    with pytest.raises(LeaseLost):
        await database.write(checkpoints.replace, lapsed, checkpoint("stale", "z"))
    with pytest.raises(LeaseLost):
        await database.write(checkpoints.add_writes, lapsed, [write(1, b"stale")])

    newest, writes = await database.read(checkpoints.load, ANN, run.run_id, "")
    assert (newest.checkpoint_id, [w.content for w in writes]) == ("b", [b"second", b"first"])
    assert (
        await database.read(checkpoints.load, Principal("default", "bob"), run.run_id, "") is None
    )
    closing = [event_log.closing_event(State.SUCCEEDED, pb.Answer())]
    await database.write(event_log.settle, holder, closing, State.SUCCEEDED, pb.Answer())
    assert await database.read(checkpoints.load, ANN, run.run_id, "") is None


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
