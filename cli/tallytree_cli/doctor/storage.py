"""Checks a store directly, and changes nothing in it."""

import os
import sqlite3
import time
from contextlib import closing
from typing import cast

import sqlalchemy as sa

from tallytree_cli.backups.schemas import require_tables
from tallytree_cli.doctor.findings import Verdict, failed, ok, warning
from tallytree_cli.stores import find_store
from tallytree_runtime.identity import DEFAULT_TENANT, Principal
from tallytree_runtime.settings import Settings
from tallytree_runtime.storage.migrations import known_revisions

_FILE_ADVICE = (
    "Check that this user may write the file. If it is damaged, restore a backup into a new home "
    "with `tallytree restore`."
)
# With no owner, a write would wait for every user's, and they for it.
_NOBODY = Principal(DEFAULT_TENANT, "doctor")


def advice_for_store(settings: Settings, service: str) -> str:
    if named := settings.store_url(service):
        return f"Check {named[0]}, that its server is running, and that its user may write."
    return _FILE_ADVICE


def check_store(settings: Settings, service: str, seconds: float) -> Verdict:
    with closing(find_store(settings, service)) as store:
        place = store.location
        if store.is_missing:
            return ok(f"{place} is new.")
        if store.file and not os.access(store.file, os.R_OK | os.W_OK):
            return failed("STORE_UNUSABLE", f"{place} can't be written.", _FILE_ADVICE)
        with store.connect() as connection, store.explaining():
            if (revision := store.revision(connection)) is None:
                return ok(f"{place} is new.")
            require_tables(store, connection, revision)
            damage = _find_damage(connection, seconds / 2) if store.file else ""
            store.backend.begin_write(connection, _NOBODY)
        if damage:
            return failed("STORE_UNUSABLE", f"{place} is damaged.", _FILE_ADVICE)
        if revision != known_revisions(store.migrations)[-1]:
            return warning(
                "STORE_OLDER",
                f"{place} has the older format {revision}, and is upgraded when it is next used.",
                "Run `tallytree backup FILE` first: an earlier version can't open it afterwards.",
            )
        unread = " It is too large to read whole within --timeout." if damage is None else ""
        return ok(f"{place} has format {revision}.{unread}")


def _find_damage(connection: sa.Connection, seconds: float) -> str | None:
    """What is wrong with a SQLite file, if anything. None if the time ran out."""
    driver = cast(sqlite3.Connection, connection.connection.driver_connection)
    deadline = time.monotonic() + seconds
    driver.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
    try:
        return str(driver.execute("PRAGMA quick_check(1)").fetchall()[0][0]).removeprefix("ok")
    except sqlite3.Error as failure:
        return None if failure.sqlite_errorcode == sqlite3.SQLITE_INTERRUPT else str(failure)
    finally:
        driver.set_progress_handler(None, 0)
