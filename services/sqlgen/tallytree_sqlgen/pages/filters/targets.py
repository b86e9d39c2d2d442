"""The column that a filter acts on, and the way to it from each component's own rows."""

from collections.abc import Iterator

from tallytree_sqlgen.catalog.model import Catalog, Column
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import walk

_MAX_HOPS = 4


class Target(m.Node):
    """Artifacts store this, so its form is frozen."""

    table: str
    column: str
    # The to-one relationships that led to the table: an origin airport is not a destination.
    via: tuple[str, ...] = ()
    # More columns of the table, which follow it in one text: a last name after a first.
    followed_by: tuple[str, ...] = ()

    def column_in(self, catalog: Catalog) -> Column:
        return catalog.table(self.table).column(self.column)

    def value_at(self, field: m.Field) -> m.Field | m.Concat:
        rest = (m.Field(path=field.path, column=name) for name in self.followed_by)
        return m.Concat(parts=(field, *rest)) if self.followed_by else field

    def in_words(self) -> str:
        way = f" (joined by {', '.join(self.via)})" if self.via else ""
        names = (f"{self.table}.{name}" for name in (self.column, *self.followed_by))
        return ", a space and ".join(names) + way


class Unfilterable(Exception):
    """A query has the filter's field, but a value would not mean one thing. Says why."""


def target_of(source: str, field: m.Field, catalog: Catalog) -> Target:
    start = max((n + 1 for n, hop in enumerate(field.path) if hop.reverse), default=0)
    return Target(
        table=catalog.destination(source, field.path).name,
        column=field.column,
        via=tuple(hop.relationship for hop in field.path[start:]),
    )


def target_shown(source: str, value: m.Expression, catalog: Catalog) -> Target | None:
    """What a group's value can be set against, if it is a column or a name made of several."""
    if isinstance(value, m.Field):
        return target_of(source, value, catalog)
    if not isinstance(value, m.Concat) or len({part.path for part in value.parts}) > 1:
        return None
    first, *rest = value.parts
    followed_by = tuple(part.column for part in rest)
    return target_of(source, first, catalog).model_copy(update={"followed_by": followed_by})


def is_same_value(one: Target, other: Target, catalog: Catalog) -> bool:
    return one.followed_by == other.followed_by and is_same(one, other, catalog)


def is_same(one: Target, other: Target, catalog: Catalog) -> bool:
    """One may come from further off, as long as the rest of its way offers no choice."""
    short, long = sorted((one.via, other.via), key=len)
    extra = len(long) - len(short)
    return (
        (one.table, one.column) == (other.table, other.column)
        and long[extra:] == short
        and all(_is_only_link(name, catalog) for name in long[:extra])
    )


def tested_field(node: m.Node) -> m.Field | None:
    """The field that a condition sets against fixed values."""
    match node:
        case (
            m.During(field=field)
            | m.In(of=m.Field() as field)
            | m.Like(of=m.Field() as field)
            | m.IsNull(of=m.Field() as field)
            | m.Compare(left=m.Field() as field, right=m.Constant())
            | m.Compare(left=m.Constant(), right=m.Field() as field)
        ):
            return field
    return None


def grouped_fields(plan: m.Plan) -> list[m.Field]:
    return [dimension.of for dimension in plan.dimensions if isinstance(dimension.of, m.Field)]


def find_field(plan: m.Plan, target: Target, catalog: Catalog) -> m.Field | None:
    """The plan's own field for the target, else the one that all its measured rows lead to."""
    used = [*filter(None, map(tested_field, walk(plan))), *grouped_fields(plan)]
    if target.followed_by:
        used += [d.of.parts[0] for d in plan.dimensions if isinstance(d.of, m.Concat)]
    own = {
        field.path: field
        for field in reversed(used)
        if field.column == target.column
        and is_same(target_of(plan.source, field, catalog), target, catalog)
    }
    if len(own) > 1:
        raise Unfilterable(f'It reaches "{target.column}" in several ways.')
    if own:
        return next(iter(own.values()))
    roots = {node.root for node in walk(plan) if isinstance(node, m.Aggregate)} or {()}
    found = {reach(plan.source, root, target, catalog) for root in roots}
    return found.pop() if len(found) == 1 else None


def reach(source: str, root: m.Path, target: Target, catalog: Catalog) -> m.Field | None:
    """To-one hops only: an order's total is no category's, though the order has a line in one."""
    paths = [root]
    for _ in range(_MAX_HOPS + 1):
        fields = (m.Field(path=path, column=target.column) for path in dict.fromkeys(paths))
        found = [f for f in fields if is_same(target_of(source, f, catalog), target, catalog)]
        if found:
            return found[0] if len(found) == 1 else None
        paths = [longer for path in paths for longer in _parents(source, path, catalog)]
    return None


def _parents(source: str, path: m.Path, catalog: Catalog) -> Iterator[m.Path]:
    for hop in catalog.hops_from(catalog.destination(source, path).name):
        if not hop.reverse:
            steps_back = path[-1:] == (m.Hop(relationship=hop.relationship, reverse=True),)
            yield path[:-1] if steps_back else (*path, hop)


def _is_only_link(name: str, catalog: Catalog) -> bool:
    link = catalog.relationship(name)
    return link.table != link.target and len(catalog.links_between(link.table, link.target)) == 1
