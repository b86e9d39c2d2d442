"""Applies a semantic layer to a catalog. docs/semantic-layer.md describes the format."""

from dataclasses import dataclass, replace
from hashlib import sha256

from tallytree_sqlgen.catalog.model import Catalog, Metric, Table
from tallytree_sqlgen.rules.model import Rules
from tallytree_sqlgen.semantics.document import Entry, read_document, suggestion
from tallytree_sqlgen.semantics.hiding import hide
from tallytree_sqlgen.semantics.joins import apply_joins
from tallytree_sqlgen.semantics.metrics import apply_metrics
from tallytree_sqlgen.semantics.rules import RULE_KEYS, read_rules
from tallytree_sqlgen.semantics.tables import Settings, describe_table

_TABLE_KEYS = ("description", "synonyms", "hidden", "label", "time", "columns", "metrics", "joins")


@dataclass(frozen=True)
class Layer:
    # Before any access rule. It is the source's own, if the layer changes nothing else.
    catalog: Catalog
    rules: Rules | None = None


def read_layer(catalog: Catalog, yaml_text: str) -> Layer:
    document = read_document(yaml_text if yaml_text.strip() else "")
    if not document.is_given:
        return Layer(catalog)
    layer = _settings_by_table(catalog, document)
    tables = {table.name: table for table in catalog.tables}
    links = {link.name: link for link in catalog.relationships}
    hidden_columns = {}
    for name, settings in layer.items():
        apply_joins(catalog, tables[name], settings["joins"], links)
        declared = {c for link in links.values() if link.table == name for c in link.columns}
        keyed = _with_keys(tables[name], declared) if settings["joins"].is_given else tables[name]
        tables[name], hidden_columns[name] = describe_table(keyed, settings)
    hidden_tables = [name for name, settings in layer.items() if settings["hidden"].flag()]
    if hidden_tables and len(hidden_tables) == len(tables):
        raise layer[hidden_tables[-1]]["hidden"].mistake("no table is left. Keep one visible.")
    whole = replace(catalog, tables=tuple(tables.values()), relationships=tuple(links.values()))
    visible = hide(whole, hidden_tables, hidden_columns)

    metrics = _by_name(visible)
    for name, settings in layer.items():
        if name in hidden_tables:
            # Checked all the same, then dropped.
            apply_metrics(whole, tables[name], settings["metrics"], _by_name(catalog))
        else:
            apply_metrics(visible, visible.table(name), settings["metrics"], metrics)
    result = replace(visible, metrics=tuple(metrics.values()))
    rules = read_rules(whole, result, layer)
    if _content(result) == _content(catalog):
        return Layer(catalog, rules)
    digest = sha256(f"{catalog.fingerprint}\n{_meaning(document)!r}".encode(errors="replace"))
    return Layer(replace(result, fingerprint=digest.hexdigest()[:32]), rules)


def _by_name(catalog: Catalog) -> dict[tuple[str, str], Metric]:
    return {(metric.table, metric.name.lower()): metric for metric in catalog.metrics}


def _settings_by_table(catalog: Catalog, document: Entry) -> dict[str, Settings]:
    version = document.mapping().get("version") or Entry(None, document.line)
    if version.text() != "1":
        raise version.mistake('write "version: 1", the only version that this Tallytree reads.')
    names = dict.fromkeys(table.name for table in catalog.tables)
    layer = {}
    for name, entry in document.settings("version", "tables")["tables"].mapping().items():
        settings = entry.settings(*_TABLE_KEYS, *RULE_KEYS)
        if name in names:
            layer[name] = settings
        elif _says_something(entry):
            raise entry.mistake(f'there is no table "{name}". {suggestion(name, names)}')
    return layer


def _says_something(entry: Entry) -> bool:
    """An empty entry, as a draft has, outlives its table."""
    if isinstance(entry.value, dict):
        return any(map(_says_something, entry.value.values()))
    return entry.is_given


def _with_keys(table: Table, keys: set[str]) -> Table:
    """A number that refers to another row is nothing to add up."""
    columns = (
        replace(column, role="id") if column.name in keys and column.role == "measure" else column
        for column in table.columns
    )
    return replace(table, columns=tuple(columns))


def _content(catalog: Catalog) -> tuple[object, ...]:
    return catalog.tables, catalog.relationships, catalog.metrics


def _meaning(entry: Entry) -> object:
    """Without lines, comments and empty entries."""
    if isinstance(entry.value, dict):
        return sorted((key, _meaning(e)) for key, e in entry.value.items() if _says_something(e))
    return list(map(_meaning, entry.value)) if isinstance(entry.value, list) else entry.value
