"""Deduces from the catalog's keys and a query's equalities which rows fix which others."""

from collections.abc import Iterable, Iterator

from sqlglot import exp
from sqlglot.optimizer.scope import Scope, find_all_in_scope

from tallytree_sqlgen.catalog.model import Catalog, Column, Relationship, Table
from tallytree_sqlgen.guard.names import naming, quoted
from tallytree_sqlgen.guard.selects import grain_of, sources_of

_LOSSLESS = (exp.DType.TEXT, exp.DType.BINARY, exp.DType.CHARACTER_SET)


class Facts:
    """What has a single value: `known` expressions, and all the columns of `settled` sources."""

    def __init__(self, aliases: set[str], settled: set[str]) -> None:
        self.aliases = aliases
        self.settled = settled
        self.known: set[exp.Expr] = set()

    def learn(self, term: exp.Expr) -> None:
        term = term.unnest()
        self.known.add(term)
        is_lossless_cast = isinstance(term, exp.Cast) and term.to.is_type(*_LOSSLESS)
        # COALESCE is a column of USING, or gives a label to the null group.
        if is_lossless_cast or isinstance(term, exp.Coalesce | exp.Collate):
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


class Keys:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._dialect = naming(catalog)
        self._tables = {self._folded(table.name): table for table in catalog.tables}
        # Subqueries that build on each other would be judged an exponential number of times.
        self._judged: dict[tuple[Scope, frozenset[str]], bool] = {}

    def table(self, source: exp.Table | Scope) -> Table | None:
        return self._tables.get(source.name) if isinstance(source, exp.Table) else None

    def column(self, source: exp.Table, name: str) -> Column | None:
        table = self.table(source)
        columns = table.columns if table else ()
        return next((column for column in columns if self._folded(column.name) == name), None)

    def references(self, scope: Scope) -> Iterator[tuple[str, Relationship, list[exp.Column]]]:
        """Each foreign key of each table that `scope` selects from, with the table's alias."""
        for alias, source in sources_of(scope).items():
            table = self.table(source)
            for link in self._catalog.relationships:
                if table and link.table == table.name:
                    names = map(self._folded, link.columns)
                    yield alias, link, [exp.column(name, alias, quoted=True) for name in names]

    def deduce(self, scope: Scope, fixed: Iterable[exp.Expr], settled: set[str]) -> Facts:
        """What else has a single value, given the `fixed` terms and a row of each `settled`."""
        sources = sources_of(scope)
        facts = Facts(set(sources), set(settled))
        for term in fixed:
            facts.learn(term)
        equalities = list(_equalities(scope.expression))
        facts.settled |= self._unmatched(scope, equalities)
        size = -1
        while size < len(facts.known) + len(facts.settled):
            size = len(facts.known) + len(facts.settled)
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
                table = self.table(scope.sources[column.table])
                key = table.primary_key if table else ()
                if column in joined or column.name in map(self._folded, key):
                    aliases.add(column.table)
        return aliases

    def _is_key(self, source: exp.Table | Scope, columns: set[str]) -> bool:
        """Whether no two rows of `source` agree in all of `columns`."""
        if isinstance(source, exp.Table):
            table, links = self.table(source), self._catalog.relationships
            if table is None:
                return False
            keys = [table.primary_key, *((c.name,) for c in table.columns if c.unique)]
            keys += [link.target_columns for link in links if link.target == table.name]
            return any(key and set(map(self._folded, key)) <= columns for key in keys)
        query = source.expression.unnest()
        limit = query.args.get("limit")
        if limit and limit.text("expression") == "1":
            return True
        if isinstance(query, exp.Select):
            question = (source, frozenset(columns))
            if question not in self._judged:
                self._judged[question] = self._is_key_of_select(source, query, columns)
            return self._judged[question]
        if _is_written_out(query):
            return bool(columns)
        is_distinct = isinstance(query, exp.SetOperation) and bool(query.args.get("distinct"))
        return is_distinct and isinstance(query, exp.Query) and set(query.named_selects) <= columns

    def _is_key_of_select(self, source: Scope, query: exp.Select, columns: set[str]) -> bool:
        fixed = [column.unalias() for column in query.selects if column.alias_or_name in columns]
        facts = self.deduce(source, fixed, set())
        for term in fixed:
            numbers_rows = isinstance(term, exp.Window) and isinstance(term.this, exp.RowNumber)
            if numbers_rows and all(map(facts.knows, term.args.get("partition_by") or [])):
                return True
        grain = grain_of(query)
        return facts.settled >= facts.aliases or (
            grain is not None and all(map(facts.knows, grain))
        )

    def _folded(self, name: str) -> str:
        return self._dialect.normalize_identifier(quoted(name)).name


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
        elif isinstance(condition, exp.Is) and isinstance(condition.expression, exp.Column):
            if not condition.args.get("negate"):
                yield condition.this, condition.expression
        elif isinstance(condition, exp.In) and len(condition.expressions) == 1:
            yield condition.this, condition.expressions[0]
