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
import re
from dataclasses import replace
from datetime import UTC, date, datetime
from decimal import Decimal

from tallytree_sqlgen.plans.parsing import parse_plan
from tallytree_sqlgen.queries import prepare
from tests.support.shop import SCHEMA

NOW = datetime(2024, 3, 31, 12, tzinfo=UTC)
FUNCTIONS = {"count", "count_distinct", "sum", "avg", "min", "max"}


class Database:
    """Scripts are written for SQLite. The other engines get their own types, and its foreign keys
    in the catalog alone, so that keys may dangle."""

    def __init__(self, databases, dialect, script=SCHEMA, *, native=False):
        self.dialect = dialect
        if native or dialect == "sqlite":
            self.stored = self._twin = databases.create(dialect, script)
            self.catalog = self.stored.catalog()
            return
        self._twin = databases.create("sqlite", script)
        script = re.sub(r",\s*FOREIGN KEY \(.*?\)| REFERENCES (\w+|\".*?\")", "", script)
        script = script.replace(" REAL", " DOUBLE PRECISION")
        script = script.replace(" DATETIME", " DATETIME(6)" if dialect == "mysql" else " TIMESTAMP")
        self.stored = databases.create(dialect, script)
        relationships = self._twin.catalog().relationships
        self.catalog = replace(self.stored.catalog(), relationships=relationships)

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
        result = self.stored.run(query)
        rows = plain(result.rows)
        assert plain(self.stored.rows(query.shown_sql)) == rows
        return list(result.columns), rows

    def written(self, sql):
        return self.run(prepare(sql, self.catalog, NOW))[1]

    def rows(self, now=NOW, **plan):
        return self.run(self.prepare(now, **plan))[1]

    def reference(self, sql):
        """The rows that SQLite gives for `sql` on the same data."""
        return self._twin.rows(sql)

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


def plain(rows):
    """Times as the text that SQLite gives."""
    return [tuple(str(v) if isinstance(v, date) else v for v in row) for row in rows]


def rounded(rows):
    return [
        tuple(round(float(v), 9) if isinstance(v, float | Decimal) else v for v in row)
        for row in rows
    ]
