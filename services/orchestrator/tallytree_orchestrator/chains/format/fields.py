"""Checks one part of a chain against its model, and words what is wrong."""

from typing import Any, TypeVar

import pydantic

from tallytree_orchestrator.chains.format.parts import CHAIN_NAME, NODE_ID
from tallytree_orchestrator.chains.format.problems import Path, Problems, did_you_mean

Model = TypeVar("Model", bound=pydantic.BaseModel)

_PATTERNS = {
    NODE_ID: "it should be up to 64 characters, with no space, quote, slash, = or leading -",
    CHAIN_NAME: "it should be up to 64 characters, with no quote, slash, = or leading -",
}
_WORDING = {
    "model_type": "it should be a mapping",
    "dict_type": "it should be a mapping",
    "list_type": "it should be a list",
    "bool_type": "it should be true or false",
    "int_type": "it should be a whole number",
    "string_type": "it should be text, so put quotes around it",
    "string_too_short": "it is empty",
    "too_short": "it is empty",
}


def read_part(model: type[Model], written: Any, path: Path, problems: Problems) -> Model | None:
    """Whatever can be kept of a part that has mistakes is returned, to be checked further."""
    try:
        return model.model_validate(written)
    except pydantic.ValidationError as invalid:
        errors = invalid.errors(include_url=False, include_input=False)
    for error in errors:
        _report(error, model, path, problems)
    if not isinstance(written, dict):
        return None
    wrong = {error["loc"][0] for error in errors if error["loc"]}
    try:
        return model.model_validate({k: v for k, v in written.items() if k not in wrong})
    except pydantic.ValidationError:
        return None


def _report(error: Any, model: type[pydantic.BaseModel], path: Path, problems: Problems) -> None:
    inner = tuple(step for step in error["loc"] if step != "[key]")
    if inner[-2:] in (("when", "code"), ("until", "code")):
        inner = inner[:-1]
    path = (*path, *inner)
    name = repr(path[-1]) if inner else "This"
    if error["type"] == "missing":
        problems.add("MISSING_FIELD", f"{name} is missing.", path)
    elif error["type"] == "extra_forbidden":
        known = [field.alias or key for key, field in model.model_fields.items()]
        advice = did_you_mean(str(path[-1]), known) if len(inner) == 1 else ""
        problems.add("UNKNOWN_FIELD", f"There is no field {name} here.{advice}", path)
    elif error["type"] == "too_long":
        most = error["ctx"]["max_length"]
        problems.add("TOO_LARGE", f"A chain may have {most:,} {path[-1]} at most.", path)
    else:
        said = error["msg"].removeprefix("Value error, ")
        why = _WORDING.get(error["type"]) or _PATTERNS.get(error.get("ctx", {}).get("pattern"))
        why = why or said.replace("Input should", "it should").replace("String should", "it should")
        problems.add("INVALID_VALUE", f"{name} is not valid: {why}.", path)
