"""Puts the stores of a test's home on a real server.

TEST_STORE=postgres does that for every home of a test run. TEST_STORE=mysql does it for sqlgen's.
"""

import os
from contextlib import contextmanager
from functools import cache

import pytest
import sqlalchemy as sa

from tallytree_runtime.settings import Settings
from tallytree_runtime.storage.database import choose_backend

CHOSEN = os.environ.get("TEST_STORE", "sqlite")
assert CHOSEN in ("sqlite", "postgres", "mysql"), "TEST_STORE is sqlite, postgres or mysql."

only_on_sqlite = pytest.mark.skipif(CHOSEN != "sqlite", reason="It looks into SQLite's files.")

_by_home = {}


def backends(*kinds):
    """Parameters for a contract test: all of these, unless TEST_STORE chooses one of them."""
    return [CHOSEN] if CHOSEN != "sqlite" and CHOSEN in kinds else list(kinds)


def new_store(kind):
    """The settings for an empty database. Replicas are given the same ones."""
    if kind == "sqlite":
        return {}
    from tests.support.databases import DATABASES

    if kind == "mysql":
        return {"sqlgen_database_url": DATABASES.create("mysql").location}
    return {"database_url": DATABASES.create_store().location}


def store_of(home, kind=None):
    """The settings for this home's database. The first call for a home decides its kind."""
    if str(home) not in _by_home:
        _by_home[str(home)] = new_store(kind or CHOSEN)
    return _by_home[str(home)]


def settings_of(home, kind=None):
    return Settings(_env_file=None, home=home, **store_of(home, kind))


@contextmanager
def looking_into(home, service):
    """A connection of the test's own to a service's store, committed at the end."""
    with _engine(home, service).begin() as connection:
        yield connection


@cache
def _engine(home, service):
    engine = choose_backend(settings_of(home), service).engine
    # A connection that stayed open would keep SQLite's log alive.
    sa.event.listen(engine, "checkin", lambda _, record: record.close())
    return engine
