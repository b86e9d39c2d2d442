"""The date that a page's `date_range` acts on in one component."""

from collections.abc import Sequence

import sqlglot
from sqlglot import exp

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.pages.filters.applying import row_plans
from tallytree_sqlgen.pages.filters.targets import Target, grouped_fields, target_of, tested_field
from tallytree_sqlgen.planning.times import default_time_field, time_fields
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import walk


def date_of(query: m.Plan | str, catalog: Catalog) -> Target | None:
    """The field of the plan's period, else of its time dimension, else the date of its rows."""
    if isinstance(query, str):
        return _date_of_sql(query, catalog)
    main, *others = row_plans(query)

    def times(plan: m.Plan, fields: Sequence[m.Field | None]) -> list[Target]:
        targets = (target_of(plan.source, field, catalog) for field in fields if field)
        return [target for target in targets if target.column_in(catalog).role == "time"]

    def bounded(plan: m.Plan) -> list[Target]:
        return times(plan, [tested_field(n) for n in walk(plan) if not isinstance(n, m.IsNull)])

    usual = times(main, [*grouped_fields(main), default_time_field(main, catalog)])
    periods = bounded(main) or [target for plan in others for target in bounded(plan)]
    return next(iter([target for target in usual if target in periods] + periods + usual), None)


def _date_of_sql(sql: str, catalog: Catalog) -> Target | None:
    """A date that the SQL names, else that of the first dated table that it reads."""
    tree = sqlglot.parse_one(sql, dialect=catalog.dialect)
    tables = tables_of(sql, catalog)
    conditions = [
        column for where in tree.find_all(exp.Where) for column in where.find_all(exp.Column)
    ]
    named = [
        Target(table=table, column=column.name)
        for mention in [*conditions, *tree.find_all(exp.Column)]
        for table in tables
        for column in catalog.table(table).columns
        if column.role == "time" and column.name.lower() == mention.name.lower()
    ]
    usual = [target_of(t, field, catalog) for t in tables for field in time_fields(catalog, t)]
    return next(iter(named + usual), None)


def tables_of(sql: str, catalog: Catalog) -> list[str]:
    known = {table.name.lower(): table.name for table in catalog.tables}
    tree = sqlglot.parse_one(sql, dialect=catalog.dialect)
    names = (table.name.lower() for table in tree.find_all(exp.Table))
    return list(dict.fromkeys(known[name] for name in names if name in known))
