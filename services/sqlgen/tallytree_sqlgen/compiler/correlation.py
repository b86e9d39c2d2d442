"""Moves tests of the outer row out of a subquery, for a database that runs few correlated ones."""

from collections.abc import Iterator

from sqlglot import exp

# Each one doubles the SQL.
_MOST_TESTS = 4
_LOGIC = (exp.And, exp.Or, exp.Not, exp.Paren, exp.Coalesce)


def uncorrelated(found: exp.In, most: int = _MOST_TESTS) -> exp.Expr:
    """Asks the subquery once as if such a test held and once as if not, and lets the test choose.

    A null may count as false, because the compiler negates nothing that can be null.
    """
    test = next(_outer_tests(found), None)
    if test is None or not most:
        return found

    def supposing(truth: bool) -> exp.Expr:
        copy = found.copy()
        for same in [other for other in _outer_tests(copy) if other == test]:
            same.replace(exp.Boolean(this=truth))
        holds: exp.Expr = exp.Coalesce(this=test.copy(), expressions=[exp.false()])
        return exp.and_(holds if truth else exp.not_(holds), uncorrelated(copy, most - 1))

    return exp.or_(supposing(True), supposing(False), copy=False)


def _outer_tests(found: exp.In) -> Iterator[exp.Expr]:
    """The largest parts of the subquery's condition that read only the tables around it."""
    select = found.args["query"].this
    sources = (select.args["from_"], *(select.args.get("joins") or ()))
    own = {source.this.alias_or_name for source in sources}
    pending = [select.args["where"].this] if select.args.get("where") else []
    while pending:
        part = pending.pop()
        inside = {table.alias_or_name for table in part.find_all(exp.Table, exp.Subquery)}
        read = {column.table for column in part.find_all(exp.Column) if column.table} - inside
        if read and not read & own:
            yield part
        elif isinstance(part, _LOGIC):
            pending += part.iter_expressions()
