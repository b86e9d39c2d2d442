"""Random plans on random rows, against an evaluation in plain Python that knows no SQL."""

import operator
import random
from collections import defaultdict
from itertools import pairwise
from statistics import mean

import pytest

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.queries import prepare
from tests.sqlgen.compiler.database import NOW, rounded
from tests.support.databases import DIALECTS

# Each table's parents. Orders are the source, and every table has the columns `kind` and `size`.
PARENTS = {
    "customers": [],
    "products": [],
    "orders": ["customers"],
    "payments": ["orders"],
    "items": ["orders", "products"],
}
PATHS = {"orders": "", "products": "items.products"}
OPERATORS = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, ">=": operator.ge}
FUNCTIONS = {
    "count": len,
    "count_distinct": lambda values: len(set(values)),
    "sum": sum,
    "avg": mean,
    "min": min,
    "max": max,
}


def make_rows(rng):
    """Keys may be null or dangle."""
    return {
        table: [
            {"id": number, "kind": rng.choice([1, 2, 3, None]), "size": rng.choice([0, 2, 7, None])}
            | {parent: rng.choice([None, 99, *range(6), *range(3)]) for parent in parents}
            for number in range(6 + 4 * len(parents))
        ]
        for table, parents in PARENTS.items()
    }


def script_for(data):
    for table, rows in data.items():
        keys = "".join(f", {parent}_id INTEGER REFERENCES {parent}" for parent in PARENTS[table])
        yield f"CREATE TABLE {table} (id INTEGER PRIMARY KEY, kind INTEGER, size INTEGER{keys});"
        for row in rows:
            yield f"INSERT INTO {table} VALUES {tuple(row.values())};".replace("None", "NULL")


def field(table, column):
    return "$" + ".".join(filter(None, [PATHS.get(table, table), column]))


def locate(name):
    *tables, column = name[1:].split(".")
    return (tables or ["orders"])[-1], column


def random_filter(rng, depth=2):
    kind = rng.choice(["test", "test", "all", "all", "any", "not"]) if depth else "test"
    if kind == "test":
        name = field(rng.choice(list(PARENTS)), rng.choice(["kind", "size"]))
        return [name, rng.choice(list(OPERATORS)), 2]
    if kind == "not":
        return {"not": random_filter(rng, depth - 1)}
    return {kind: [random_filter(rng, depth - 1) for _ in range(rng.randint(2, 3))]}


def random_plan(rng):
    tables = list(PARENTS)
    plan = {"source": "orders", "measures": {}}
    plan["dimensions"] = {t: field(t, "kind") for t in rng.sample(tables, rng.randint(0, 2))}
    for number in range(rng.randint(1, 3)):
        measure = {rng.choice(list(FUNCTIONS)): field(rng.choice(tables), "size")}
        if rng.random() < 0.3:
            measure["where"] = random_filter(rng, 1)
        plan["measures"][f"m{number}"] = measure
    if rng.random() < 0.3:
        within = rng.sample(list(plan["dimensions"]), len(plan["dimensions"]) // 2)
        plan["measures"]["share"] = {"share": plan["measures"]["m0"], "within": within}
    if rng.random() < 0.8:
        plan["where"] = random_filter(rng)
    if rng.random() < 0.3:
        plan["top"] = {"count": 3, "by": "m0"}
        plan["order"] = [{"by": "m0", "descending": False}]
    return plan


def route(start, end):
    """Neighbouring pairs of tables from `start` to `end`."""
    routes = [[start]]
    for tables in routes:
        if tables[-1] == end:
            return list(pairwise(tables))
        near = [t for t in PARENTS if t in PARENTS[tables[-1]] or tables[-1] in PARENTS[t]]
        routes += [[*tables, table] for table in near if table not in tables]
    raise AssertionError(end)


def extend(data, choices, root, table):
    """Every way to add a row of `table` to each choice of rows. None is a missing row."""
    for start, end in route(root, table):

        def matches(row, start=start, end=end):
            if row and end in PARENTS[start]:
                return [other for other in data[end] if other["id"] == row[end]]
            return [other for other in data[end] if row and other[start] == row["id"]]

        choices = [
            choice | {end: row}
            for choice in choices
            for row in ([choice[end]] if end in choice else matches(choice[start]) or [None])
        ]
    return choices


def value(choice, name):
    table, column = locate(name)
    return choice[table] and choice[table][column]


def passes(data, root, subject, condition):
    """Whether some choice of related rows makes `condition` true."""

    def holds(choice, part):
        if isinstance(part, list):
            found = value(choice, part[0])
            return found is not None and OPERATORS[part[1]](found, part[2])
        ((kind, inner),) = part.items()
        if kind == "not":
            return not passes(data, root, subject, inner)
        return {"all": all, "any": any}[kind](holds(choice, each) for each in inner)

    choices = [subject]
    for table in PARENTS:
        choices = extend(data, choices, root, table)
    return condition is None or any(holds(choice, condition) for choice in choices)


def evaluate(data, plan):
    groups = defaultdict(lambda: defaultdict(dict))
    for name, measure in plan["measures"].items():
        of = next(iter(measure.values()))
        root, _ = locate(of)
        choices = [{root: row} for row in data[root]]
        for table in plan["dimensions"]:
            choices = extend(data, choices, root, table)
        for choice in choices:
            if passes(data, root, choice, plan.get("where")):
                group = groups[tuple(value(choice, d) for d in plan["dimensions"].values())]
                if value(choice, of) is not None and passes(
                    data, root, choice, measure.get("where")
                ):
                    group[name][choice[root]["id"]] = value(choice, of)

    def aggregate(measure, values):
        function = next(iter(measure))
        return FUNCTIONS[function](values) if values or "count" in function else None

    width = len(plan["dimensions"])
    rows = [
        (*key, *(aggregate(m, [*groups[key][n].values()]) for n, m in plan["measures"].items()))
        for key in (list(groups) if width else [()])
    ]

    def by_first_measure(sign):
        return lambda row: [
            (v is None, v or 0) for v in (row[width] and sign * row[width], *row[:width])
        ]

    rows.sort(key=by_first_measure(-1))
    return sorted(rows[:3], key=by_first_measure(1)) if "top" in plan else rows


def evaluate_with_share(data, plan):
    measures = dict(plan["measures"])
    share = measures.pop("share", None)
    rows = evaluate(data, plan | {"measures": measures})
    if share is None:
        return rows
    names = list(plan["dimensions"])
    whole = {"dimensions": {name: plan["dimensions"][name] for name in share["within"]}}
    whole |= {"measures": {"m0": share["share"]}, "where": plan.get("where")}
    wholes = {row[:-1]: row[-1] for row in evaluate(data, whole)}

    def fraction(row):
        part = row[len(names)]
        total = wholes.get(tuple(row[names.index(name)] for name in share["within"]))
        return part / total if total and part is not None else None

    return [(*row, fraction(row)) for row in rows]


def sums_across_many(plan):
    return any(
        end not in PARENTS[start]
        for measure in plan["measures"].values()
        if "sum" in measure
        for table in plan["dimensions"]
        for start, end in route(locate(measure["sum"])[0], table)
    )


@pytest.mark.parametrize(
    ("dialect", "seed"), [*((d, 0) for d in DIALECTS), ("sqlite", 1), ("sqlite", 2)]
)
def test_random_plans_agree_with_plain_python(make, dialect, seed):
    rng = random.Random(f"{dialect} {seed}")
    data = make_rows(rng)
    database = make(f"BEGIN; {''.join(script_for(data))} COMMIT;")

    for plan in (random_plan(rng) for _ in range(50 if dialect == "sqlite" else 25)):
        if sums_across_many(plan):
            with pytest.raises(InvalidArgument, match="added more than once"):
                database.prepare(**plan)
            continue
        query = database.prepare(**plan)
        assert rounded(database.run(query)[1]) == rounded(evaluate_with_share(data, plan)), plan
        # The guard's own reasoning about joins finds no fault in the compiler's.
        prepare(query.shown_sql, database.catalog, NOW)
