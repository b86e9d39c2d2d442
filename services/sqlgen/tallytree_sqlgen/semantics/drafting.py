"""Drafts a semantic layer to edit. What was detected is in comments, so it is not pinned."""

import re
from collections.abc import Iterator

import yaml

from tallytree_sqlgen.catalog.model import Catalog, Column, Metric, Relationship, Table
from tallytree_sqlgen.semantics.document import MOST_BYTES, printable

_INTRODUCTION = """\
# The semantic layer: what your data means, in your team's words.
# As it stands, it changes nothing. The comments show what Tallytree found by itself.
#
# A table takes:
#   description: One row for each order, including cancelled ones.
#   synonyms: [purchases, 订单, заказы]
#   hidden: true
#   label: name          # what a row is called
#   time: ordered_at     # the column that dates a row
#   joins:
#     - {columns: buyer, to: customers, to_columns: id}
#   metrics:
#     net revenue:
#       expression: sum(price * quantity)     # or a ratio: sum(profit) / sum(price)
#       filter: status = 'paid'
#       synonyms: [takings]
#   rows:                # who sees which rows
#     - {roles: finance, where: true}
#     - where: region = attribute('region')
#
# A column takes description, synonyms, hidden and role (measure, category, id or label):
#   total: {synonyms: [order value], role: measure}
#
# Either takes visible_to, such as {roles: [finance], users: [ann]}.

version: 1
tables:
"""
_PLAIN = re.compile(r"\w+(?:[ .-]\w+)*")
_WIDEST_NAME = 32


def draft_layer(catalog: Catalog) -> str:
    metrics: dict[str, list[Metric]] = {table.name: [] for table in catalog.tables}
    for metric in catalog.metrics:
        metrics[metric.table].append(metric)
    tables = ["\n".join(_table(t, catalog, metrics[t.name])) + "\n" for t in catalog.tables]
    draft = _INTRODUCTION + "\n".join(tables)
    # A layer must fit its size limit, with room to edit.
    if len(draft.encode()) > MOST_BYTES * 0.8:
        return _INTRODUCTION + "".join(f"  {_name(table.name)}:\n" for table in catalog.tables)
    return draft


def _table(table: Table, catalog: Catalog, metrics: list[Metric]) -> Iterator[str]:
    unit = "row" if table.row_count == 1 else "rows"
    yield f"  {_name(table.name)}:  # {table.row_count:,} {unit}"
    yield "    description:"
    yield "    synonyms:"
    if table.label_columns:
        yield f"    # label: {_names(table.label_columns)}"
    if times := [column.name for column in table.columns if column.role == "time"]:
        yield f"    # time: {_name(table.time_column or times[0])}"
    yield "    columns:"
    keys = [f"{_name(column.name)}:" for column in table.columns]
    width = min(_WIDEST_NAME, max(map(len, keys), default=0))
    for key, column in zip(keys, table.columns, strict=True):
        yield f"      {key:{width}}  # {_about(column)}"
    yield "    metrics:"
    for metric in metrics:
        yield f"      {_name(metric.name)}:  # proposed: {printable(metric.definition)}"
    hops = (hop for hop in catalog.hops_from(table.name) if not hop.reverse)
    if links := [catalog.relationship(hop.relationship) for hop in hops]:
        yield "    joins:"
        yield from map(_join, links)


def _about(column: Column) -> str:
    if column.parts:
        return f"time, put together from {printable(', '.join(column.parts))}"
    return f"{column.role}, {column.type}" + (", unique" if column.unique else "")


def join_ends(link: Relationship) -> str:
    return (
        f"columns: {_names(link.columns)}, to: {_name(link.target)}, "
        f"to_columns: {_names(link.target_columns)}"
    )


def _join(link: Relationship) -> str:
    origin = 'inferred: if it is wrong, add "remove: true"' if link.inferred else "declared"
    return f"      # - {{{join_ends(link)}}}  # {origin}"


def _names(names: tuple[str, ...]) -> str:
    return _name(names[0]) if len(names) == 1 else f"[{', '.join(map(_name, names))}]"


def _name(name: str) -> str:
    if _PLAIN.fullmatch(name) and name != "null":
        return name
    return yaml.safe_dump(name, default_style='"', allow_unicode=True, width=2**30).strip()
