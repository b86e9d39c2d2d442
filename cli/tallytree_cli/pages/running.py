"""Runs a saved page, and describes it as it ran and not as it was saved."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from tallytree import Client, Result
from tallytree.common.v1.common_pb2 import Clock, QueryResult
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree.values import from_row
from tallytree_cli.pages.filters import Chosen, value_json

MOST_ROWS = 2**31 - 1


@dataclass(frozen=True)
class PageRun:
    page: Mapping[str, Any]
    results: Sequence[Result]
    # Both by component id.
    modes: Mapping[str, str]
    unapplied: Mapping[str, Sequence[str]]

    def to_json(self) -> dict[str, Any]:
        results = [
            result.to_json()
            | {
                "sql_mode": self.modes[result.component_id],
                "unapplied_filter_ids": list(self.unapplied[result.component_id]),
            }
            for result in self.results
        ]
        return {"page": self.page, "results": results}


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
    request = pb.QueryPageRequest(
        page_id=page.page_id,
        values=chosen.get(""),
        clock=Clock(now=now or ""),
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
    heads, results = {}, []
    responses = client.sqlgen.QueryPage(request)
    for component_id, group in groupby(responses, lambda part: part.result.component_id):
        parts = list(group)
        heads[component_id] = parts[0]
        results.append(join_parts(part.result for part in parts))
    return PageRun(
        _as_it_ran(json.loads(page.page_json), heads, chosen),
        results,
        {
            key: pb.SqlMode.Name(head.sql_mode).removeprefix("SQL_MODE_").lower()
            for key, head in heads.items()
        },
        {key: list(head.unapplied_filter_ids) for key, head in heads.items()},
    )


def join_parts(parts: Iterable[QueryResult]) -> Result:
    first, *rest = parts
    return Result(
        component_id=first.component_id,
        artifact_id=first.artifact_id,
        chart=first.chart,
        sql=first.sql,
        columns=tuple(column.name for column in first.columns),
        rows=[from_row(row) for part in (first, *rest) for row in part.rows],
        truncated=first.truncated,
    )


def _as_it_ran(
    page: dict[str, Any], heads: Mapping[str, pb.QueryPageResponse], chosen: Chosen
) -> dict[str, Any]:
    page["pageTitle"] = next(iter(heads.values())).page_title
    page["components"] = [component for component in page["components"] if component["id"] in heads]
    for component in page["components"]:
        head = heads[component["id"]]
        component |= {"title": head.title, "reading": head.reading}
        if own := chosen.get(component["id"]):
            component["filterValues"] = {key: value_json(value) for key, value in own.items()}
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
