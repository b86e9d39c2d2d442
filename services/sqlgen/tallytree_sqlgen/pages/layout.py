"""The page JSON. It is a frozen format: add keys, change none. docs/pages.md describes it."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.pages.filters.choosing import PageFilter
from tallytree_sqlgen.pages.filters.clicking import filters_by_dimension
from tallytree_sqlgen.pages.model import Artifact
from tallytree_sqlgen.pages.outputs import describe_outputs
from tallytree_sqlgen.planning.outcomes import Component

VERSION = 1


def page_json(
    page_id: str,
    title: str,
    language: str,
    artifacts: Sequence[Artifact],
    filters: Sequence[PageFilter],
    catalog: Catalog,
) -> str:
    by_source = {f"d{number}": artifact for number, artifact in enumerate(artifacts, start=1)}
    layout = {
        "version": VERSION,
        "pageId": page_id,
        "pageTitle": title,
        "language": language,
        "layout": "grid",
        "components": [
            _component(a.component, source, filters, catalog) for source, a in by_source.items()
        ],
        "dataSources": {source: {"sql": a.artifact_id} for source, a in by_source.items()},
        "filters": list(map(_filter, filters)),
    }
    return json.dumps(layout, ensure_ascii=False)


def filter_types(layout: str) -> Mapping[str, str]:
    return _read(layout)[0]


def language_of(layout: str) -> str:
    return _read(layout)[1]


@lru_cache(maxsize=64)
def _read(layout: str) -> tuple[Mapping[str, str], str]:
    page = json.loads(layout)
    return {entry["id"]: entry["type"] for entry in page["filters"]}, page["language"]


def _component(
    component: Component, data_source: str, filters: Sequence[PageFilter], catalog: Catalog
) -> dict[str, Any]:
    entry = {
        "id": component.component_id,
        "type": component.chart,
        "title": component.title,
        "dataSource": data_source,
        "reading": component.reading,
    }
    if isinstance(component.query, str):
        return entry
    clicks = filters_by_dimension(component, filters, catalog)
    return entry | describe_outputs(component.query, clicks)


def _filter(offered: PageFilter) -> dict[str, Any]:
    entry: dict[str, Any] = {
        "id": offered.filter_id,
        "type": offered.type,
        "label": offered.label,
        "components": list(offered.targets),
        "value": offered.value,
    }
    entry |= {"hidden": True} if offered.hidden else {}
    return entry | ({"period": offered.period.model_dump(mode="json")} if offered.period else {})
