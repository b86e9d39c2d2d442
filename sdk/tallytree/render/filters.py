"""How the value of one of a page's filters reads."""

from collections.abc import Mapping
from typing import Any

from tallytree.render.words import Words

_MOST_VALUES = 12


def filter_text(entry: Mapping[str, Any], words: Words) -> str:
    """Empty for a filter without a value."""
    value = entry.get("value")
    if not value:
        return ""
    match entry.get("type"):
        case "date_range":
            return _range(value.get("start_date") or None, value.get("end_date") or None)
        case "number_range":
            return _range(value.get("min"), value.get("max"))
        case "select":
            texts = [_choice(choice, words) for choice in value[:_MOST_VALUES]]
            if len(value) > _MOST_VALUES:
                texts.append(words.others.format(count=len(value) - _MOST_VALUES))
            return ", ".join(texts)
    return ""


def _choice(choice: object, words: Words) -> str:
    if choice is None:
        return words.none
    if isinstance(choice, bool):
        return str(choice).lower()
    return str(choice) if str(choice).strip() else words.blank


def _range(low: object, high: object) -> str:
    if low is None:
        return "" if high is None else f"≤ {high}"
    if high is None:
        return f"≥ {low}"
    return str(low) if low == high else f"{low} \N{EN DASH} {high}"
