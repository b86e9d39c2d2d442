"""The one way to get a query that may run."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal

import pydantic
from sqlglot import exp

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.compiler.compiling import compile_plan
from tallytree_sqlgen.guard import blanks, days, division, instants, origins
from tallytree_sqlgen.guard.fan_out import refuse_fan_out
from tallytree_sqlgen.guard.gate import admit, check_tree, write_sql
from tallytree_sqlgen.guard.reading import parse_select, resolve_columns
from tallytree_sqlgen.guard.refusal import too_deep
from tallytree_sqlgen.guard.stars import spell_out_columns
from tallytree_sqlgen.plans.model import Plan
from tallytree_sqlgen.rules.rewriting import Restriction, restrict_rows


@dataclass(frozen=True)
class Query:
    # With named parameters in the driver's own style. Always pass them, even if there are none.
    sql: str
    parameters: Mapping[str, object]
    # With the values written in, so that it runs as shown in the database's own shell.
    shown_sql: str
    # What a reader of the result should know, such as that its groups overlap.
    notes: tuple[str, ...] = ()
    # A plan's own names for the result's columns, which a server may have cut short.
    columns: tuple[str, ...] = ()
    # If a row rule applied, the one of `notes` that says so.
    restriction: str = ""
    # Of written SQL: as shown, but without row rules. For a model to change; it never runs.
    unrestricted_sql: str = ""


def prepare(query: Plan | str, catalog: Catalog, now: datetime) -> Query:
    """Compiles a plan or reads SQL, and passes either through the guard and the row rules.

    `now` is in the user's time zone. Raises InvalidArgument with the reason INVALID_PLAN,
    DOUBLE_COUNTING or SQL_REFUSED.
    """
    try:
        if isinstance(query, str):
            return _prepare_sql(query, catalog, now)
        return _prepare_plan(query, catalog, now)
    except RecursionError:
        raise too_deep() from None


def parse_plan(plan_json: str) -> Plan:
    try:
        return Plan.model_validate_json(plan_json)
    except pydantic.ValidationError as error:
        mistakes = error.errors(include_url=False)
    for mistake in mistakes:
        version = mistake["input"]
        if mistake["loc"] == ("version",) and isinstance(version, int) and version > 1:
            raise InvalidArgument(
                "INVALID_PLAN",
                f"The plan is of version {version}, from a newer Tallytree. Upgrade to run it.",
            )
    place = _place(mistakes[0]["loc"], plan_json)
    raise InvalidArgument(
        "INVALID_PLAN", f"The plan is not valid{place and f' at {place}'}: {mistakes[0]['msg']}."
    )


def _place(location: tuple[int | str, ...], plan_json: str) -> str:
    """Such as measures[0].of.function. Pydantic also lists the kinds and types that it tried."""
    place, value = "", json.loads(plan_json) if location else None
    for step in location:
        if isinstance(value, list) and isinstance(step, int):
            place, value = f"{place}[{step}]", value[step]
        elif isinstance(value, dict) and step != value.get("kind"):
            place, value = f"{place}.{step}", value.get(step)
    return place.removeprefix(".")


def _prepare_plan(plan: Plan, catalog: Catalog, now: datetime) -> Query:
    compiled = compile_plan(plan, catalog, now)
    tree, parameters = compiled.tree, dict[str, object](compiled.parameters)
    sql = admit(tree, parameters, catalog).sql
    restriction = restrict_rows(tree, catalog, is_written=False)
    if restriction:
        parameters |= restriction.parameters
        sql = admit(tree, parameters, restriction.whole).sql
    shown_sql, columns = _with_values(tree, parameters, catalog), tuple(tree.named_selects)
    return _noting(restriction, Query(sql, parameters, shown_sql, compiled.notes, columns))


def _prepare_sql(sql: str, catalog: Catalog, now: datetime) -> Query:
    tree = parse_select(sql, catalog)
    tables = admit(tree, {}, catalog).tables
    columns = origins.number_columns(tree)
    resolved = resolve_columns(tree, tables, catalog)
    refuse_fan_out(resolved, catalog)
    origins.note_origins(columns, resolved, catalog)
    rewrites = {
        instants.NOTE: instants.depends_on_zone(tree, now),
        days.NOTE: days.cover_whole_days(tree),
        blanks.NOTE: blanks.read_as_nulls(tree),
        division.NOTE: division.keep_fractions(tree, catalog.dialect),
    }
    division.null_for_zero(tree, catalog.dialect)
    spell_out_columns(tree, catalog)
    shown_sql = write_sql(tree, catalog)
    if catalog.dialect != "sqlite":
        # With no database to rehearse on, at least read the text as it was written out.
        check_tree(parse_select(shown_sql, catalog, is_ours=True), {}, catalog)
    notes = tuple(note for note, applies in rewrites.items() if applies)
    query = Query(admit(tree, {}, catalog).sql, {}, shown_sql, notes, unrestricted_sql=shown_sql)
    if restriction := restrict_rows(tree, catalog, is_written=True):
        parameters = restriction.parameters
        sql = admit(tree, parameters, restriction.whole).sql
        shown_sql = _with_values(tree, parameters, catalog)
        query = replace(query, sql=sql, parameters=parameters, shown_sql=shown_sql)
    return _noting(restriction, query)


def _with_values(tree: exp.Expr, parameters: Mapping[str, object], catalog: Catalog) -> str:
    """The SQL to show. The tree is of no use afterwards."""
    for placeholder in list(tree.find_all(exp.Placeholder)):
        value = parameters[placeholder.name]
        is_exact = isinstance(value, Decimal)
        placeholder.replace(exp.Literal.number(f"{value:f}") if is_exact else exp.convert(value))
    return write_sql(tree, catalog)


def _noting(restriction: Restriction | None, query: Query) -> Query:
    if restriction is None:
        return query
    return replace(query, notes=(*query.notes, restriction.note), restriction=restriction.note)
