"""The OpenAPI document as rows for a page."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

Json = Mapping[str, Any]

_EVENTS = "text/event-stream"


@dataclass(frozen=True)
class Kind:
    """A type in words, with the named shape in it, if any."""

    text: str
    shape: str = ""


@dataclass(frozen=True)
class Row:
    name: str
    kinds: list[Kind]
    description: str
    required: bool = False


def kinds_of(schema: Json) -> list[Kind]:
    if reference := schema.get("$ref"):
        return [Kind(name := reference.rpartition("/")[2], name)]
    if "anyOf" in schema:
        return [kind for option in schema["anyOf"] for kind in kinds_of(option)]
    if "enum" in schema or "const" in schema:
        return [Kind(f'"{value}"') for value in schema.get("enum") or [schema["const"]]]
    values = schema.get("items") or schema.get("additionalProperties")
    if isinstance(values, dict) and values:
        inner = kinds_of(values)
        text = inner[0].text if len(inner) == 1 else "value"
        return [Kind(f"[{text}]" if "items" in schema else f"{{name: {text}}}", inner[0].shape)]
    return [Kind(schema.get("type", "any"))]


def fields_of(schema: Json) -> list[Row]:
    required = schema.get("required", ())
    return [
        Row(name, kinds_of(field), field.get("description", ""), name in required)
        for name, field in schema.get("properties", {}).items()
    ]


def inputs_of(operation: Json) -> list[Row]:
    rows = [
        Row(
            f"{each['name']} ({each['in']})",
            kinds_of(each["schema"]),
            each.get("description", ""),
            each.get("required", False),
        )
        for each in operation.get("parameters", ())
    ]
    body = operation.get("requestBody")
    return [*rows, Row("body", _content(body), "", body.get("required", False))] if body else rows


def responses_of(operation: Json) -> list[Row]:
    rows = []
    for status, response in sorted(operation["responses"].items()):
        rows.append(Row(status, _content(response), response["description"]))
        if event := response.get("content", {}).get(_EVENTS, {}).get("schema"):
            frame = fields_of(event["properties"]["data"]["contentSchema"])
            rows += [Row(f"data.{row.name}", row.kinds, row.description) for row in frame]
    return rows


def operations_by_tag(document: Json) -> dict[str, list[Json]]:
    grouped: dict[str, list[Json]] = {}
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            entry = operation | {"path": path, "method": method.upper()}
            grouped.setdefault(operation["tags"][0], []).append(entry)
    return grouped


def _content(body: Json) -> list[Kind]:
    kinds = []
    for media_type, content in body.get("content", {}).items():
        is_json = media_type == "application/json"
        kinds += kinds_of(content.get("schema", {})) if is_json else [Kind(media_type)]
    return kinds
