"""A page that has run, as static/page/ shows it. static/page/types.js describes the shape."""

import json
from collections.abc import Mapping
from typing import Any

from tallytree.render.cards import page_view
from tallytree.render.words import words_for
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree.values import to_value
from tallytree_gateway.console.page_picks import row_picks
from tallytree_gateway.console.page_running import LivePage
from tallytree_gateway.console.page_state import PageState, WireValue, to_wire


def live_view(live: LivePage, state: PageState) -> dict[str, Any]:
    run, filters = live.run, json.loads(live.saved.page_json)["filters"]
    # A clicked chart shows its choice in its marks, and needs no note that it is not filtered.
    clicked = {(pick.component, key) for pick in state.picks for key in pick.values}
    unapplied = {
        component: [key for key in keys if (component, key) not in clicked]
        for component, keys in run.unapplied.items()
    }
    components = [{**component, "filterValues": {}} for component in run.page["components"]]
    page = {**run.page, "components": components}
    view = page_view(page, run.results, unapplied, words_for(state.language or page["language"]))

    types = {entry["id"]: entry["type"] for entry in filters}
    results = {result.component_id: result for result in run.results}
    for card, component in zip(view["cards"], components, strict=True):
        if failure := live.failures.get(card["id"]):
            card |= {"message": failure, "reading": "", "notes": []}
            continue
        head = run.heads[card["id"]]
        card["rewritten"] = head.sql_mode == pb.SQL_MODE_GENERATE_JSON
        if card["kind"] == "chart":
            card["picks"] = row_picks(component, results[card["id"]], types, head.date_range)
    saved = live.saved
    return view | {
        "controls": [_control(entry, live, state) for entry in filters],
        "omitted": saved.omitted_components,
        "owner": saved.owner,
        "owned": saved.owned,
        "sharing": {"everyone": saved.sharing.everyone, "users": list(saved.sharing.users)},
    }


def _control(entry: Mapping[str, Any], live: LivePage, state: PageState) -> dict[str, Any]:
    saved = _saved_value(entry)
    if "period" in entry:
        saved = _rolled_forward(entry["id"], live, state) or saved
    shown = {key: entry[key] for key in ("id", "type", "label")}
    return shown | {"hidden": entry.get("hidden", False), "saved": saved}


def _rolled_forward(filter_id: str, live: LivePage, state: PageState) -> WireValue | None:
    """Today's days for a period such as "last 7 days", from a component that ran with it."""
    chosen = state.chosen()
    for component, head in live.run.heads.items():
        given = {**chosen[""], **chosen.get(component, {})}.get(filter_id, pb.FilterValue())
        if head.HasField("date_range") and not given.WhichOneof("kind"):
            return to_wire(pb.FilterValue(date_range=head.date_range))
    return None


def _saved_value(entry: Mapping[str, Any]) -> WireValue | None:
    if not (value := entry.get("value")):
        return None
    match entry["type"]:
        case "date_range":
            return to_wire(pb.FilterValue(date_range=pb.DateRange(**value)))
        case "select":
            return to_wire(pb.FilterValue(select=pb.Selection(values=map(to_value, value))))
    ends = pb.NumberRange(min=to_value(value["min"]), max=to_value(value["max"]))
    return to_wire(pb.FilterValue(number_range=ends))
