"""A run of a saved page: what to ask for, and the page as it ran and not as it was saved."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from tallytree.common.v1.common_pb2 import Clock
from tallytree.results import Result, join_parts
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree.values import from_value, to_json

# By component id, or "" for the whole page, and then by filter id. A component's empty value
# keeps the page's value from it.
Chosen = Mapping[str, Mapping[str, pb.FilterValue]]

# The server's own cap wins over this.
MOST_ROWS = 2**31 - 1


@dataclass(frozen=True)
class PageRun:
    page: Mapping[str, Any]
    results: Sequence[Result]
    # By component id: the first part of its answer, which says how it ran.
    heads: Mapping[str, pb.QueryPageResponse]
    # By component id: the page's values that its rows are shown without.
    unapplied: Mapping[str, Sequence[str]]

    def to_json(self) -> dict[str, Any]:
        results = [
            result.to_json()
            | {
                "sql_mode": sql_mode_of(self.heads[result.component_id]),
                "unapplied_filter_ids": list(self.unapplied[result.component_id]),
            }
            for result in self.results
        ]
        omitted = self.page.get("omittedComponents", 0)
        return {"omitted_components": omitted, "page": self.page, "results": results}


def query_request(
    page: pb.Page, chosen: Chosen, *, only: Sequence[str], clock: Clock, max_rows: int
) -> pb.QueryPageRequest:
    """`only` names the components to run. Empty means all."""
    return pb.QueryPageRequest(
        page_id=page.page_id,
        values=chosen.get(""),
        clock=clock,
        max_rows=min(max_rows, MOST_ROWS),
        queries=[
            pb.ArtifactQuery(
                artifact_id=artifact.artifact_id,
                local_values=chosen.get(artifact.component.component_id),
            )
            for artifact in page.artifacts
            if not only or artifact.component.component_id in only
        ],
    )


def read_run(page: pb.Page, chosen: Chosen, responses: Iterable[pb.QueryPageResponse]) -> PageRun:
    heads, results, unapplied = {}, [], {}
    for component_id, group in groupby(responses, lambda part: part.result.component_id):
        parts = list(group)
        heads[component_id] = parts[0]
        results.append(join_parts(part.result for part in parts))
        own = chosen.get(component_id, {})
        spared = [key for key in chosen.get("", {}) if key in own and _is_empty(own[key])]
        unapplied[component_id] = [*parts[0].unapplied_filter_ids, *spared]
    ran = _as_it_ran(json.loads(page.page_json), heads, chosen)
    if page.omitted_components:
        ran["omittedComponents"] = page.omitted_components
    return PageRun(ran, results, heads, unapplied)


def sql_mode_of(head: pb.QueryPageResponse) -> str:
    return pb.SqlMode.Name(head.sql_mode).removeprefix("SQL_MODE_").lower()


def value_json(value: pb.FilterValue) -> Any:
    """As the page JSON holds a filter's value. None restricts nothing."""
    if value.HasField("select"):
        return [to_json(from_value(choice)) for choice in value.select.values]
    if value.HasField("number_range"):
        low, high = value.number_range.min, value.number_range.max
        return {"min": to_json(from_value(low)), "max": to_json(from_value(high))}
    if value.HasField("date_range"):
        days = value.date_range
        return {"start_date": days.start_date or None, "end_date": days.end_date or None}
    return None


def _is_empty(value: pb.FilterValue) -> bool:
    return value.WhichOneof("kind") is None


def _as_it_ran(
    page: dict[str, Any], heads: Mapping[str, pb.QueryPageResponse], chosen: Chosen
) -> dict[str, Any]:
    page["pageTitle"] = next(iter(heads.values())).page_title
    page["components"] = [component for component in page["components"] if component["id"] in heads]
    for component in page["components"]:
        head = heads[component["id"]]
        component |= {"title": head.title, "reading": head.reading}
        own = chosen.get(component["id"], {})
        if values := {key: value_json(v) for key, v in own.items() if not _is_empty(v)}:
            component["filterValues"] = values
    for entry in page["filters"]:
        if value := chosen.get("", {}).get(entry["id"]):
            entry["value"] = value_json(value)
            entry.pop("period", None)
        elif "period" in entry:
            apart = {key for key, values in chosen.items() if entry["id"] in values}
            rolled = (
                h for key, h in heads.items() if h.HasField("date_range") and key not in apart
            )
            days = next((head.date_range for head in rolled), None)
            entry["value"] = days and value_json(pb.FilterValue(date_range=days))
    return page
