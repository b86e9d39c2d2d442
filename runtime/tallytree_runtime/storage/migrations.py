"""Runs a service's Alembic migrations. Each keeps its own version, so they can share a server."""

import threading
from pathlib import Path

import sqlalchemy as sa

from tallytree.errors import FailedPrecondition

# Alembic keeps the running migration in module globals.
_one_at_a_time = threading.Lock()


def version_table_of(service: str) -> str:
    return f"{service}_schema_version"


def migrate(connection: sa.Connection, service: str, versions: Path) -> None:
    """Apply the files in `versions`, which are named for their revisions: 0001_name.py and on."""
    version_table = version_table_of(service)
    known = sorted(path.name.partition("_")[0] for path in versions.glob("[0-9]*.py"))
    stored = None
    if sa.inspect(connection).has_table(version_table):
        stored = connection.scalar(sa.table(version_table, sa.column("version_num")).select())
    if stored == known[-1]:
        return
    if stored is not None and stored not in known:
        raise FailedPrecondition(
            "STORE_TOO_NEW",
            f"A newer Tallytree wrote this {service} store (format {stored}; this one reads up to "
            f"{known[-1]}). Upgrade Tallytree, or use another home or database.",
        )

    from alembic import command, config  # A slow import, which most starts do not need.

    options = config.Config(attributes={"connection": connection, "version_table": version_table})
    options.set_main_option("path_separator", "newline")
    scripts = Path(__file__).with_name("alembic")
    for name, path in (("script_location", scripts), ("version_locations", versions)):
        options.set_main_option(name, str(path).replace("%", "%%"))
    with _one_at_a_time:
        command.upgrade(options, "head")
