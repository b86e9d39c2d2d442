"""Which date a request means when it names none."""

from collections.abc import Iterator

from tallytree_sqlgen.catalog.model import Catalog, Column, Table
from tallytree_sqlgen.catalog.naming import name_words
from tallytree_sqlgen.planning.fields import table_at
from tallytree_sqlgen.plans.model import Aggregate, Field, Path, Plan
from tallytree_sqlgen.plans.paths import walk

_PLAIN = {"at", "on", "date", "day", "time", "timestamp", "datetime", "ts", "dt", "created"}
_SECONDARY = {"birth", "birthday", "born", "dob", "updated", "modified", "deleted", "due", "end"}
_MAX_HOPS = 2


def time_fields(catalog: Catalog, source: str, root: Path = ()) -> list[Field]:
    """The dates of the rows at `root`. More than one means that the data does not say which."""
    paths = [root]
    for _ in range(_MAX_HOPS + 1):
        found = [
            Field(path=path, column=column.name)
            for path in paths
            for column in _main_times(catalog.destination(source, path))
        ]
        if found:
            return found
        paths = [longer for path in paths for longer in _parents(catalog, source, path)]
    return []


def default_time_field(plan: Plan, catalog: Catalog) -> Field | None:
    """The date of what the plan measures or lists, if all of it shares one."""
    if table_at((), plan, catalog) is None:
        return None
    roots = {node.root for node in walk(plan) if isinstance(node, Aggregate)} or {()}
    choices = [time_fields(catalog, plan.source, root) for root in roots]
    return next((field for field in choices[0] if all(field in c for c in choices)), None)


def _parents(catalog: Catalog, source: str, path: Path) -> Iterator[Path]:
    """A line takes the date of its order. A thing with a name of its own takes no one's."""
    table = catalog.destination(source, path)
    if table.label_columns:
        return
    for hop in catalog.hops_from(table.name):
        # The day that a customer signed up does not date what the customer did.
        if not hop.reverse and not catalog.destination(table.name, (hop,)).label_columns:
            yield (*path, hop)


def _main_times(table: Table) -> list[Column]:
    if table.time_column:
        return [table.column(table.time_column)]
    stems = {word[:4] for word in name_words(table.name)}

    def rank(column: Column) -> int:
        words = set(name_words(column.name)) - _PLAIN
        if words & _SECONDARY:
            return 3
        if not words:
            return 1
        return 0 if all(word[:4] in stems for word in words) else 2

    times = [column for column in table.columns if column.role == "time"]
    best = min(map(rank, times), default=0)
    return [column for column in times if rank(column) == best]
