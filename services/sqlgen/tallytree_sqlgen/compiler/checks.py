"""Refuses a plan that has no meaning, in words that say how to mend it."""

import re
from collections import Counter
from collections.abc import Iterator

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.compiler.context import Context, invalid
from tallytree_sqlgen.compiler.expressions import describe, kind_of
from tallytree_sqlgen.compiler.joins import tables_with_many
from tallytree_sqlgen.plans.model import (
    Aggregate,
    Exists,
    Field,
    Node,
    Output,
    Path,
    Plan,
    Scalar,
    Share,
    Shift,
)
from tallytree_sqlgen.plans.paths import nodes_in, walk

_MOST_NODES = 5000
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def check_size_and_text(plan: Plan, context: Context) -> None:
    for count, node in enumerate(walk(plan)):
        if count > _MOST_NODES:
            raise invalid(f"The plan has more than {_MOST_NODES} parts. Ask for less at once.")
        for text in vars(node).values():
            if isinstance(text, str) and _UNSTORABLE.search(text):
                raise invalid("The plan holds a null character or broken Unicode. Remove it.")


def check_shape(plan: Plan, context: Context) -> None:
    if plan.details and (plan.dimensions or plan.measures or plan.having):
        raise invalid(
            "A plan lists rows or groups them, not both. "
            "Remove its details, or its dimensions, measures and having."
        )
    if all(c.hidden for c in (*plan.details, *plan.dimensions)) and all(
        m.hidden for m in plan.measures
    ):
        raise invalid("The plan asks for nothing. Add a measure, a dimension or a detail column.")


def check_names(plan: Plan, context: Context) -> None:
    columns = [column.name for column in (*plan.dimensions, *plan.details)]
    measures = [measure.name for measure in plan.measures]
    for name, count in Counter(columns + measures).items():
        if count > 1:
            raise invalid(f'Two columns are named "{name}". Rename one.')
    uses = [("order", order.by, columns + measures) for order in plan.order]
    if plan.top:
        uses.append(("top", plan.top.by, columns + measures))
        uses += [("top.per", name, columns) for name in plan.top.per]
    if plan.having:
        uses += [("having", n.name, measures) for n in walk(plan.having) if isinstance(n, Output)]
    for share in (node for node in walk(plan) if isinstance(node, Share)):
        uses += [("share.within", name, columns) for name in share.within]
    for place, name, known in uses:
        if name not in known:
            choices = ", ".join(f'"{choice}"' for choice in known) or "nothing in this plan"
            raise invalid(f'The plan\'s {place} names "{name}", but it can name only {choices}.')


def check_references(plan: Plan, context: Context) -> None:
    context.table(())
    for node in walk(plan):
        if isinstance(node, Field):
            context.column(node)
        elif isinstance(node, Exists):
            context.table(node.path)
        elif isinstance(node, Aggregate):
            context.table(node.root)


def check_levels(plan: Plan, context: Context) -> None:
    """Fields belong to rows and aggregates to groups, and neither may stand in for the other."""
    for column in (*plan.dimensions, *plan.details):
        _check_about_rows(column, f'The column "{column.name}"')
        if not any(isinstance(node, Field) for node in walk(column.of)):
            raise invalid(f'The column "{column.name}" reads nothing from the data. Use a field.')
    _check_about_rows(plan.where, "The plan's where")
    for measure in plan.measures:
        leaves = list(_leaves(measure.of))
        if not leaves or not all(isinstance(leaf, Aggregate | Scalar) for leaf in leaves):
            raise invalid(
                f'The measure "{measure.name}" must be an aggregate, or arithmetic over '
                "aggregates. Put each of its fields inside one, such as sum."
            )
    for leaf in _leaves(plan.having) if plan.having else ():
        if isinstance(leaf, Field):
            raise invalid(f"Having tests measures. Move the filter on {describe(leaf)} to where.")


def check_aggregates(plan: Plan, context: Context) -> None:
    for aggregate in (node for node in walk(plan) if isinstance(node, Aggregate)):
        function, of = aggregate.function, aggregate.of
        _check_about_rows(of, "An aggregate")
        _check_about_rows(aggregate.where, "An aggregate's where")
        if of is None:
            if function != "count":
                raise invalid(f'"{function}" needs something to aggregate. Give it a field.')
            continue
        if function in ("sum", "avg") and kind_of(context, of) != "number":
            raise invalid(f"Can't take {describe(aggregate)}: it is not a number.")
        _check_to_one(context, aggregate.root, of, f"take {describe(aggregate)} over")


def check_shares_and_shifts(plan: Plan, context: Context) -> None:
    for node in (node for node in walk(plan) if isinstance(node, Share | Shift)):
        if not any(isinstance(leaf, Aggregate | Output) for leaf in _leaves(node)):
            raise invalid(f"A {node.kind} needs something to measure. Give it an aggregate.")
        if isinstance(node, Share) and kind_of(context, node.of) != "number":
            raise invalid(f"Can't take a share of {describe(node.of)}: it is not a number.")


def check_details(plan: Plan, context: Context) -> None:
    for detail in plan.details:
        _check_to_one(context, (), detail.of, f'list "{detail.name}" for')


def _leaves(node: Node) -> Iterator[Node]:
    """The fields, aggregates, outputs and scalars in `node`, without looking inside them."""
    if isinstance(node, Field | Aggregate | Output | Scalar):
        yield node
        return
    for part in nodes_in(node):
        yield from _leaves(part)


def _check_about_rows(node: Node | None, subject: str) -> None:
    if node and any(isinstance(inner, Aggregate | Output | Share | Shift) for inner in walk(node)):
        raise invalid(
            f"{subject} is about single rows, so it can't hold an aggregate or a measure. "
            "Make that a measure of its own, and filter it with having."
        )


def _check_to_one(context: Context, root: Path, expression: Node, action: str) -> None:
    for field in (node for node in walk(expression) if isinstance(node, Field)):
        if many := tables_with_many(context, root, field.path):
            raise InvalidArgument(
                "DOUBLE_COUNTING",
                f'Can\'t {action} the rows of "{context.table(root).name}": each can have several '
                f'rows of "{many[0].name}", and would be repeated. '
                f'Start from "{many[-1].name}" instead.',
            )


CHECKS = (
    check_size_and_text,
    check_shape,
    check_names,
    check_references,
    check_levels,
    check_aggregates,
    check_shares_and_shifts,
    check_details,
)
