"""Runs a page so that one component's trouble does not take the others with it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace

from tallytree.common.v1.common_pb2 import Clock
from tallytree.errors import FailedPrecondition, NotFound
from tallytree.page_runs import PageRun, query_request, read_run
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_gateway.backends import Services
from tallytree_gateway.console.page_state import PageState


@dataclass(frozen=True)
class LivePage:
    saved: pb.Page
    run: PageRun
    # By component id: why it has no result.
    failures: Mapping[str, str]


async def run_page(
    caller: Services, page_id: str, state: PageState, *, only: str = "", max_rows: int = 0
) -> LivePage:
    """A component that refuses the values runs without them, and is listed as unfiltered."""
    page = (await caller.sqlgen.GetPage(pb.GetPageRequest(page_id=page_id))).page
    components = {one.artifact_id: one.component.component_id for one in page.artifacts}
    wanted = [key for key in components.values() if only in ("", key)]
    if not wanted:
        raise NotFound("COMPONENT_NOT_FOUND", "The page has no such component. Reload it.")
    chosen, clock = state.chosen(), Clock(time_zone=state.time_zone)
    without_values = dict.fromkeys(chosen[""], pb.FilterValue())
    failures: dict[str, str] = {}
    while True:
        request = query_request(page, chosen, only=wanted, clock=clock, max_rows=max_rows)
        try:
            run = read_run(page, chosen, [part async for part in caller.sqlgen.QueryPage(request)])
        except FailedPrecondition as refusal:
            culprit = components.get(refusal.facts.get("artifact_id", ""))
            if culprit not in wanted:
                raise
            if refusal.reason == "CANNOT_FILTER" and chosen.get(culprit, {}) != without_values:
                chosen[culprit] = without_values
            elif len(wanted) > 1:
                wanted.remove(culprit)
                failures[culprit] = refusal.message
            else:
                raise
        else:
            return LivePage(page, _with_failed(page, run) if failures else run, failures)


def _with_failed(page: pb.Page, run: PageRun) -> PageRun:
    """A component that failed keeps its place."""
    ran = {component["id"]: component for component in run.page["components"]}
    saved = json.loads(page.page_json)["components"]
    return replace(run, page={**run.page, "components": [ran.get(c["id"], c) for c in saved]})
