"""The arguments of each built-in tool, and how any tool's are checked."""

import json
from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from tallytree.errors import InvalidArgument

BUILD_PAGE = "build_page"

Form = TypeVar("Form", bound=BaseModel)


class Nothing(BaseModel):
    pass


class Search(BaseModel):
    query: str = ""


class Query(BaseModel):
    sql: str


class BuildPage(BaseModel):
    request: str = Field(min_length=1)


class LoadSkill(BaseModel):
    name: str
    file: str = ""


class RunPython(BaseModel):
    code: str


class ReadFile(BaseModel):
    path: str = ""
    start: NonNegativeInt = 0


class WriteFile(BaseModel):
    path: str
    content: str


class EditFile(BaseModel):
    path: str
    old: str
    new: str


# When the input limit has no room for them all, the last ones are not offered.
BUILT_IN: Mapping[str, type[BaseModel]] = {
    "search_catalog": Search,
    "query": Query,
    BUILD_PAGE: BuildPage,
    "current_time": Nothing,
    "recall": Search,
    "load_skill": LoadSkill,
    "run_python": RunPython,
    "read_file": ReadFile,
    "write_file": WriteFile,
    "edit_file": EditFile,
}


def known_arguments(form: type[BaseModel], given: Mapping[str, Any]) -> dict[str, Any]:
    """Without those that a model made up, or left null where it could have left them out."""
    schema = form.model_json_schema()
    kept = {
        name: value
        for name, value in given.items()
        if name in schema.get("properties", ())
        and (value is not None or "type" not in schema["properties"][name])
    }
    # JSON can spell half of a surrogate pair, which nothing else can carry.
    return dict(json.loads(json.dumps(kept, ensure_ascii=False).encode(errors="replace")))


def read_arguments(form: type[Form], given: Mapping[str, Any]) -> Form:
    try:
        return form.model_validate_json(json.dumps(known_arguments(form, given)))
    except ValidationError as invalid:
        raise InvalidArgument(
            "INVALID_ARGUMENTS", f"The arguments do not fit the tool: {first_problem(invalid)}."
        ) from None


def first_problem(invalid: ValidationError) -> str:
    problem = invalid.errors()[0]
    return f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}".removeprefix(": ")
