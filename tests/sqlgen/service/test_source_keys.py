"""Stored database URLs are encrypted once a key is set."""

from tallytree.errors import FailedPrecondition
from tests.sqlgen.service.calls import add, preview, rows_of, source_names
from tests.support.databases import PASSWORD
from tests.support.errors import fails_with
from tests.support.hosting import hosted
from tests.support.stores import only_on_sqlite

OLD, NEW = "o" * 32, "n" * 32


@only_on_sqlite
async def test_a_key_is_introduced_changed_and_lost(home, databases):
    url = databases.create("postgres", "CREATE TABLE t AS SELECT 7 AS n").location

    async def answers(stub):
        return rows_of(await preview(stub, "SELECT n FROM t", source="db")) == [(7,)]

    def is_readable():
        return any(PASSWORD.encode() in path.read_bytes() for path in home.glob("sqlgen.sqlite*"))

    async with hosted(home, "sqlgen") as server:
        await add(server.caller(operator=True).sqlgen, url, name="db")
    assert is_readable()
    for keys in (
        {"source_key": OLD},
        {"source_key": NEW, "spare_source_key": OLD},
        {"source_key": NEW},
    ):
        async with hosted(home, "sqlgen", **keys) as server:
            assert await answers(server.caller().sqlgen)
        assert not is_readable()

    async with hosted(home, "sqlgen", source_key=OLD) as server:
        operator = server.caller(operator=True).sqlgen
        assert await source_names(operator) == ["db"]
        with fails_with(FailedPrecondition, "SOURCE_KEY_MISSING"):
            await answers(operator)
        await add(operator, url, name="db")
        await add(operator, url, name="twin")
        assert await answers(operator)
    assert not is_readable()
