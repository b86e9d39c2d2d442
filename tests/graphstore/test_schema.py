"""What the database itself guarantees, and how much work it does."""

from itertools import count

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tallytree_graphstore.messages import read_changes
from tallytree_graphstore.model import GraphName
from tallytree_graphstore.service import MIGRATIONS
from tallytree_graphstore.store import tables
from tallytree_graphstore.store.appending import Appender
from tallytree_graphstore.store.graphs import delete_graph, require_graph
from tallytree_graphstore.store.nodes import read_branch, read_nodes
from tallytree_runtime.identity import DEFAULT_TENANT, Principal
from tallytree_runtime.paging import Paging
from tallytree_runtime.storage.database import open_database
from tests.graphstore.trees import chain, edges, id_of, nodes, save

PAGES_TOUCHED = sa.text(
    "SELECT sum(pg_stat_get_xact_blocks_fetched(oid))::bigint FROM pg_class "
    "WHERE relname ~ 'graphstore'"
)


@pytest.fixture
async def database(server):
    async with open_database(server.settings, "graphstore", MIGRATIONS) as opened:
        yield opened


async def test_the_migrations_build_the_tables_that_the_code_uses(database):
    def differences(connection):
        options = {
            "version_table": "graphstore_schema_version",
            "compare_type": not database.is_shared,
        }
        context = MigrationContext.configure(connection, opts=options)
        return compare_metadata(context, tables.metadata)

    found = [(change, part.name) for change, part in await database.read(differences)]
    assert found == ([] if database.is_shared else [("add_index", "ix_graphstore_edges_source")])


@pytest.mark.parametrize(
    ("statement", "constraint"),
    [
        ("DELETE FROM graphstore_graphs WHERE {mine}", "FOREIGN KEY"),
        ("UPDATE graphstore_graphs SET current_node_id = 'none' WHERE {mine}", "FOREIGN KEY"),
        ("DELETE FROM graphstore_nodes WHERE {mine} AND position = 0", "FOREIGN KEY"),
        ("DELETE FROM graphstore_nodes WHERE {mine} AND position = 1", "FOREIGN KEY"),
        ("DELETE FROM graphstore_nodes WHERE {mine} AND position = 2", "FOREIGN KEY"),
        ("UPDATE graphstore_edges SET subject = 'other' WHERE {mine}", "FOREIGN KEY"),
        ("UPDATE graphstore_edges SET source_position = 2 WHERE {mine}", "CHECK"),
    ],
)
async def test_the_database_refuses_a_broken_tree(database, store, user, statement, constraint):
    await save(store, "parent>child current")
    sql = sa.text(statement.format(mine="subject = :user"))
    with pytest.raises(sa.exc.IntegrityError, match=f"(?i){constraint}"):
        await database.write(lambda connection: connection.execute(sql, {"user": user}))


def take_a_turn(connection, principal, graph):
    read_branch(connection, principal, graph, "", 20, Paging())
    links = edges(f"{graph.node_count - 1}>question>reply")
    Appender(connection, principal, graph).apply(read_changes(nodes("question reply"), links, ""))


def read_first_page(connection, principal, graph):
    assert len(read_nodes(connection, principal, graph, Paging(20)).items) == 20


def read_whole_branch(connection, principal, graph):
    leaf, token = id_of(str(graph.node_count - 1)), ""
    while token := read_branch(connection, principal, graph, leaf, 0, Paging(20, token)).next_token:
        pass


@pytest.mark.parametrize(
    ("work", "most"),
    [(take_a_turn, 1.2), (read_first_page, 1.2), (read_whole_branch, 200), (delete_graph, 200)],
)
async def test_work_on_a_graph_100_times_as_long_grows_only_as_it_must(
    database, store, user, work, most
):
    """Counts SQLite's instructions, or the pages that PostgreSQL touches: not time."""
    principal = Principal(DEFAULT_TENANT, user)

    def pages(connection, alias):
        # As autovacuum would within a minute. Until then, the plans depend on earlier tests' rows.
        connection.exec_driver_sql("ANALYZE graphstore_nodes, graphstore_edges")
        before = connection.scalar(PAGES_TOUCHED)
        work(connection, principal, require_graph(connection, principal, GraphName(alias=alias)))
        return connection.scalar(PAGES_TOUCHED) - before

    def instructions(connection, alias):
        steps, sqlite = count(), connection.connection.driver_connection
        sqlite.set_progress_handler(lambda: next(steps) < 0, 1)
        try:
            work(
                connection, principal, require_graph(connection, principal, GraphName(alias=alias))
            )
        finally:
            sqlite.set_progress_handler(None, 1)
        return next(steps)

    # An index of PostgreSQL's gains a level or two.
    measure, slack = (pages, 2.5) if database.is_shared else (instructions, 1)
    await save(store, chain(40), alias="short")
    short = await database.write(measure, "short")
    await save(store, chain(4000), alias="long")
    assert await database.write(measure, "long") <= most * slack * short
