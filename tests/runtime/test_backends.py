"""What a store promises on every database, and to replicas that share it."""

import asyncio
import threading
from contextlib import AsyncExitStack

import pytest
import sqlalchemy as sa

from tallytree import errors
from tallytree_runtime.identity import Principal
from tallytree_runtime.settings import Settings
from tallytree_runtime.storage.database import open_database
from tallytree_runtime.storage.portable import insert_or_ignore, lock, notify, store_micros, upsert
from tallytree_runtime.storage.prepared import Prepared
from tests.support.databases import DATABASES, PASSWORD
from tests.support.errors import fails_with
from tests.support.hosting import free_port
from tests.support.stores import new_store

ANN, BOB = Principal("default", "ann"), Principal("default", "bob")
MIGRATION = """
import sqlalchemy as sa
from alembic import op
revision, down_revision = "0001", None
def upgrade():
    op.create_table(
        "notes",
        sa.Column("name", sa.String(64), primary_key=True),
        sa.Column("text", sa.Text),
        sa.Column("content", sa.LargeBinary),
        sa.Column("number", sa.BigInteger),
    )
"""
notes = sa.Table(
    "notes",
    sa.MetaData(),
    sa.Column("name", sa.String(64), primary_key=True),
    sa.Column("text", sa.Text),
    sa.Column("content", sa.LargeBinary),
    sa.Column("number", sa.BigInteger),
)
on_servers = pytest.mark.parametrize("kind", ["postgres", "mysql"])
on_postgres = pytest.mark.parametrize("kind", ["postgres"])


@pytest.fixture(params=["sqlite", "postgres", "mysql"])
def kind(request):
    return request.param


@pytest.fixture
def opening(tmp_path):
    (tmp_path / "0001_notes.py").write_text(MIGRATION)
    return lambda **settings: open_database(
        Settings(_env_file=None, home=tmp_path, **settings), "sqlgen", tmp_path
    )


@pytest.fixture
async def replicas(opening, kind):
    """Two, which have migrated one empty database at the same time."""
    settings = new_store(kind)
    async with AsyncExitStack() as stack:
        yield await asyncio.gather(*(stack.enter_async_context(opening(**settings)) for _ in "ab"))


def column(connection, name, *conditions):
    query = sa.select(notes.c[name]).where(*conditions).order_by(notes.c.name)
    return connection.scalars(query).all()


def count_up(connection, name):
    (number,) = column(connection, "number", notes.c.name == name) or [0]
    upsert(connection, notes, {"name": name, "number": number + 1})


async def test_text_is_kept_compared_and_sorted_exactly(replicas):
    one, two = replicas
    names = [
        "a",
        "A",
        "a ",
        "B",
        "á",
        "е",
        "ё",
        "北京",
        "🌳",
        "🌲",
        "a\0b",
        "a\uffff\ufffeb",
        "%s\\",
    ]
    long = {
        "text": "\0\uffff🌳'" * 50_000,
        "content": bytes(range(256)) * 4000,
        "number": 2**63 - 1,
    }
    await one.write(upsert, notes, *({"name": name} for name in names))
    await one.write(upsert, notes, {"name": "a", **long})

    found = await two.read(column, "name")
    assert sorted(found) == sorted(names)
    assert [n for n in found if n.isprintable()] == sorted(filter(str.isprintable, names))
    for name in names:
        assert await two.read(column, "name", notes.c.name == name) == [name]
    for name, value in long.items():
        assert await two.read(column, name, notes.c.name == "a") == [value]


@on_servers
async def test_a_migration_that_was_cut_off_is_finished_at_the_next_start(opening, kind, tmp_path):
    settings, migration = new_store(kind), tmp_path / "0001_notes.py"
    migration.write_text(f"{MIGRATION}    raise KeyError")
    with pytest.raises(KeyError):
        async with opening(**settings):
            pass
    migration.write_text(MIGRATION)
    async with opening(**settings) as database:
        assert await database.write(insert_or_ignore, notes, {"name": "a"}) == 1


async def test_the_url_may_name_a_schema(opening):
    server = DATABASES.create("postgres", "CREATE SCHEMA own")
    async with opening(database_url=f"{server.location}?options=-csearch_path%3Down") as database:
        await database.write(count_up, "a")
    assert server.rows("SELECT name FROM own.notes") == [("a",)]


async def test_a_row_that_is_there_is_changed_by_upsert_alone(replicas):
    database, rows = replicas[0], [{"name": name, "text": "second"} for name in "ab"]
    assert await database.write(insert_or_ignore, notes, {"name": "a", "text": "first"}) == 1
    assert await database.write(insert_or_ignore, notes, *rows) == 1
    await database.write(upsert, notes, {"name": "a", "number": 1})
    assert await database.read(column, "text") == ["first", "second"]
    assert await database.read(column, "number") == [1, None]
    assert await database.read(store_micros) <= await replicas[1].read(store_micros)


async def test_no_update_is_lost_between_replicas(replicas):
    def shared(connection):
        lock(connection, "shared")
        count_up(connection, "shared")

    writes = []
    for database in replicas * 10:
        writes += [database.write_for(ANN, count_up, "ann"), database.write(count_up, "ann")]
        writes += [database.write_for(user, shared) for user in (ANN, BOB)]
    await asyncio.gather(*writes)
    assert await replicas[0].read(column, "number") == [40, 40]


async def test_a_read_sees_one_snapshot_and_a_failed_write_leaves_nothing(replicas):
    one, two = replicas
    begun, written = threading.Event(), threading.Event()

    def twice(connection):
        first = column(connection, "name")
        begun.set()
        written.wait(60)
        return first, column(connection, "name")

    def failing(connection):
        count_up(connection, "b")
        raise KeyError

    reading = asyncio.create_task(one.read(twice))
    await asyncio.to_thread(begun.wait, 60)
    await two.write(count_up, "a")
    written.set()
    assert await reading == ([], [])
    with pytest.raises(KeyError):
        await two.write_for(ANN, failing)
    assert await one.write_for(ANN, column, "name") == ["a"]


@on_servers
async def test_two_users_write_side_by_side_and_a_deadlock_is_tried_again(replicas):
    await replicas[0].write(upsert, notes, *({"name": name, "number": 0} for name in "ab"))
    both_begun, tries = threading.Barrier(2), []

    def cross(connection, names):
        tries.append(names)
        for name in names:
            connection.execute(
                notes.update().filter_by(name=name).values(number=notes.c.number + 1)
            )
            if name == names[0] and tries.count(names) == 1:
                both_begun.wait(60)

    one, two = replicas
    await asyncio.gather(one.write_for(ANN, cross, "ab"), two.write_for(BOB, cross, "ba"))
    assert len(tries) > 2
    assert await one.read(column, "number") == [2, 2]


@on_postgres
async def test_pools_and_listeners_outlive_the_server(replicas):
    one, two = replicas
    heard = asyncio.Queue()
    listening = asyncio.create_task(two.listen("news", heard.put_nowait))
    assert await heard.get() is None
    await one.write(count_up, "a")

    with DATABASES.postgres_down():
        with fails_with(errors.Unavailable, "STORE_UNAVAILABLE", "127.0.0.1"):
            await one.write(count_up, "a")
        patient = asyncio.create_task(one.read(column, "name"))
    assert await patient == ["a"]
    await two.write(count_up, "a")

    assert await heard.get() is None
    await one.write(notify, "news", "北京")
    assert (await heard.get(), await one.read(column, "number")) == ("北京", [2])
    listening.cancel()
    await asyncio.wait([listening])


@on_servers
async def test_a_failure_to_open_is_explained_without_the_password(opening, kind):
    ((name, text),) = new_store(kind).items()
    url = sa.make_url(text)
    for broken, error, reason in (
        (url.set(password=f"not-{PASSWORD}"), errors.FailedPrecondition, "STORE_UNUSABLE"),
        (url.set(database="absent"), errors.FailedPrecondition, "STORE_UNUSABLE"),
        (url.set(port=free_port()), errors.Unavailable, "STORE_UNAVAILABLE"),
        (url.set(query={"colour": "red"}), errors.FailedPrecondition, "STORE_UNUSABLE"),
    ):
        with fails_with(error, reason, "the sqlgen store") as failure:
            async with opening(**{name: broken.render_as_string(hide_password=False)}):
                pass
        assert PASSWORD not in failure.value.message


@pytest.mark.parametrize(
    "url",
    [
        "hunter2",
        "oracle://u:hunter2@127.0.0.1/d",
        "postgresql://u:hunter2@127.0.0.1",
        "postgresql://u:p@hunter2@127.0.0.1/d",
        "postgresql://u:hunter2/d",
        "mysql://u:hunter2@127.0.0.1/d",
    ],
)
async def test_a_url_that_cannot_hold_the_store_is_refused_and_not_repeated(tmp_path, url):
    settings = Settings(_env_file=None, home=tmp_path, database_url=url)
    with fails_with(errors.InvalidArgument, "INVALID_SETTING", "TALLYTREE_DATABASE_URL") as failure:
        async with open_database(settings, "memory", tmp_path):
            pass
    assert "hunter2" not in failure.value.message


async def test_a_prepared_statement_reads_and_writes_as_any_other(replicas):
    one, two = replicas
    named = notes.c.name == sa.bindparam("wanted")
    find = Prepared(sa.select(notes, (notes.c.number > 5).label("is_large")).where(named).limit(1))
    rows = [{"name": name, "text": "\0'", "content": b"\0\xff", "number": 7} for name in "ab"]
    change = Prepared(notes.update().where(named))

    await one.write(Prepared(notes.insert()).run, *rows)
    assert await one.write(change.run, {"wanted": "b", "number": 1}) == 1
    assert await one.write(change.run, {"wanted": "b", "text": None}) == 1
    assert await one.write(change.run, {"wanted": "c", "text": None}) == 0

    a, b, c = [await two.glance(find.first, {"wanted": name}) for name in "abc"]
    assert (a._asdict(), b, c) == (rows[0] | {"is_large": True}, ("b", None, b"\0\xff", 1, 0), None)
    assert a.is_large is True
    with pytest.raises(sa.exc.IntegrityError):
        await one.write(Prepared(notes.insert()).run, {"name": "c"}, {"name": "a"})
    await one.write(count_up, "d")
    assert await two.glance(column, "name") == ["a", "b", "d"]


async def test_a_statement_with_a_list_cannot_be_prepared(opening):
    listed = Prepared(sa.select(notes).where(notes.c.name.in_(["a", "b"])))
    async with opening() as database:
        with pytest.raises(TypeError, match="Only SQLAlchemy"):
            await database.read(listed.rows, {})


async def test_a_glance_that_fails_holds_no_snapshot(replicas):
    one, two = replicas

    def refuse(connection):
        raise errors.NotFound("NO_NOTE", f"{len(column(connection, 'name'))} notes")

    with fails_with(errors.NotFound, "NO_NOTE", "0 notes"):
        await two.glance(refuse)
    await one.write(count_up, "a")
    assert await two.glance(column, "number") == [1]
