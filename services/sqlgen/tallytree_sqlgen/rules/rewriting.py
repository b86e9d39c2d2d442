"""Applies row rules to a query: each restricted table is read through a subquery of its rows."""

from dataclasses import dataclass
from datetime import UTC, datetime

from sqlglot import exp

from tallytree.errors import InvalidArgument, PermissionDenied
from tallytree_sqlgen.catalog.model import NO_ROWS, Catalog, RowLimits, Table
from tallytree_sqlgen.compiler.context import Context, Nested
from tallytree_sqlgen.compiler.dialects import DIALECTS
from tallytree_sqlgen.compiler.filters import filter_rows
from tallytree_sqlgen.compiler.joins import Rows
from tallytree_sqlgen.guard.names import stored_columns, table_references
from tallytree_sqlgen.guard.refusal import refused
from tallytree_sqlgen.plans.model import Plan

# A database moves no condition of the outer query into a subquery that has a limit.
_FENCE = 2**62
# How the names of a rule's parameters start.
RULE_PARAMETER = "rule"


@dataclass(frozen=True)
class Restriction:
    parameters: dict[str, object]
    # What the query reads now, since a rule may test hidden columns.
    whole: Catalog
    # Says to the reader that the answer is restricted.
    note: str

    @property
    def comment(self) -> str:
        """The note as SQL. A table's name can't end it."""
        return f"/* {self.note.replace('*', '')} */"


def restrict_rows(tree: exp.Expr, catalog: Catalog, *, is_written: bool) -> Restriction | None:
    """Changes `tree`, which has passed the guard. None if it reads no restricted table."""
    limits = catalog.row_limits
    if limits is None:
        return None
    references = [(n, t) for n, t in table_references(tree, catalog) if t.name in limits.conditions]
    if not references:
        return None
    fenced = is_written or _can_fail_on_a_row(tree)
    steps = {cte.alias.casefold(): cte.alias for cte in tree.find_all(exp.CTE)}
    tables = {table.name: table for _, table in references}
    parameters: dict[str, object] = {}
    selects = {}
    for number, table in enumerate(tables.values(), start=1):
        select = _visible_rows(table, limits, f"{RULE_PARAMETER}{number}_", parameters)
        for read in select.find_all(exp.Table):
            # The rule would read the query's own rows under that name, and obey them.
            if step := steps.get(read.name.casefold()):
                raise refused(f'An access rule needs the name "{step}". Rename that WITH query.')
        selects[table.name] = select.limit(_FENCE, copy=False) if fenced else select
    # Innermost first, since a table in brackets holds those that are joined to it.
    for node, table in reversed(references):
        _replace(node, selects[table.name].copy())
    return Restriction(parameters, limits.whole, _note(list(tables), limits))


def _visible_rows(
    table: Table, limits: RowLimits, prefix: str, parameters: dict[str, object]
) -> exp.Select:
    whole = limits.whole
    # In UTC, or a user could move the ends of a rule's days by naming another time zone.
    context = Context(whole, table.name, datetime.now(UTC), DIALECTS[whole.dialect], _no_plans)
    rows = Rows(context, ())
    try:
        where = filter_rows(rows, limits.conditions[table.name])
    except InvalidArgument:
        raise PermissionDenied(
            "RULE_NOT_APPLICABLE",
            f"The access rule on \"{table.name}\" can't be applied. Tell the server's operator.",
        ) from None
    columns = rows.columns((), tuple(stored_columns(table)))
    select = rows.select(where).select(*columns, copy=False).copy()
    bound = context.parameters
    for placeholder in select.find_all(exp.Placeholder):
        parameters[prefix + placeholder.name] = bound[placeholder.name]
        placeholder.set("this", prefix + placeholder.name)
    return select


def _no_plans(plan: Plan, context: Context) -> Nested:
    raise AssertionError("a rule holds no plan")


def _replace(node: exp.Table, select: exp.Select) -> None:
    if any(value for key, value in node.args.items() if key not in ("this", "alias", "joins")):
        raise refused(f'Access rules limit "{node.name}". Name it with no options but an alias.')
    alias = node.args.get("alias") or exp.TableAlias()
    if not alias.this:
        alias.set("this", node.this.copy())
    node.replace(exp.Subquery(this=select, alias=alias, joins=node.args.get("joins")))


def _can_fail_on_a_row(tree: exp.Expr) -> bool:
    """A condition that overflows on a hidden row would tell of it, were it tested before the rule.

    Other plans go unfenced, so that their own conditions can use the table's indexes.
    """
    operations = tree.find_all(exp.Add, exp.Sub, exp.Mul, exp.Div)
    return any(not operation.find_ancestor(exp.AggFunc) for operation in operations)


def _note(tables: list[str], limits: RowLimits) -> str:
    closed = [name for name in tables if limits.conditions[name] == NO_ROWS]
    names = ", ".join(f'"{name}"' for name in closed or tables)
    if closed:
        return f"Restricted: no access rule lets you see the rows of {names}."
    return f"Restricted: you see only some rows of {names}."
