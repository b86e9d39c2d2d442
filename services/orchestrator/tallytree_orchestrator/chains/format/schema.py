"""The JSON Schema of a chain file, made from the models that validate one."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from tallytree_orchestrator.chains.format.definition import Outline
from tallytree_orchestrator.chains.format.nodes import BUILT_IN, CustomNode
from tallytree_orchestrator.chains.format.parts import Edge, Part


class _WithoutTitles(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def chain_schema() -> dict[str, Any]:
    models: tuple[type[Part], ...] = (Outline, Edge, CustomNode, *BUILT_IN.values())
    _, whole = models_json_schema(
        [(model, "validation") for model in models], schema_generator=_WithoutTitles
    )
    parts = whole["$defs"]
    outline = parts.pop("Outline")
    outline["properties"]["edges"]["items"] = {"$ref": "#/$defs/Edge"}
    # With `if`, an editor reports a mistake against the node's own type, not against all of them.
    by_type: list[tuple[Any, str]] = [({"const": name}, m.__name__) for name, m in BUILT_IN.items()]
    by_type.append(({"not": {"enum": list(BUILT_IN)}}, CustomNode.__name__))
    outline["properties"]["nodes"]["items"] = {
        "type": "object",
        "required": ["id", "type"],
        "properties": {"type": {"anyOf": [{"enum": list(BUILT_IN)}, {"type": "string"}]}},
        "allOf": [
            {
                "if": {"required": ["type"], "properties": {"type": test}},
                "then": {"$ref": f"#/$defs/{name}"},
            }
            for test, name in by_type
        ],
    }
    dialect = {"$schema": GenerateJsonSchema.schema_dialect}
    return {**dialect, **outline, "title": "Tallytree chain", "$defs": parts}
