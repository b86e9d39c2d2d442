"""The schema that a model is asked to fill, and the reading of what it wrote."""

import json
import re
from typing import Any, TypeVar

import pydantic

from tallytree_runtime.model.reasoning import strip_reasoning

Value = TypeVar("Value", bound=pydantic.BaseModel)

_OBJECT_START = re.compile(r'\{\s*["}]')
# Small models write real line breaks inside strings.
_DECODER = json.JSONDecoder(strict=False)


class Unreadable(Exception):
    """Its text tells the model what was wrong."""


def strict_schema(model: type[pydantic.BaseModel]) -> dict[str, Any]:
    """The model's JSON Schema, in the subset that OpenAI's strict mode and llama.cpp enforce."""
    return _strict(model.model_json_schema())


def _strict(schema: dict[str, Any]) -> dict[str, Any]:
    if "$ref" in schema and "$defs" not in schema:
        return {"$ref": schema["$ref"]}
    strict: dict[str, Any] = {}
    for keyword, value in schema.items():
        if keyword in ("properties", "$defs"):
            strict[keyword] = {name: _strict(part) for name, part in value.items()}
        elif keyword in ("anyOf", "oneOf"):
            strict["anyOf"] = [_strict(part) for part in value]
        elif keyword == "items":
            strict[keyword] = _strict(value)
        elif keyword == "pattern":
            strict[keyword] = _spell_out_digits(value)
        elif keyword not in ("title", "default", "discriminator"):
            strict[keyword] = value
    if "properties" in strict:
        strict |= {"required": list(strict["properties"]), "additionalProperties": False}
    return strict


def _spell_out_digits(pattern: str) -> str:
    r"""Given \d, llama.cpp silently drops the whole schema, and Ollama's runner crashes."""

    def spell(match: re.Match[str]) -> str:
        return "[0-9]" if match[0] == r"\d" else match[0].replace(r"\d", "0-9")

    return re.sub(r"\\.|\[(?:\\.|[^\]])*\]", spell, pattern)


def read_value(reply: str, model: type[Value]) -> Value:
    """The last object in the reply's answer that fits, whatever prose or fence is around it."""
    problem = "it holds no JSON object"
    for candidate in reversed(_objects(reply)):
        try:
            return model.model_validate_json(json.dumps(candidate))
        except pydantic.ValidationError as invalid:
            problem = "; ".join(
                f"{'.'.join(map(str, error['loc']))}: {error['msg']}"
                for error in invalid.errors()[:3]
            )
    raise Unreadable(problem)


def _objects(reply: str) -> list[object]:
    try:
        # In a reply that is all JSON, a reasoning tag is only a string's text.
        return [_DECODER.decode(reply)]
    except (ValueError, RecursionError):
        text = strip_reasoning(reply)
    found, position = [], 0
    while start := _OBJECT_START.search(text, position):
        try:
            value, position = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            # Looking further would mistake a part of the broken object for the whole.
            raise Unreadable("its JSON is not well formed") from None
        found.append(value)
    return found
