"""Reads a file of questions. All of it is checked before the first is asked."""

import json
import os
from datetime import date
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from tallytree.common.v1.common_pb2 import Clock
from tallytree.errors import InvalidArgument
from tallytree_cli.files import read_text
from tallytree_runtime.clock import resolve_clock

_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Case(BaseModel):
    model_config = ConfigDict(frozen=True, extra="allow")

    question: _Text
    # None means that the agent should ask or decline.
    sql: _Text | None = None
    id: int | _Text | None = None
    data: _Text | None = None
    now: _Text | None = None
    before: list[_Text] | None = None
    ordered: bool = False


def read_cases(path: Path) -> list[Case]:
    text = read_text(path)
    is_lines = path.suffix.lower() in (".jsonl", ".ndjson") or text.lstrip().startswith('{"')
    entries = _json_lines(text, path) if is_lines else _yaml_list(text, path)
    if not entries:
        raise _invalid(path, "it has no questions")
    return [_case(fields, place, path) for place, fields in entries]


def _json_lines(text: str, path: Path) -> list[tuple[str, Any]]:
    entries = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                entries.append((f"line {number}", json.loads(line)))
            except (ValueError, RecursionError):
                raise _invalid(path, f"line {number} is not valid JSON") from None
    return entries


def _yaml_list(text: str, path: Path) -> list[tuple[str, Any]]:
    try:
        listed = yaml.safe_load(text) or []
    except (yaml.YAMLError, ValueError, RecursionError) as mistake:
        mark = getattr(mistake, "problem_mark", None)
        raise _invalid(
            path, f"{f'line {mark.line + 1}' if mark else 'it'} is not valid YAML"
        ) from None
    if not isinstance(listed, list):
        raise _invalid(path, 'it must be a list, with entries that begin "- question:"')
    return [(f"entry {number}", fields) for number, fields in enumerate(listed, 1)]


def _case(fields: Any, place: str, path: Path) -> Case:
    if not isinstance(fields, dict):
        raise _invalid(path, f'{place} must have the keys "question" and "sql"')
    if isinstance(fields.get("now"), date):
        fields = fields | {"now": fields["now"].isoformat()}
    try:
        case = Case.model_validate(fields)
        resolve_clock(Clock(now=case.now or ""), "UTC")
    except ValidationError as invalid:
        problem = invalid.errors()[0]
        why = "is missing" if problem["type"] == "missing" else f"is wrong ({problem['msg']})"
        name = problem["loc"][0] if problem["loc"] else "it"
        raise _invalid(path, f'in {place}, "{name}" {why}') from None
    except InvalidArgument:
        raise _invalid(path, f'in {place}, "now" is not a date such as 2024-03-31') from None
    # A misspelt "sql" would turn the case into one that passes by being declined.
    if "sql" not in fields and (unknown := sorted({*(case.model_extra or ())} - {"tags", "note"})):
        raise _invalid(path, f'{place} has no "sql", but has the unknown key "{unknown[0][:40]}"')
    beside = path.parent / (case.data or "")
    is_beside = case.data and "://" not in case.data and os.path.isfile(beside)  # noqa: PTH113
    is_folder = case.data and "/" in case.data and os.path.isdir(beside)  # noqa: PTH112
    return (
        case.model_copy(update={"data": str(beside.absolute())}) if is_beside or is_folder else case
    )


def _invalid(path: Path, why: str) -> InvalidArgument:
    return InvalidArgument("INVALID_CASES", f"Can't read {path}: {why}.")
