"""Reads `--filter [COMPONENT:]ID=VALUE`."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from tallytree.errors import InvalidArgument
from tallytree.page_runs import Chosen
from tallytree.periods import named_days
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree.values import to_value


def read_filters(options: Sequence[str], page: Mapping[str, Any]) -> Chosen:
    types = {entry["id"]: entry["type"] for entry in page["filters"]}
    texts: dict[tuple[str, str], list[str]] = defaultdict(list)
    for option in options:
        name, _, text = option.partition("=")
        component, _, filter_id = name.rpartition(":")
        if not text:
            raise _invalid(f"--filter {option[:60]!r} has no value. Write ID=VALUE.")
        if filter_id not in types:
            raise InvalidArgument(
                "FILTER_NOT_FOUND",
                f"The page has no filter {filter_id[:40]!r}. It has: {', '.join(types) or 'none'}.",
            )
        if component:
            require_component(component, page)
        texts[component, filter_id].append(text)
    chosen: dict[str, dict[str, pb.FilterValue]] = defaultdict(dict)
    for (component, filter_id), given in texts.items():
        chosen[component][filter_id] = _value(filter_id, types[filter_id], given)
    return dict(chosen)


def require_component(component_id: str, page: Mapping[str, Any]) -> None:
    ids = [component["id"] for component in page["components"]]
    if component_id not in ids:
        raise InvalidArgument(
            "BAD_USAGE",
            f"The page has no component {component_id[:40]!r}. It has: {', '.join(ids)}.",
        )


def _value(filter_id: str, filter_type: str, texts: Sequence[str]) -> pb.FilterValue:
    if filter_type == "select":
        cells = [cell for text in texts for cell in _choices(text)]
        return pb.FilterValue(select=pb.Selection(values=map(to_value, cells)))
    if len(texts) > 1:
        raise _invalid(f"{filter_id} is a range, so give it once: {filter_id}=FROM..TO.")
    low, dots, high = (part.strip() for part in texts[0].partition(".."))
    high = high if dots else low
    if not (low or high):
        raise _invalid(f"The range for {filter_id} has no ends. Write {filter_id}=FROM..TO.")
    if filter_type == "number_range":
        ends = pb.NumberRange(min=to_value(low or None), max=to_value(high or None))
        return pb.FilterValue(number_range=ends)
    return pb.FilterValue(
        date_range=pb.DateRange(start_date=_days(low)[0], end_date=_days(high)[1])
    )


def _choices(text: str) -> list[object]:
    """A JSON list can say null and the empty text. Anything else is one value, as it stands."""
    try:
        listed = json.loads(text, parse_float=Decimal) if text.startswith("[") else None
    except (ValueError, RecursionError):
        listed = None
    if listed is None:
        return [text]
    if not listed or any(isinstance(cell, list | dict | float) for cell in listed):
        raise _invalid('A list holds one or more plain values, such as ["Oslo", null].')
    if any(isinstance(cell, str) and re.search("[\ud800-\udfff]", cell) for cell in listed):
        raise _invalid("A value in the list is not valid text.")
    return list(listed)


def _days(text: str) -> tuple[str, str]:
    """The first and last day of a year, a quarter or a month. The server judges anything else."""
    days = named_days(text)
    return (days[0].isoformat(), days[1].isoformat()) if days else (text, text)


def _invalid(message: str) -> InvalidArgument:
    return InvalidArgument("INVALID_FILTER_VALUE", message)
