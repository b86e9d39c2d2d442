"""Chooses the joins. A plan's paths form a tree of tables, which can be entered at any of them."""

from dataclasses import dataclass

from sqlglot import exp

from tallytree_sqlgen.catalog.model import Catalog, Table
from tallytree_sqlgen.compiler.context import Context, Names
from tallytree_sqlgen.plans.model import Field, Path
from tallytree_sqlgen.plans.paths import between


@dataclass(frozen=True)
class Step:
    """A move between neighbouring tables, each named by its path from the plan's source."""

    origin: Path
    target: Path
    origin_columns: tuple[str, ...]
    target_columns: tuple[str, ...]
    to_many: bool
    inferred: bool


def steps(context: Context, origin: Path, target: Path) -> list[Step]:
    found = []
    for hop in between(origin, target):
        descends = target[: len(origin)] == origin
        reached = target[: len(origin) + 1] if descends else origin[:-1]
        link = context.catalog.relationship(hop.relationship)
        ours, theirs, to_many = link.columns, link.target_columns, False
        if hop.reverse:
            key = context.catalog.table(link.table).primary_key
            ours, theirs, to_many = theirs, ours, not (key and set(key) <= set(link.columns))
        found.append(Step(origin, reached, ours, theirs, to_many, link.inferred))
        origin = reached
    return found


def tables_with_many(context: Context, origin: Path, target: Path) -> list[Table]:
    """The tables on the way that may hold several rows for one row at `origin`."""
    return [context.table(step.target) for step in steps(context, origin, target) if step.to_many]


def is_link_table(catalog: Catalog, table: Table) -> bool:
    """Whether it only pairs rows of other tables. A pair may carry the time when it was made."""
    links = [link for link in catalog.relationships if link.table == table.name]
    references = {column for link in links for column in link.columns}
    keyed_by_pair = len(table.primary_key) > 1 and set(table.primary_key) <= references
    own_id = table.primary_key if len(table.primary_key) == 1 else ()
    return len(links) > 1 and all(
        column.name in (*references, *own_id) or (keyed_by_pair and column.role == "time")
        for column in table.columns
    )


class Rows:
    """One FROM clause, which gains a LEFT JOIN for each table that is asked for.

    A subquery's rows see the tables of `outer`, except any at or beyond their own root if `afresh`.
    """

    def __init__(
        self, context: Context, root: Path, outer: "Rows | None" = None, *, afresh: bool = False
    ) -> None:
        self.context = context
        self._root = root
        self._outer = outer
        self._afresh = afresh
        self._aliases: dict[Path, str] = {}
        self._arrivals: dict[Path, Step] = {}
        self._joins: list[exp.Join] = []
        self._from: exp.Expr = self._add(root)

    def column(self, field: Field) -> exp.Expr:
        """The value as stored, except that a blank is null and a date's parts are put together."""
        column, dialect = self.context.column(field), self.context.dialect
        if column.parts:
            parts = [self.column(Field(path=field.path, column=name)) for name in column.parts]
            return dialect.make_date(*[*parts, exp.convert(1), exp.convert(1)][:3])
        stored = self.columns(field.path, (field.column,))[0]
        if field.as_number and column is not self.context.table(field.path).column(field.column):
            return dialect.text_as_number(stored)
        return dialect.unless_blank(stored) if column.has_blanks else stored

    def key(self, step: Step, path: Path) -> list[exp.Expr]:
        """What the rows at one end of `step` are matched by.

        A declared key means what the database takes it to, but an inferred one is matched exactly.
        """
        names = step.origin_columns if path == step.origin else step.target_columns
        columns, dialect = self.columns(path, names), self.context.dialect
        origin = self.context.table(step.origin)
        exact = (
            dialect.exact(dialect.text(column.copy()))
            for column, name in zip(columns, step.origin_columns, strict=True)
            if step.inferred and origin.column(name).type == "text"
        )
        return [*columns, *filter(None, exact)]

    def columns(self, path: Path, names: tuple[str, ...]) -> list[exp.Column]:
        alias = self._reach(path)._aliases[path]
        return [self.context.reference(alias, name) for name in names]

    def first_to_many(self, path: Path) -> Step | None:
        """The first step towards `path` that would multiply these rows."""
        return next((step for step in self._route(path)[1] if step.to_many), None)

    def is_present(self, path: Path) -> list[exp.Expr]:
        """The conditions under which the join to `path` found a row."""
        arrival = self._reach(path)._arrivals.get(path)
        keys = self.columns(path, arrival.target_columns[:1]) if arrival else []
        return [key.is_(exp.null()).not_() for key in keys]

    def identity(self) -> list[exp.Column]:
        """Columns that tell the root's rows apart. A table with no key has its rows numbered."""
        context, table = self.context, self.context.table(self._root)
        if table.primary_key:
            return self.columns(self._root, table.primary_key)
        names = Names()
        stored = [column.name for column in table.columns if not column.parts]
        for name in stored:
            names.take(name)
        kept = [context.reference(table.name, name) for name in stored]
        number = names.take("row_number")
        numbered = exp.Select(
            expressions=[*kept, context.named(exp.Window(this=exp.RowNumber()), number)],
            from_=exp.From(this=exp.Table(this=context.dialect.identifier(table.name))),
        )
        self._from = context.subquery(numbered, self._aliases[self._root])
        return self.columns(self._root, (number,))

    def select(self, where: exp.Expr | None) -> exp.Select:
        """Call this last, once every column has been asked for."""
        select = exp.Select(from_=exp.From(this=self._from), joins=self._joins)
        return select.where(where, copy=False) if where else select

    def _visible(self) -> dict[Path, "Rows"]:
        outside = self._outer._visible() if self._outer else {}
        if self._afresh:
            depth = len(self._root)
            outside = {path: rows for path, rows in outside.items() if path[:depth] != self._root}
        return outside | dict.fromkeys(self._aliases, self)

    def _route(self, path: Path) -> tuple["Rows", list[Step]]:
        visible = self._visible()
        nearest = min(visible, key=lambda start: len(between(start, path)))
        return visible[nearest], steps(self.context, nearest, path)

    def _reach(self, path: Path) -> "Rows":
        owner, route = self._route(path)
        for step in route:
            owner._join(step)
        return owner

    def _join(self, step: Step) -> None:
        table = self._add(step.target)
        self._arrivals[step.target] = step
        pairs = zip(self.key(step, step.target), self.key(step, step.origin), strict=True)
        on = exp.and_(*(exp.EQ(this=theirs, expression=ours) for theirs, ours in pairs), copy=False)
        self._joins.append(exp.Join(this=table, side="LEFT", on=on))

    def _add(self, path: Path) -> exp.Table:
        name, identifier = self.context.table(path).name, self.context.dialect.identifier
        alias = self._aliases[path] = self.context.aliases.take(name)
        renamed = exp.TableAlias(this=identifier(alias)) if alias != name else None
        return exp.Table(this=identifier(name), alias=renamed)
