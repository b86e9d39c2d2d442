"""Receipts for writes that return a graph. They hold its title and alias until it is deleted."""

import json
from collections.abc import Callable
from dataclasses import fields
from typing import Any

import sqlalchemy as sa

from tallytree_graphstore.model import Graph, Outcome
from tallytree_graphstore.store.tables import receipt_rows, receipts
from tallytree_runtime.identity import Principal
from tallytree_runtime.storage.ownership import owned_by
from tallytree_runtime.storage.receipts import RequestKey


def once(
    connection: sa.Connection,
    principal: Principal,
    key: RequestKey | None,
    work: Callable[[sa.Connection], Outcome],
) -> Outcome:
    if key is None:
        return work(connection)
    first = receipts.once(connection, principal, key, lambda: _as_json(work(connection)))
    return Outcome(Graph(**first["graph"]), first["added_nodes"], first["added_edges"])


def _as_json(outcome: Outcome) -> dict[str, Any]:
    """`asdict` would copy every value, which takes as long as a statement."""
    graph = {field.name: getattr(outcome.graph, field.name) for field in fields(Graph)}
    return {"graph": graph, "added_nodes": outcome.added_nodes, "added_edges": outcome.added_edges}


def forget_text(connection: sa.Connection, principal: Principal, graph_id: str) -> None:
    """Keep a deleted graph's receipts, so a late repeat can't bring it back, but not its text."""
    mine = owned_by(receipt_rows, principal)
    mentions = sa.select(receipt_rows.c.request_id, receipt_rows.c.result).where(
        mine, receipt_rows.c.result.contains(graph_id)
    )
    rewritten = []
    for request_id, text in connection.execute(mentions).all():
        result = json.loads(text)
        if result["graph"]["graph_id"] == graph_id:
            result["graph"].update(alias="", title="")
            rewritten.append({"of_request": request_id, "result": json.dumps(result)})
    if rewritten:
        each = receipt_rows.c.request_id == sa.bindparam("of_request")
        connection.execute(receipt_rows.update().where(mine, each), rewritten)
