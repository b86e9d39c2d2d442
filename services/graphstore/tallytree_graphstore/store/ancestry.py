"""Where a node sits in its tree, and how to reach its ancestors.

Besides its parent, each node points at one ancestor further up: its skip. Skips span 1, 3, 7, 15...
nodes (a skew-binary list), so any ancestor is a logarithmic number of steps away. That lets a
branch be paged from the root without walking up from the leaf for every page.
"""

from collections.abc import Callable
from typing import NamedTuple

import sqlalchemy as sa

from tallytree_graphstore.store.tables import edges, nodes, of_graph


class Place(NamedTuple):
    position: int
    depth: int
    skip_position: int
    skip_depth: int


PLACE_COLUMNS = tuple(nodes.c[name] for name in Place._fields)
PLACE_AT = sa.select(*PLACE_COLUMNS).where(
    of_graph(nodes), nodes.c.position == sa.bindparam("position")
)


def place_under(parent: Place | None, position: int, place_at: Callable[[int], Place]) -> Place:
    """The place of a new node. Two skips of one length in a row merge into a longer one."""
    if parent is None:
        return Place(position, 0, position, 0)
    above = place_at(parent.skip_position)
    if parent.depth - above.depth == above.depth - above.skip_depth:
        return Place(position, parent.depth + 1, above.skip_position, above.skip_depth)
    return Place(position, parent.depth + 1, parent.position, parent.depth)


def _edge_into(walk: sa.CTE) -> sa.ColumnElement[bool]:
    return sa.and_(of_graph(edges), edges.c.target_position == walk.c.position)


def _ancestor() -> sa.Select[int]:
    depth = sa.bindparam("depth", type_=sa.BigInteger)
    climb = PLACE_AT.cte("climb", recursive=True)
    parent = sa.select(edges.c.source_position).where(_edge_into(climb)).correlate(climb)
    step = sa.case(
        (climb.c.skip_depth >= depth, climb.c.skip_position), else_=parent.scalar_subquery()
    )
    climb = climb.union_all(
        sa.select(*PLACE_COLUMNS)
        .join_from(climb, nodes, sa.and_(of_graph(nodes), nodes.c.position == step))
        .where(climb.c.depth > depth)
    )
    return sa.select(climb.c.position).where(climb.c.depth == depth)


def _lineage() -> sa.Select[int]:
    start: sa.Select[int, int] = sa.select(
        sa.cast(sa.bindparam("position"), sa.BigInteger).label("position"),
        sa.literal_column("1").label("taken"),
    )
    walk = start.cte("walk", recursive=True)
    walk = walk.union_all(
        sa.select(edges.c.source_position, walk.c.taken + 1)
        .join_from(walk, edges, _edge_into(walk))
        .where(walk.c.taken < sa.bindparam("count"))
    )
    return sa.select(walk.c.position)


# The position of the ancestor at :depth of the node at :position. A node is its own ancestor.
ANCESTOR = _ancestor()
# The positions of the node at :position and its nearest ancestors, :count in all.
LINEAGE = _lineage()
