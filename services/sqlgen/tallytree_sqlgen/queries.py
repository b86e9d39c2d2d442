"""The one way to get a query that may run."""

import weakref
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, time
from typing import NamedTuple

from sqlglot import exp

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.compiler.compiling import compile_plan
from tallytree_sqlgen.compiler.dialects import DIALECTS
from tallytree_sqlgen.compiler.redating import DateUses
from tallytree_sqlgen.guard import blanks, days, division, instants, origins
from tallytree_sqlgen.guard.fan_out import refuse_fan_out
from tallytree_sqlgen.guard.gate import Admitted, admit, check_tree, write_sql
from tallytree_sqlgen.guard.reading import parse_select, resolve_columns
from tallytree_sqlgen.guard.refusal import too_deep
from tallytree_sqlgen.guard.shapes import admit_compiled
from tallytree_sqlgen.guard.stars import spell_out_columns
from tallytree_sqlgen.plans.model import Dates, Plan
from tallytree_sqlgen.recent import Recent
from tallytree_sqlgen.rules.rewriting import RULE_PARAMETER, restrict_rows

# Characters of SQL that are compiled, or made into a page, in a millisecond or two.
SHORT_SQL = 1500


class _Origin(NamedTuple):
    uses: DateUses
    # As it was before any row rule, and the comment that one added.
    admitted: Admitted
    rule_comment: str


@dataclass(frozen=True)
class Query:
    # With named parameters in the driver's own style. Always pass them, even if there are none.
    sql: str
    parameters: Mapping[str, object]
    # With the values written in, so that it runs as shown in the database's own shell. It has no
    # row rule: a rule may name what is hidden, and an edit would keep it for every later viewer.
    shown_sql: str
    # What a reader of the result should know, such as that its groups overlap.
    notes: tuple[str, ...] = ()
    # A plan's own names for the result's columns, which a server may have cut short.
    columns: tuple[str, ...] = ()
    # If a row rule applied, the one of `notes` that says so.
    restriction: str = ""
    # For a plan: what it takes to give it other values.
    origin: _Origin | None = field(default=None, compare=False, repr=False)

    @property
    def shown_parameters(self) -> dict[str, object]:
        return {k: v for k, v in self.parameters.items() if not k.startswith(RULE_PARAMETER)}


# A turn plans, previews and saves each query, and the next one starts from it. In characters.
_PREPARED = Recent[Query](budget=1_000_000)


def prepare(query: Plan | str, catalog: Catalog, now: datetime) -> Query:
    """Compiles a plan or reads SQL, and passes either through the guard and the row rules.

    `now` is in the user's time zone. Raises InvalidArgument with the reason INVALID_PLAN,
    DOUBLE_COUNTING or SQL_REFUSED.
    """
    try:
        if isinstance(query, str):
            return _prepare_sql(query, catalog, now)
        text = _text_of(query)
        if prepared := _PREPARED.find(key := (as_of(catalog, now), text)):
            return prepared
        prepared = _prepare_plan(query, catalog, now)
        return _PREPARED.keep(key, prepared, len(text) + 3 * len(prepared.sql))
    except RecursionError:
        raise too_deep() from None


def at_hand(query: Plan | str, catalog: Catalog, now: datetime) -> Query | None:
    """What `prepare` would give, if it has only to look it up."""
    if isinstance(query, str):
        return None
    return _PREPARED.find((as_of(catalog, now), _text_of(query)))


def are_at_hand(queries: Iterable[Plan | str], catalog: Catalog, now: datetime) -> bool:
    """Whether all are, and they are few and short."""
    size = 0
    for query in queries:
        prepared = at_hand(query, catalog, now)
        if prepared is None or (size := size + len(prepared.shown_sql)) > SHORT_SQL:
            return False
    return True


def refilled(
    query: Query,
    periods: Mapping[Dates, Dates],
    texts: Mapping[str, str],
    catalog: Catalog,
    now: datetime,
) -> Query | None:
    """The query of the same plan with other days and texts. None if its SQL might differ too.

    If any fixed period changes, `periods` must list them all, also those that stay.
    """
    assert query.origin, "only a plan has parameters"
    uses, admitted, rule_comment = query.origin
    try:
        days = uses.redated(periods, DIALECTS[catalog.dialect], now) if periods else {}
    except InvalidArgument:  # Outside the calendar, as `prepare` will say.
        return None
    if days is None:
        return None
    parameters = {**query.parameters, **days}
    if texts:
        parameters |= {
            k: texts[v] for k, v in parameters.items() if isinstance(v, str) and v in texts
        }
    shown_sql = admitted.with_values(parameters, catalog) + rule_comment
    return replace(query, parameters=parameters, shown_sql=shown_sql)


def as_of(catalog: Catalog, now: datetime) -> Hashable:
    """All that a query depends on besides its plan. A row rule goes by the server's date."""
    return weakref.ref(catalog), now.date(), now.tzinfo, datetime.now(UTC).date()


def _text_of(plan: Plan) -> str:
    """Tells apart plans that compare equal, as one with 1 and one with true do."""
    try:
        return plan.model_dump_json()
    except ValueError:  # Broken Unicode, which the compiler refuses in its own words.
        return repr(plan)


def _prepare_plan(plan: Plan, catalog: Catalog, now: datetime) -> Query:
    compiled = compile_plan(plan, catalog, datetime.combine(now, time(), now.tzinfo))
    tree, parameters = compiled.tree, dict[str, object](compiled.parameters)
    admitted = admit_compiled(tree, parameters, catalog)
    shown_sql, columns = admitted.with_values(parameters, catalog), tuple(tree.named_selects)
    query = Query(admitted.sql, parameters, shown_sql, compiled.notes, columns)
    query = _under_rules(query, tree, catalog, is_written=False)
    rule_comment = query.shown_sql.removeprefix(shown_sql)
    return replace(query, origin=_Origin(compiled.dates, admitted, rule_comment))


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
        blanks.NOTE: blanks.read_as_nulls(tree, sql, catalog),
        division.NOTE: division.keep_fractions(tree, catalog.dialect),
    }
    division.null_for_zero(tree, catalog.dialect)
    spell_out_columns(tree, catalog)
    shown_sql = write_sql(tree, catalog)
    if catalog.dialect != "sqlite":
        # With no database to rehearse on, at least read the text as it was written out.
        check_tree(parse_select(shown_sql, catalog, is_ours=True), {}, catalog)
    notes = tuple(note for note, applies in rewrites.items() if applies)
    query = Query(admit(tree, {}, catalog).sql, {}, shown_sql, notes)
    return _under_rules(query, tree, catalog, is_written=True)


def _under_rules(query: Query, tree: exp.Expr, catalog: Catalog, *, is_written: bool) -> Query:
    restriction = restrict_rows(tree, catalog, is_written=is_written)
    if restriction is None:
        return query
    parameters, note = {**query.parameters, **restriction.parameters}, restriction.note
    return replace(
        query,
        sql=(admit if is_written else admit_compiled)(tree, parameters, restriction.whole).sql,
        parameters=parameters,
        shown_sql=f"{query.shown_sql}\n{restriction.comment}",
        notes=(*query.notes, note),
        restriction=note,
    )
