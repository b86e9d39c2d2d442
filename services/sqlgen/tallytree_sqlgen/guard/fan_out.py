"""Refuses a total over rows that the query's joins repeat.

It reasons from keys: given one row of the tables being added up, and one group, do the query's
equalities leave at most one row of every other table? If so, nothing is repeated.
"""

from collections.abc import Iterable, Iterator

from sqlglot import Dialect, exp
from sqlglot.optimizer.scope import Scope, find_all_in_scope, traverse_scope, walk_in_scope

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.catalog.model import Catalog


def refuse_fan_out(resolved: exp.Expr, catalog: Catalog) -> None:
    """`resolved` comes from `resolve_columns`."""
    keys = _Keys(catalog)
    for scope in traverse_scope(resolved):
        select = scope.expression
        if not isinstance(select, exp.Select):
            continue
        for total in filter(_adds_rows, walk_in_scope(select)):
            window = _window_of(total)
            if window and _is_grouped(select):
                continue
            fixed = window.args.get("partition_by") or [] if window else _group_by(select)
            values = list(_values(total.expressions[0] if _is_total(total) else total.this))
            if culprit := keys.repeater(scope, values, fixed):
                raise InvalidArgument(
                    "DOUBLE_COUNTING",
                    f"{total.sql(catalog.dialect)} would count some rows more than once, because "
                    f'each can be joined to several rows of "{culprit}". Aggregate each table in '
                    "its own subquery before joining, filter with EXISTS or IN, or count DISTINCT "
                    "ids.",
                )


class _Keys:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._dialect = Dialect.get_or_raise(catalog.dialect)
        self._tables = {self._folded(table.name): table for table in catalog.tables}

    def repeater(self, scope: Scope, values: list[exp.Column], fixed: list[exp.Expr]) -> str | None:
        """The table, if any, that repeats the rows behind `values` among rows equal in `fixed`."""
        sources = _sources(scope)
        owners = {value.table for value in values if value.table in sources}
        if not owners:
            return None
        facts = self._deduce(scope, fixed, owners)
        for alias, source in sources.items():
            if alias not in facts.settled:
                return self._tables[source.name].name if isinstance(source, exp.Table) else alias
        return self._repeater_within(scope, values, fixed)

    def _repeater_within(
        self, scope: Scope, values: list[exp.Column], fixed: list[exp.Expr]
    ) -> str | None:
        """Follows `values` into the subqueries that they come from."""
        facts = self._deduce(scope, fixed, set())
        for alias, source in _sources(scope).items():
            names = {value.name for value in values if value.table == alias}
            if not names or not isinstance(source, Scope):
                continue
            # Being added up together with another table's values, its rows are that table's.
            others = {value.table for value in values} - {alias}
            if others and alias in self._deduce(scope, fixed, others).settled:
                continue
            for branch, outputs in _branches(source):
                behind = [v for name in names & outputs.keys() for v in _values(outputs[name])]
                held = [outputs[name] for name in facts.columns_of(alias) & outputs.keys()]
                if culprit := self._repeater_in_output(branch, behind, held):
                    return culprit
        return None

    def _repeater_in_output(
        self, scope: Scope, values: list[exp.Column], fixed: list[exp.Expr]
    ) -> str | None:
        grain = _grain(scope.expression)
        facts = self._deduce(scope, fixed, {value.table for value in values})
        if grain is not None and all(map(facts.knows, grain)):
            # Whatever its joins repeated, its grouping has merged again.
            return None
        return self.repeater(scope, values, fixed)

    def _deduce(self, scope: Scope, fixed: Iterable[exp.Expr], settled: set[str]) -> "_Facts":
        sources = _sources(scope)
        facts = _Facts(set(sources), set(settled))
        for term in fixed:
            facts.learn(term)
        equalities = list(_equalities(scope.expression))
        facts.settled |= self._unmatched(scope, equalities)
        size = -1
        while size < (size := len(facts.known) + len(facts.settled)):
            for left, right in equalities:
                if facts.knows(left):
                    facts.learn(right)
                elif facts.knows(right):
                    facts.learn(left)
            for alias, source in sources.items():
                if alias not in facts.settled and self._is_key(source, facts.columns_of(alias)):
                    facts.settled.add(alias)
        return facts

    def _unmatched(self, scope: Scope, equalities: list[tuple[exp.Expr, exp.Expr]]) -> set[str]:
        """Outer-joined tables of which WHERE keeps only the missing row."""
        joined = {side for pair in equalities for side in pair}
        outer = {j.alias_or_name for j in scope.expression.args.get("joins") or [] if j.side}
        aliases = set()
        for test in _conjuncts(scope.expression.args.get("where")):
            is_null = isinstance(test, exp.Is) and isinstance(test.expression, exp.Null)
            column = test.this if is_null and not test.args.get("negate") else None
            if isinstance(column, exp.Column) and column.table in outer:
                source = scope.sources[column.table]
                key = self._tables[source.name].primary_key if isinstance(source, exp.Table) else ()
                if column in joined or column.name in map(self._folded, key):
                    aliases.add(column.table)
        return aliases

    def _is_key(self, source: exp.Table | Scope, columns: set[str]) -> bool:
        """Whether no two rows of `source` agree in all of `columns`."""
        if isinstance(source, exp.Table):
            table, links = self._tables[source.name], self._catalog.relationships
            keys = [table.primary_key, *((c.name,) for c in table.columns if c.unique)]
            keys += [link.target_columns for link in links if link.target == table.name]
            return any(key and set(map(self._folded, key)) <= columns for key in keys)
        query = source.expression.unnest()
        limit = query.args.get("limit")
        if limit and limit.text("expression") == "1":
            return True
        if isinstance(query, exp.Select):
            return self._is_key_of_select(source, query, columns)
        if _is_written_out(query):
            return bool(columns)
        is_distinct = isinstance(query, exp.SetOperation) and bool(query.args.get("distinct"))
        return is_distinct and isinstance(query, exp.Query) and set(query.named_selects) <= columns

    def _is_key_of_select(self, source: Scope, query: exp.Select, columns: set[str]) -> bool:
        fixed = [column.unalias() for column in query.selects if column.alias_or_name in columns]
        facts = self._deduce(source, fixed, set())
        for term in fixed:
            numbers_rows = isinstance(term, exp.Window) and isinstance(term.this, exp.RowNumber)
            if numbers_rows and all(map(facts.knows, term.args.get("partition_by") or [])):
                return True
        grain = _grain(query)
        return facts.settled >= facts.aliases or (
            grain is not None and all(map(facts.knows, grain))
        )

    def _folded(self, name: str) -> str:
        return self._dialect.normalize_identifier(exp.Identifier(this=name, quoted=True)).name


class _Facts:
    """What has a single value: `known` expressions, and all the columns of `settled` sources."""

    def __init__(self, aliases: set[str], settled: set[str]) -> None:
        self.aliases = aliases
        self.settled = settled
        self.known: set[exp.Expr] = set()

    def learn(self, term: exp.Expr) -> None:
        term = term.unnest()
        self.known.add(term)
        if isinstance(term, exp.Coalesce):
            # A column of USING, or a label given to the null group.
            self.learn(term.this)

    def knows(self, term: exp.Expr) -> bool:
        if term in self.known:
            return True
        if isinstance(term, exp.Column):
            # An outer query's column holds still while this one runs.
            return term.table in self.settled or term.table not in self.aliases
        if isinstance(term, exp.Query):
            own = {table.alias_or_name for table in term.find_all(exp.Table)}
            return all(c.table in own or self.knows(c) for c in term.find_all(exp.Column))
        return all(map(self.knows, term.iter_expressions()))

    def columns_of(self, alias: str) -> set[str]:
        return {
            term.name for term in self.known if isinstance(term, exp.Column) and term.table == alias
        }


def _sources(scope: Scope) -> dict[str, exp.Table | Scope]:
    return {alias: source for alias, (_, source) in scope.selected_sources.items()}


def _branches(scope: Scope) -> Iterator[tuple[Scope, dict[str, exp.Expr]]]:
    """Each SELECT of a subquery, with what it gives for each of the subquery's columns."""
    query = scope.expression
    names = query.named_selects if isinstance(query, exp.Query) else []
    pending = [scope]
    while pending:
        branch = pending.pop()
        pending += branch.set_operation_scopes
        if isinstance(branch.expression, exp.Select):
            values = (column.unalias() for column in branch.expression.selects)
            yield branch, dict(zip(names, values, strict=False))


def _is_written_out(query: exp.Expr) -> bool:
    """Whether it is a recursive calendar or a list of bands, whose rows differ by design."""
    names = {table.name for table in query.find_all(exp.Table)}
    return not names or (isinstance(query.parent, exp.CTE) and query.parent.alias in names)


def _conjuncts(*conditions: exp.Expr | None) -> Iterator[exp.Expr]:
    for condition in conditions:
        if isinstance(condition, exp.Where | exp.And | exp.Paren):
            yield from _conjuncts(*condition.iter_expressions())
        elif condition:
            yield condition


def _equalities(select: exp.Expr) -> Iterator[tuple[exp.Expr, exp.Expr]]:
    joins = (join.args.get("on") for join in find_all_in_scope(select, exp.Join))
    for condition in _conjuncts(select.args.get("where"), *joins):
        if isinstance(condition, exp.EQ | exp.NullSafeEQ):
            yield condition.this, condition.expression
        elif isinstance(condition, exp.In) and len(condition.expressions) == 1:
            yield condition.this, condition.expressions[0]


def _is_total(node: exp.Expr) -> bool:
    return isinstance(node, exp.Anonymous) and node.name.lower() == "total"


def _adds_rows(node: exp.Expr) -> bool:
    return _is_total(node) or (isinstance(node, exp.Sum | exp.Avg | exp.Count) and bool(node.this))


def _window_of(function: exp.Expr) -> exp.Window | None:
    call = function.parent if isinstance(function.parent, exp.Filter) else function
    return call.parent if isinstance(call.parent, exp.Window) and call.arg_key == "this" else None


def _values(term: exp.Expr) -> Iterator[exp.Column]:
    """The columns whose values `term` passes on: not those that only choose, or are aggregated."""
    if isinstance(term, exp.Column):
        yield term
    elif not isinstance(term, exp.AggFunc | exp.Distinct | exp.Query | exp.Window | exp.Predicate):
        for part in () if _is_total(term) else term.iter_expressions():
            if not (isinstance(term, exp.If | exp.Case) and part.arg_key == "this"):
                yield from _values(part)


def _group_by(select: exp.Expr) -> list[exp.Expr]:
    group = select.args.get("group")
    return list(group.expressions) if group else []


def _is_grouped(select: exp.Expr) -> bool:
    return bool(select.args.get("group")) or any(
        (isinstance(node, exp.AggFunc) or _is_total(node)) and not _window_of(node)
        for node in walk_in_scope(select)
    )


def _grain(select: exp.Expr) -> list[exp.Expr] | None:
    """What tells a SELECT's rows apart, if it merges any."""
    if _is_grouped(select):
        return _group_by(select)
    return (
        [column.unalias() for column in select.expressions] if select.args.get("distinct") else None
    )
