"""Which filter a click on one of a component's groups sets."""

from collections.abc import Sequence

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.pages.filters.choosing import PageFilter
from tallytree_sqlgen.pages.filters.targets import Target, is_same_value, target_shown
from tallytree_sqlgen.planning.outcomes import Component
from tallytree_sqlgen.plans import model as m

# Their groups are no range of days.
_UNCLICKABLE = ("hour", "weekday", "month_of_year", "hour_of_day")


def filters_by_dimension(
    component: Component, filters: Sequence[PageFilter], catalog: Catalog
) -> dict[str, str]:
    if isinstance(plan := component.query, str):
        return {}
    steps = {step.name: step.plan for step in plan.steps}
    found = {}
    for dimension in (*plan.dimensions, *plan.details):
        target = _origin(plan, dimension, steps, catalog)
        for offered in filters:
            own = offered.targets.get(component.component_id)
            if target and own and is_same_value(target, own, catalog):
                found[dimension.name] = offered.filter_id
    return found


def _origin(
    plan: m.Plan, dimension: m.Dimension, steps: dict[str, m.Plan], catalog: Catalog
) -> Target | None:
    """The stored column whose values the dimension shows, through any steps."""
    if dimension.grain in _UNCLICKABLE or dimension.bin_width:
        return None
    if plan.source not in steps:
        return target_shown(plan.source, dimension.of, catalog)
    step = steps[plan.source]
    for inner in (*step.dimensions, *step.details):
        if dimension.of == m.Field(column=inner.name):
            return _origin(step, inner, steps | {s.name: s.plan for s in step.steps}, catalog)
    return None
