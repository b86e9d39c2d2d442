"""Whether two sources may reach the same data by different locations."""

from pathlib import Path

from tallytree.addresses import is_loopback
from tallytree_sqlgen.engines.urls import ServerUrl
from tallytree_sqlgen.importing.listing import files_in
from tallytree_sqlgen.sources.model import Source


def overlap(one: Source, other: Source) -> bool:
    """Blocks."""
    here, there = one.place, other.place
    if isinstance(here, Path) and isinstance(there, Path):
        return not _identities(here).isdisjoint(_identities(there))
    if isinstance(here, Path) or isinstance(there, Path):
        return False
    # Another schema of the database may hold a view of this one.
    return (here.kind, here.port, here.database.casefold()) == (
        there.kind,
        there.port,
        there.database.casefold(),
    ) and _machine(here) == _machine(there)


def _identities(location: Path) -> set[tuple[int, int]]:
    """The same for a file under any link, and as one of a folder's."""
    statuses = (path.stat() for path in (location, *files_in(location)) if path.exists())
    return {(status.st_dev, status.st_ino) for status in statuses}


def _machine(url: ServerUrl) -> str:
    host = f"[{url.host}]" if ":" in url.host else url.host
    return "" if not host or is_loopback(f"{host}:{url.port}") else host.rstrip(".")
