"""A real database to run plans on, and a short way to write them.

    $orders.customers.city       a field, by the tables on its path
    {sum: $total, where: ...}    an aggregate, rooted at its first field unless it has a `root`
    {count: order_lines}         a count of the rows at a path; "" is the source
    [$total, ">", 5]             a comparison, or arithmetic
    {all: [...]}, {any: [...]}, {not: ...}, {exists: path, where: ...}, {output: name}
    {share: ...}, {shift: ...}, {scalar: plan}, {among: $field, plan: plan}, steps: {name: plan}
    dimensions: {name: $field}   and likewise measures and details

Anything with a `kind` is in the plan's own format.
"""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

from tallytree_sqlgen.catalog.reading import read_sqlite_catalog
from tallytree_sqlgen.queries import parse_plan, prepare
from tests.support.shop import SCHEMA, make_database, reference_rows

NOW = datetime(2024, 3, 31, 12, tzinfo=UTC)
FUNCTIONS = {"count", "count_distinct", "sum", "avg", "min", "max"}


class Database:
    def __init__(self, folder, script=SCHEMA):
        self.path = make_database(folder / "data.sqlite", script)
        self.catalog = read_sqlite_catalog(self.path)

    def plan(self, source, **parts):
        return parse_plan(json.dumps(self._plan(source, **parts), default=str))

    def _plan(self, source, **parts):
        plan = {"source": source, **parts}
        plan["steps"] = [
            {"name": name, "plan": self._plan(**step)}
            for name, step in parts.get("steps", {}).items()
        ]
        for key in ("dimensions", "measures", "details"):
            plan[key] = [self._column(source, *column) for column in parts.get(key, {}).items()]
        for key in {"where", "having"} & parts.keys():
            plan[key] = self._node(source, parts[key])
        return plan

    def prepare(self, now=NOW, **plan):
        return prepare(self.plan(**plan), self.catalog, now)

    def run(self, query):
        """Column names and rows, on which the bound and the shown SQL must agree."""
        with closing(sqlite3.connect(self.path)) as database:
            cursor = database.execute(query.sql, query.parameters)
            rows = cursor.fetchall()
            assert database.execute(query.shown_sql).fetchall() == rows
            return [column[0] for column in cursor.description], rows

    def rows(self, now=NOW, **plan):
        return self.run(self.prepare(now, **plan))[1]

    def reference(self, sql):
        return reference_rows(self.path, sql)

    def hops(self, source, tables):
        path = ()
        for table in filter(None, tables):
            (hop,) = (
                hop
                for hop in self.catalog.hops_from(self.catalog.destination(source, path).name)
                if self.catalog.destination(source, (*path, hop)).name == table
            )
            path += (hop,)
        return [hop.model_dump() for hop in path]

    def _column(self, source, name, column):
        if not isinstance(column, dict) or "of" not in column or "kind" in column:
            column = {"of": column}
        return {"name": name, **self._children(source, column)}

    def _children(self, source, node):
        expanded = dict(node)
        for key in {"of", "where", "field", "left", "right"} & node.keys():
            expanded[key] = self._node(source, node[key])
        if "plan" in node:
            expanded["plan"] = self._plan(**node["plan"])
        for key in {"keys", "parts", "values"} & node.keys():
            expanded[key] = [self._node(source, part) for part in node[key]]
        for key in {"root", "path"} & node.keys():
            if isinstance(node[key], str):
                expanded[key] = self.hops(source, node[key].split("."))
        return expanded

    def _node(self, source, node):
        if isinstance(node, str) and node.startswith("$"):
            *tables, column = node[1:].split(".")
            return {"kind": "field", "path": self.hops(source, tables), "column": column}
        if isinstance(node, list):
            left, operator, right = node
            kind = "arithmetic" if operator in "+-*/" else "compare"
            node = {"kind": kind, "left": left, "operator": operator, "right": right}
        if not isinstance(node, dict):
            return {"kind": "constant", "value": node}
        if "kind" in node:
            return self._children(source, node)
        (key, value), *rest = node.items()
        if key in ("all", "any"):
            return {"kind": key, "of": [self._node(source, part) for part in value]}
        if key not in FUNCTIONS:
            member = {"exists": "path", "output": "name", "during": "field", "scalar": "plan"}.get(
                key, "of"
            )
            kind = "period" if key == "during" else key
            return self._children(source, {"kind": kind, member: value, **dict(rest)})
        first = value[0] if isinstance(value, list) else value
        aggregate = {"root": value}
        if first.startswith("$"):
            aggregate = {"root": first[1:].rpartition(".")[0], "of": value}
        aggregate |= {"kind": "aggregate", "function": key, **dict(rest)}
        return self._children(source, aggregate)


def rounded(rows):
    return [tuple(round(v, 9) if isinstance(v, float) else v for v in row) for row in rows]
