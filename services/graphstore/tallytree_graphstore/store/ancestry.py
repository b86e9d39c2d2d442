"""Where a node sits in its tree, and how to reach its ancestors.

Besides its parent, each node points at one ancestor further up: its skip. Skips span 1, 3, 7, 15...
nodes (a skew-binary list), so any ancestor is a logarithmic number of steps away. That lets a
branch be paged from the root without walking up from the leaf for every page.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import sqlalchemy as sa

from tallytree_graphstore.store.tables import edges, nodes, of_graph
from tallytree_runtime.storage.prepared import Prepared


class Place(NamedTuple):
    position: int
    depth: int
    skip_position: int
    skip_depth: int


PLACE_COLUMNS = tuple(nodes.c[name] for name in Place._fields)
_PLACE_AT = sa.select(*PLACE_COLUMNS).where(
    of_graph(nodes), nodes.c.position == sa.bindparam("position")
)
PLACE_AT = Prepared(_PLACE_AT)


def place_under(parent: Place | None, position: int, place_at: Callable[[int], Place]) -> Place:
    """The place of a new node. Two skips of one length in a row merge into a longer one."""
    if parent is None:
        return Place(position, 0, position, 0)
    above = place_at(parent.skip_position)
    if parent.depth - above.depth == above.depth - above.skip_depth:
        return Place(position, parent.depth + 1, above.skip_position, above.skip_depth)
    return Place(position, parent.depth + 1, parent.position, parent.depth)


# Each step is a subquery by primary key. Given a join, PostgreSQL may read the whole graph for
# every step, since its statistics say that graphs are small.


def edge_into(column: sa.Column[Any], position: sa.ColumnElement[int]) -> sa.ScalarSelect[Any]:
    """A column of the edge into the node at this position, or null for a root."""
    chosen = sa.select(column).where(of_graph(edges), edges.c.target_position == position)
    return chosen.correlate_except(edges).scalar_subquery()


def _ancestor() -> sa.Select[int]:
    depth = sa.bindparam("depth", type_=sa.BigInteger)
    climb = _PLACE_AT.with_only_columns(nodes.c.position, nodes.c.depth).cte(
        "climb", recursive=True
    )

    def step(skip: sa.Column[int], otherwise: sa.ColumnElement[int]) -> sa.ScalarSelect[int]:
        chosen = sa.select(sa.case((nodes.c.skip_depth >= depth, skip), else_=otherwise))
        here = chosen.where(of_graph(nodes), nodes.c.position == climb.c.position)
        return here.correlate_except(nodes).scalar_subquery()

    climb = climb.union_all(
        sa.select(
            step(nodes.c.skip_position, edge_into(edges.c.source_position, nodes.c.position)),
            step(nodes.c.skip_depth, nodes.c.depth - 1),
        ).where(climb.c.depth > depth)
    )
    return sa.select(climb.c.position).where(climb.c.depth == depth)


def _lineage() -> sa.Select[int]:
    start: sa.Select[int, int] = sa.select(
        sa.cast(sa.bindparam("position"), sa.BigInteger).label("position"),
        sa.literal_column("1").label("taken"),
    )
    walk = start.cte("walk", recursive=True)
    parent = edge_into(edges.c.source_position, walk.c.position)
    walk = walk.union_all(
        sa.select(parent, walk.c.taken + 1).where(walk.c.taken < sa.bindparam("count"))
    )
    return sa.select(walk.c.position)


# The position of the ancestor at :depth of the node at :position. A node is its own ancestor.
ANCESTOR = _ancestor()
# The positions of the node at :position and its nearest ancestors, :count in all. It has as many.
LINEAGE = _lineage()
