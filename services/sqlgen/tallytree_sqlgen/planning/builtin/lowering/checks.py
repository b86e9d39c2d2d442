"""Refuses plans that would compile to a true number that is not the one asked for."""

from tallytree_sqlgen.planning.builtin import query as q
from tallytree_sqlgen.planning.builtin.lowering.predicates import Tests
from tallytree_sqlgen.planning.builtin.lowering.scope import Scope
from tallytree_sqlgen.planning.builtin.mentions import Misfit, Target
from tallytree_sqlgen.planning.builtin.routes import fans_out, routes_to
from tallytree_sqlgen.planning.times import time_fields
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import between, walk


def check_measures(plan: m.Plan, query: q.Query, tests: Tests, scope: Scope) -> None:
    roots = {node.root for node in walk(plan) if isinstance(node, m.Aggregate)}
    for measure in plan.measures:
        for aggregate in (node for node in walk(measure) if isinstance(node, m.Aggregate)):
            table = scope.catalog.destination(plan.source, aggregate.root).name
            _require_whole_rows(measure, aggregate, table, query, tests, scope)
            _require_several_rows(aggregate, table, plan, scope)
            if aggregate.root or len(roots) > 1:
                _require_shared_meaning(aggregate.root, table, plan, query, scope)


def _require_whole_rows(
    measure: m.Measure,
    aggregate: m.Aggregate,
    table: str,
    query: q.Query,
    tests: Tests,
    scope: Scope,
) -> None:
    """ "Shipping for books" would add up whole orders, which only "orders with books" asks for."""
    is_named = any(
        noun.table == table and noun.kind == "table" for noun in (*query.context, *query.measures)
    )
    if aggregate.function not in ("sum", "avg") or is_named:
        return
    for test, predicate in tests:
        paths = (node.path for node in walk(predicate) if isinstance(node, m.Field))
        if isinstance(test, q.Values) and any(
            fans_out(scope.catalog, between(aggregate.root, p)) for p in paths
        ):
            raise Misfit(
                f'Can\'t limit {measure.label.lower()} to "{test.noun.text}": one row of {table} '
                f'can cover several. To take whole rows, say "{table} that include …".',
                is_final=True,
            )


def _require_several_rows(aggregate: m.Aggregate, table: str, plan: m.Plan, scope: Scope) -> None:
    """Counting a table's rows by those very rows gives 1 each, which no one asks for."""
    if aggregate.function != "count" or not plan.dimensions or len(plan.measures) > 1:
        return
    key = scope.catalog.table(table).primary_key
    fields = {f for d in plan.dimensions for f in (d.of, *d.keys) if isinstance(f, m.Field)}
    if key and all(m.Field(path=aggregate.root, column=name) in fields for name in key):
        raise Misfit(f"Each row of {table} would count only itself. Say what to count.")


def _require_shared_meaning(
    root: m.Path, table: str, plan: m.Plan, query: q.Query, scope: Scope
) -> None:
    """A group or filter must mean the same for each measure as it would if that stood alone."""
    catalog = scope.catalog
    parts = [*plan.dimensions, *([plan.where] if plan.where else [])]
    is_time_named = any(
        n.kind == "time" or (n.grain and n.target.column)
        for n in (*query.columns, *(c.noun for c in query.conditions))
    )
    for field in {node for part in parts for node in walk(part) if isinstance(node, m.Field)}:
        home = catalog.destination(plan.source, field.path)
        way = between(root, field.path)
        fits = any(
            r.path == way and not r.is_sideways
            for r in routes_to(catalog, table, Target(home.name, ()))
        )
        if home.column(field.column).role == "time" and not is_time_named:
            fits = m.Field(path=way, column=field.column) in time_fields(catalog, table)
        if not fits:
            raise Misfit(
                f"{home.name}.{field.column} does not describe {table} in the same way. "
                "Ask for each measure separately.",
                is_final=True,
            )
