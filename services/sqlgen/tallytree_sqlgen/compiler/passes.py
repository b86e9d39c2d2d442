"""Rewrites a checked plan so that it leaves nothing unsaid."""

from tallytree_sqlgen.compiler.context import Context
from tallytree_sqlgen.compiler.expressions import kind_of
from tallytree_sqlgen.plans.model import Order, Output, Plan
from tallytree_sqlgen.plans.paths import substitute


def inline_outputs(plan: Plan, context: Context) -> Plan:
    """Having gets the measures themselves: SQL would read a measure's name as a column's."""
    measures = {measure.name: measure.of for measure in plan.measures}
    return substitute(plan, lambda node: measures[node.name] if isinstance(node, Output) else None)


def order_by_default(plan: Plan, context: Context) -> Plan:
    """A ranking reads in its own order, times and ranges upwards, and the rest largest first."""
    if plan.order:
        return plan
    scales = [d for d in plan.dimensions if d.bin_width or kind_of(context, d.of) == "time"]
    if top := plan.top:
        order = [*(Order(by=n) for n in top.per), Order(by=top.by, descending=top.descending)]
    elif scales:
        order = [Order(by=dimension.name) for dimension in scales]
    else:
        order = [Order(by=measure.name, descending=True) for measure in plan.measures[:1]]
    return plan.model_copy(update={"order": tuple(order)})


def top_as_limit(plan: Plan, context: Context) -> Plan:
    """A single ranking that is shown in its own order needs no window function."""
    top = plan.top
    if not top or top.per or plan.order != (Order(by=top.by, descending=top.descending),):
        return plan
    return plan.model_copy(update={"top": None, "limit": min(top.count, plan.limit or top.count)})


PASSES = (inline_outputs, order_by_default, top_as_limit)
