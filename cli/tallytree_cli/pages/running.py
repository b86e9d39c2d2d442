"""Runs a saved page."""

from collections.abc import Sequence

from tallytree import Client
from tallytree.common.v1.common_pb2 import Clock
from tallytree.page_runs import Chosen, PageRun, query_request, read_run
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb


def run_page(
    client: Client,
    page: pb.Page,
    chosen: Chosen,
    *,
    only: Sequence[str],
    now: str | None,
    max_rows: int,
) -> PageRun:
    """`only` names the components to run. Empty means all."""
    request = query_request(page, chosen, only=only, clock=Clock(now=now or ""), max_rows=max_rows)
    return read_run(page, chosen, client.sqlgen.QueryPage(request))
