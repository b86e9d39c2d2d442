"""The page JSON. It is a frozen format: add keys, change none. docs/pages.md describes it."""

import json
from collections.abc import Sequence
from typing import Any

from tallytree_sqlgen.catalog.naming import name_words
from tallytree_sqlgen.pages.date_filter import DATE_RANGE
from tallytree_sqlgen.pages.model import Artifact
from tallytree_sqlgen.planning.outcomes import Component
from tallytree_sqlgen.plans.model import Dimension, Measure

VERSION = 1
_DATE_LABELS = {"en": "Date range", "zh": "日期范围", "ru": "Период"}


def page_json(
    page_id: str, title: str, language: str, artifacts: Sequence[Artifact], *, dated: bool
) -> str:
    by_source = {f"d{number}": artifact for number, artifact in enumerate(artifacts, start=1)}
    label = _date_label(artifacts, language)
    layout = {
        "version": VERSION,
        "pageId": page_id,
        "pageTitle": title,
        "language": language,
        "layout": "grid",
        "components": [_component(a.component, source) for source, a in by_source.items()],
        "dataSources": {source: {"sql": a.artifact_id} for source, a in by_source.items()},
        "filters": [{"id": DATE_RANGE, "type": "date_range", "label": label}] if dated else [],
    }
    return json.dumps(layout, ensure_ascii=False)


def filter_ids(layout: str) -> set[str]:
    return {entry["id"] for entry in json.loads(layout)["filters"]}


def _component(component: Component, data_source: str) -> dict[str, Any]:
    entry: dict[str, Any] = {
        "id": component.component_id,
        "type": component.chart,
        "title": component.title,
        "dataSource": data_source,
        "reading": component.reading,
    }
    if not isinstance(plan := component.query, str):
        entry["dimensions"] = [_output(output) for output in (*plan.dimensions, *plan.details)]
        entry["measures"] = [_output(output) for output in plan.measures]
    return entry


def _output(output: Dimension | Measure) -> dict[str, str]:
    entry = {"column": output.name, "label": output.label or output.name.replace("_", " ")}
    if isinstance(output, Dimension) and output.grain:
        entry["grain"] = output.grain
    return entry


def _date_label(artifacts: Sequence[Artifact], language: str) -> str:
    """Names the date that is filtered, where the page has only one."""
    columns = {a.filter_fields[DATE_RANGE].column for a in artifacts if a.filter_fields}
    named = " ".join(name_words(columns.pop())).capitalize() if len(columns) == 1 else ""
    if named and language == "en":
        return named
    return _DATE_LABELS.get(language.partition("-")[0], _DATE_LABELS["en"])
