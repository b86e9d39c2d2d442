"""Runs a service's Alembic migrations. Each keeps its own version, so they can share a server."""

import threading
from pathlib import Path

import sqlalchemy as sa

from tallytree.errors import FailedPrecondition

# Alembic keeps the running migration in module globals.
_one_at_a_time = threading.Lock()


def version_table_of(service: str) -> str:
    return f"{service}_schema_version"


def known_revisions(versions: Path) -> list[str]:
    """Oldest first. The files in `versions` are named for their revisions: 0001_name.py and on."""
    return sorted(path.name.partition("_")[0] for path in versions.glob("[0-9]*.py"))


def stored_revision(connection: sa.Connection, service: str, versions: Path) -> str | None:
    """None for a store that has no tables yet. Refuses one that a later release wrote."""
    version_table, known = version_table_of(service), known_revisions(versions)
    if not sa.inspect(connection).has_table(version_table):
        return None
    query = sa.table(version_table, sa.column("version_num")).select()
    stored: str | None = connection.scalar(query)
    if stored is not None and stored not in known:
        raise FailedPrecondition(
            "STORE_TOO_NEW",
            f"A newer Tallytree wrote this {service} store (format {stored}; this one reads up to "
            f"{known[-1]}). Upgrade Tallytree, or use another home or database.",
        )
    return stored


def migrate(
    connection: sa.Connection, service: str, versions: Path, revision: str | None = None
) -> None:
    """Bring the store up to this revision, or to the newest."""
    version_table, revision = version_table_of(service), revision or known_revisions(versions)[-1]
    if stored_revision(connection, service, versions) == revision:
        return

    from alembic import command, config  # A slow import, which most starts do not need.

    options = config.Config(attributes={"connection": connection, "version_table": version_table})
    options.set_main_option("path_separator", "newline")
    scripts = Path(__file__).with_name("alembic")
    for name, path in (("script_location", scripts), ("version_locations", versions)):
        options.set_main_option(name, str(path).replace("%", "%%"))
    with _one_at_a_time:
        command.upgrade(options, revision)
