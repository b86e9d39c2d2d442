"""Follow-ups that set a page's numbers beside earlier ones: "compare with last year"."""

from dataclasses import replace
from typing import cast

from tallytree_sqlgen.planning.asking import Asker
from tallytree_sqlgen.planning.drafts import Declined, Draft
from tallytree_sqlgen.planning.editing.page import Page
from tallytree_sqlgen.planning.filters import can_compare, with_comparison
from tallytree_sqlgen.planning.page_words import pattern
from tallytree_sqlgen.plans.model import Unit

_COMPARISON = r"<compare> (?:the )?<earlier> (?:period|(?P<unit>day|week|month|quarter|year))"


def comparison(text: str, page: Page, asker: Asker) -> list[Draft]:
    found = pattern(_COMPARISON).fullmatch(text)
    if found is None:
        return []
    unit = cast(Unit | None, found["unit"] and found["unit"].lower())
    parts = list(page.parts)
    for n in page.planned:
        part = parts[n]
        # A pie or a heatmap has room for one number only.
        has_room = part.chart not in ("pie", "heatmap", "histogram") or len(parts) == 1
        if has_room and part.plan.measures and can_compare(part.plan):
            parts[n] = replace(part, query=with_comparison(part.plan, unit))
    if not any(can_compare(parts[n].plan) and parts[n].plan.measures for n in page.planned):
        raise Declined("CANNOT_COMBINE", asker.say("refusals.no_period"))
    return [page.edited(parts)]
