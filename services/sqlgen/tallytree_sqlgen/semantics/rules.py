"""Reads a layer's access rules."""

from collections.abc import Mapping
from functools import lru_cache

from sqlglot import exp

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.catalog.model import Catalog, Relationship, Table
from tallytree_sqlgen.rules.loose_joins import loose_joins
from tallytree_sqlgen.rules.model import Audience, RowRule, Rules
from tallytree_sqlgen.semantics.conditions import condition
from tallytree_sqlgen.semantics.document import Entry, read_document
from tallytree_sqlgen.semantics.drafting import join_ends
from tallytree_sqlgen.semantics.hiding import hide
from tallytree_sqlgen.semantics.scope import Scope
from tallytree_sqlgen.semantics.tables import Settings

RULE_KEYS = ("rows", "inherit_rows", "visible_to")
_AUDIENCE_KEYS = ("roles", "users", "attributes")


def read_rules(whole: Catalog, visible: Catalog, layer: Mapping[str, Settings]) -> Rules | None:
    rows, tables, columns = {}, {}, {}
    guarded: dict[str, dict[str, Entry]] = {}
    for name, settings in layer.items():
        if settings["rows"].is_given:
            table = whole.table(name)
            rows[name] = tuple(_row_rule(e, table, whole) for e in settings["rows"].items())
        if settings["visible_to"].is_given:
            tables[name] = _visible_to(settings["visible_to"])
        for column, entry in settings["columns"].mapping().items():
            if (own := entry.mapping().get("visible_to")) and own.is_given:
                columns[name, column] = _visible_to(own)
                guarded.setdefault(name, {})[column] = own
    # What may not be hidden from everyone may not be hidden from some.
    hide(visible, (), guarded)
    independent = frozenset(
        name
        for name, settings in layer.items()
        if settings["inherit_rows"].is_given and not settings["inherit_rows"].flag()
    )
    if not (rows or tables or columns):
        return None
    loose = _loose(whole, rows, independent, layer)
    return Rules(whole, rows, independent, loose, tables, columns)


def loose_join_advice(rules: Rules) -> str:
    """Empty if there is none."""
    if not rules.loose:
        return ""
    link, others = rules.loose[0], sorted({link.table for link in rules.loose[1:]})
    return (
        f'A row rule passes from "{link.target}" to "{link.table}" only over a declared join. '
        f'Write under "{link.table}": joins: [{{{join_ends(link)}}}]. If that is no join, add '
        '"remove: true" to it. To leave the table open, write "inherit_rows: false".'
    ) + (f" Then do the same for {', '.join(others[:10])}." if others else "")


@lru_cache(maxsize=32)
def states_rules(text: str) -> bool:
    """Needs no catalog, so it holds for a layer that no longer fits. In doubt, true."""
    try:
        tables = read_document(text).mapping().get("tables")
        for table in tables.mapping().values() if tables else ():
            columns = table.mapping().get("columns")
            entries = (table, *(columns.mapping().values() if columns else ()))
            if any(key in entry.mapping() for entry in entries for key in RULE_KEYS):
                return True
    except InvalidArgument:
        return True
    return False


def _loose(
    whole: Catalog,
    rows: Mapping[str, tuple[RowRule, ...]],
    independent: frozenset[str],
    layer: Mapping[str, Settings],
) -> tuple[Relationship, ...]:
    limited = (name for name, own in rows.items() if RowRule(Audience(), None) not in own)
    heirs = {t.name for t in whole.tables if not t.is_view or t.name in rows} - independent
    settled = {
        (name, column)
        for name, settings in layer.items()
        for join in settings["joins"].items()
        for column in join.mapping()["columns"].texts()
    }
    return loose_joins(whole, limited, heirs, settled)


def _row_rule(entry: Entry, table: Table, whole: Catalog) -> RowRule:
    settings = entry.settings(*_AUDIENCE_KEYS, "where")
    if not settings["where"].is_given:
        raise entry.mistake('write "where:" and a condition, or "where: true" for every row.')
    scope = Scope(whole, table, settings["where"], knows_viewer=True)
    tree = scope.parse("region = attribute('region')")
    where = None if tree == exp.true() else condition(tree, scope)
    return RowRule(_audience(entry), where)


def _visible_to(entry: Entry) -> Audience:
    entry.settings(*_AUDIENCE_KEYS)
    if not entry.mapping():
        raise entry.mistake('name roles, users or attributes, or write "hidden: true" instead.')
    return _audience(entry)


def _audience(entry: Entry) -> Audience:
    """An empty list is a mistake, since it could be read as nobody or as everybody."""
    given = {key: own for key, own in entry.mapping().items() if key in _AUDIENCE_KEYS}
    attributes = given["attributes"].mapping() if "attributes" in given else {}
    for own in (*given.values(), *attributes.values()):
        if not own.value:
            raise own.mistake("name at least one, or remove this.")
    roles, users = (given[key].texts() if key in given else () for key in ("roles", "users"))
    return Audience(roles, users, tuple((name, own.texts()) for name, own in attributes.items()))
