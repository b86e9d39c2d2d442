"""Looks up any number of a graph's nodes or edges by their ids."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from tallytree_graphstore.store.tables import of_graph
from tallytree_runtime.storage.prepared import Prepared

# Databases limit the parameters of one statement.
_IDS_PER_QUERY = 500
# So many are looked up one by one. Given a list, PostgreSQL may read the whole graph instead.
_FEW = 16


class ByIds:
    def __init__(self, id_column: sa.Column[str], *others: sa.Column[Any]) -> None:
        select = sa.select(id_column, *others).where(of_graph(id_column.table))
        self._one = Prepared(select.where(id_column == sa.bindparam("id")))
        self._many = select.where(id_column.in_(sa.bindparam("ids", expanding=True)))

    def rows(
        self, connection: sa.Connection, scope: Mapping[str, Any], ids: Collection[str]
    ) -> Iterator[Sequence[Any]]:
        wanted = sorted(filter(None, ids))
        if len(wanted) <= _FEW:
            for id_ in wanted:
                yield from self._one.rows(connection, {**scope, "id": id_})
            return
        for start in range(0, len(wanted), _IDS_PER_QUERY):
            values = {**scope, "ids": wanted[start : start + _IDS_PER_QUERY]}
            yield from connection.execute(self._many, values).all()
