"""Reads a plan's JSON, and says where a bad one goes wrong."""

import json

import pydantic

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.plans.model import Plan


def parse_plan(plan_json: str) -> Plan:
    try:
        return Plan.model_validate_json(plan_json)
    except pydantic.ValidationError as error:
        mistakes = error.errors(include_url=False)
    for mistake in mistakes:
        version = mistake["input"]
        if mistake["loc"] == ("version",) and isinstance(version, int) and version > 1:
            raise InvalidArgument(
                "INVALID_PLAN",
                f"The plan is of version {version}, from a newer Tallytree. Upgrade to run it.",
            )
    place = _place(mistakes[0]["loc"], plan_json)
    raise InvalidArgument(
        "INVALID_PLAN", f"The plan is not valid{place and f' at {place}'}: {mistakes[0]['msg']}."
    )


def _place(location: tuple[int | str, ...], plan_json: str) -> str:
    """Such as measures[0].of.function. Pydantic also lists the kinds and types that it tried."""
    place, value = "", json.loads(plan_json) if location else None
    for step in location:
        if isinstance(value, list) and isinstance(step, int):
            place, value = f"{place}[{step}]", value[step]
        elif isinstance(value, dict) and step != value.get("kind"):
            place, value = f"{place}.{step}", value.get(step)
    return place.removeprefix(".")
