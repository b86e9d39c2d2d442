"""A page that has run, as files."""

import json
import os
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any

from tallytree.errors import InvalidArgument
from tallytree.page_runs import PageRun
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree.values import from_value, to_json
from tallytree_cli.commands.options import bad_usage
from tallytree_cli.files import require_writable


class Format(StrEnum):
    HTML = "html"
    PNG = "png"
    CSV = "csv"
    JSON = "json"


def format_of(path: Path) -> Format:
    suffix = path.suffix.lower().removeprefix(".")
    try:
        return Format.HTML if suffix == "htm" else Format(suffix)
    except ValueError:
        raise InvalidArgument(
            "BAD_USAGE",
            f"Can't tell a format from {path.name!r}. "
            "End it in .html, .png, .csv or .json, or give --format.",
        ) from None


def paths_for(path: Path, kind: Format, component_ids: Sequence[str]) -> list[Path]:
    """A CSV file holds one table, so each of several components gets its own."""
    if kind != Format.CSV or len(component_ids) == 1 or not path.name:
        return [path]
    return [path.with_name(f"{path.stem}-{one}{path.suffix}") for one in component_ids]


def require_free(paths: Sequence[Path], kind: Format, sources: Sequence[pb.Source]) -> None:
    locations = {source.location for source in sources}
    places = set(map(os.path.realpath, locations))

    def is_source(place: Path) -> bool:
        # Most users are told only the name of the server's own data.
        return str(place) in places or (f"shared:{place.name}" in locations and place.exists())

    for path in paths:
        require_writable(path, as_table=kind == Format.CSV)
        target = Path(os.path.realpath(path))
        if is_source(target):
            raise bad_usage(f"Can't write {path}: it is one of your sources. Choose another name.")
        if kind == Format.CSV and is_source(target.parent):
            raise bad_usage(
                f"Can't write {path}: its folder is one of your sources, so it would be read as "
                "data. Choose another folder."
            )


def contents(kind: Format, page: pb.Page, run: PageRun) -> list[bytes]:
    """One for each of `paths_for`."""
    match kind:
        case Format.HTML:
            from tallytree.render.html import render_html

            return [render_html(run.page, run.results, run.unapplied).encode()]
        case Format.PNG:
            from tallytree.render.picture import render_png

            return [render_png(run.page, run.results, run.unapplied)]
        case Format.CSV:
            from tallytree.render.spreadsheet import render_csv

            return list(map(render_csv, run.results))
        case Format.JSON:
            document = {"format": "tallytree.page", "version": 1} | page_json(page) | run.to_json()
            return [(json.dumps(document, ensure_ascii=False, indent=1) + "\n").encode()]


def summary_json(page: pb.Page) -> dict[str, Any]:
    return {
        "id": page.page_id,
        "title": page.title,
        "source_id": page.source_id,
        "create_time": page.create_time.ToJsonString(),
    }


def page_json(page: pb.Page) -> dict[str, Any]:
    artifacts = {artifact.artifact_id: _artifact_json(artifact) for artifact in page.artifacts}
    return summary_json(page) | {
        "omitted_components": page.omitted_components,
        "page": json.loads(page.page_json),
        "artifacts": artifacts,
    }


def _artifact_json(artifact: pb.Artifact) -> dict[str, Any]:
    plan = artifact.component.plan_json
    return {
        "component_id": artifact.component.component_id,
        "plan": json.loads(plan) if plan else None,
        "sql": artifact.sql,
        "parameters": {k: to_json(from_value(v)) for k, v in sorted(artifact.parameters.items())},
        "request_text": artifact.request_text,
        "catalog_fingerprint": artifact.catalog_fingerprint,
    }
