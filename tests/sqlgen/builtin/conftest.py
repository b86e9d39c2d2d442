import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from tallytree_sqlgen.catalog.reading import read_sqlite_catalog
from tallytree_sqlgen.planning.builtin.search import plan_builtin
from tallytree_sqlgen.planning.outcomes import Proposal, Request
from tallytree_sqlgen.queries import prepare
from tests.support.shop import SCHEMA, make_database

NOW = datetime(2024, 3, 31, 20, tzinfo=UTC)


class Asker:
    def __init__(self, path):
        self.path = path
        self.catalog = read_sqlite_catalog(path)

    def request(self, text, before=()):
        previous = self.proposal(before[-1], before[:-1]).components if before else ()
        return Request(text, self.catalog, NOW, previous)

    def outcome(self, text, before=()):
        return plan_builtin(self.request(text, before)).outcome

    def proposal(self, text, before=()):
        outcome = self.outcome(text, before)
        assert isinstance(outcome, Proposal), outcome
        return outcome

    def run(self, proposal):
        query = prepare(proposal.components[0].query, self.catalog, NOW)
        with closing(sqlite3.connect(f"{self.path.as_uri()}?mode=ro", uri=True)) as database:
            return database.execute(query.sql, query.parameters).fetchall()

    def rows(self, text):
        return self.run(self.proposal(text))


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    return Asker(make_database(tmp_path_factory.mktemp("shop") / "shop.sqlite", SCHEMA))


@pytest.fixture(scope="session")
def music(chinook):
    return Asker(chinook)


@pytest.fixture
def asker_of(tmp_path):
    return lambda script: Asker(make_database(tmp_path / "own.sqlite", script))
