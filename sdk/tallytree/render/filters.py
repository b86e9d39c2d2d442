"""How a page's filters and their values read."""

from collections.abc import Mapping, Sequence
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


def filter_notes(
    component: Mapping[str, Any],
    filters: Sequence[Mapping[str, Any]],
    unapplied: Sequence[str],
    words: Words,
) -> list[str]:
    """Where a component's rows are not those that the page's own values would suggest."""
    labels = {entry["id"]: entry.get("label") or entry["id"] for entry in filters}
    own = component.get("filterValues") or {}
    texts = {
        entry["id"]: filter_text({**entry, "value": own[entry["id"]]}, words)
        for entry in filters
        if entry["id"] in own
    }
    notes = [f"{labels[key]}: {text or words.any_value}" for key, text in texts.items()]
    # A saved value is shown above the whole page as well.
    beyond = [
        entry["id"]
        for entry in filters
        if entry.get("value") and component["id"] not in entry.get("components", [component["id"]])
    ]
    if missed := dict.fromkeys([*unapplied, *beyond]):
        names = ", ".join(labels.get(filter_id, filter_id) for filter_id in missed)
        notes.append(words.unfiltered.format(filters=names))
    return notes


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
