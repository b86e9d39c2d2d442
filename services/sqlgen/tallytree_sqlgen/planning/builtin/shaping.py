"""The last touches to a bound plan: names, ranking and order."""

from typing import TypeVar

from tallytree_sqlgen.planning.builtin.intent import Intent, Sorting
from tallytree_sqlgen.planning.builtin.mentions import Mention, Misfit
from tallytree_sqlgen.planning.builtin.pieces import Scope
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import all_of, conjuncts, walk

Output = TypeVar("Output", m.Dimension, m.Measure)


def with_unique_names(plan: m.Plan) -> m.Plan:
    taken: set[str] = set()

    def rename(output: Output) -> Output:
        names = (f"{output.name}_{n}" if n > 1 else output.name for n in range(1, len(taken) + 2))
        name = next(name for name in names if name.casefold() not in taken)
        taken.add(name.casefold())
        return output.model_copy(update={"name": name})

    # Measures go first, because `having`, `top` and `order` of a refined plan refer to them.
    measures = tuple(map(rename, plan.measures))
    dimensions, details = tuple(map(rename, plan.dimensions)), tuple(map(rename, plan.details))
    return plan.model_copy(
        update={"measures": measures, "dimensions": dimensions, "details": details}
    )


def shape(plan: m.Plan, intent: Intent, scope: Scope, ranked_by: str | None) -> m.Plan:
    if intent.ranking:
        if not plan.dimensions or ranked_by is None:
            raise Misfit('Say what to rank, as in "top 5 products by revenue".')
        plan = _rank(plan, intent, scope, ranked_by)
    if intent.sorting:
        plan = plan.model_copy(update={"order": (_order(plan, intent.sorting, scope),)})
    elif not plan.order and not plan.top and plan.dimensions:
        # Years, ratings and sizes read best in their own order.
        first = plan.dimensions[0]
        if isinstance(first.of, m.Field) and not first.grain:
            column = scope.catalog.destination(plan.source, first.of.path).column(first.of.column)
            if column.is_numeric and column.role != "id":
                plan = plan.model_copy(update={"order": (m.Order(by=first.name),)})
    return plan


def _rank(plan: m.Plan, intent: Intent, scope: Scope, by: str) -> m.Plan:
    ranking = intent.ranking
    assert ranking
    if ranking.count is None:
        return plan.model_copy(update={"order": (m.Order(by=by, descending=ranking.descending),)})
    ranked = plan.dimensions
    if ranking.subject:
        ranked = ranked[min(intent.groups.index(ranking.subject), len(ranked) - 1) :][:1]
    per = tuple(dimension.name for dimension in plan.dimensions if dimension not in ranked)
    top = m.Top(count=ranking.count, by=by, descending=ranking.descending, per=per)
    # "No composer" is not one of the top composers.
    fields = [(d.keys or (d.of,))[0] for d in ranked]
    named = [m.Not(of=m.IsNull(of=f)) for f in fields if _may_be_null(f, plan, scope)]
    where = all_of(list(dict.fromkeys([*conjuncts(plan.where), *named])))
    return plan.model_copy(update={"top": top, "order": (), "where": where})


def _may_be_null(field: m.Expression, plan: m.Plan, scope: Scope) -> bool:
    if not isinstance(field, m.Field):
        return False
    catalog = scope.catalog
    links = [catalog.relationship(hop.relationship) for hop in field.path]
    columns = [catalog.table(link.table).column(name) for link in links for name in link.columns]
    columns.append(catalog.destination(plan.source, field.path).column(field.column))
    return any(column.has_nulls for column in columns) or any(link.inferred for link in links)


def _order(plan: m.Plan, sorting: Sorting, scope: Scope) -> m.Order:
    outputs: list[m.Measure | m.Dimension] = [*plan.measures, *plan.dimensions, *plan.details]
    if sorting.by:
        outputs = [output for output in outputs if _names(sorting.by, output, plan, scope)]
    elif sorting.by_label:
        outputs = [*plan.dimensions, *plan.details]
    if not outputs:
        raise Misfit("I can only sort by something that the result shows.")
    is_measure = isinstance(outputs[0], m.Measure)
    descending = is_measure if sorting.descending is None else sorting.descending
    return m.Order(by=outputs[0].name, descending=descending)


def _names(noun: Mention, output: m.Measure | m.Dimension, plan: m.Plan, scope: Scope) -> bool:
    if noun.kind == "grain":
        return output.name == str(noun.meaning)
    if noun.kind == "metric":
        return any(output.name == "_".join(target.words) for target in noun.targets)
    places: set[tuple[str, str | None]] = set()
    for node in walk(output.of):
        if isinstance(node, m.Field):
            table = scope.catalog.destination(plan.source, node.path)
            places.add((table.name, node.column))
            if isinstance(output, m.Dimension) and node.column in table.label_columns:
                places.add((table.name, None))
        elif isinstance(node, m.Aggregate) and node.of is None:
            places.add((scope.catalog.destination(plan.source, node.root).name, None))
    if noun.function and isinstance(output.of, m.Aggregate) and output.of.function != noun.function:
        return False
    return any((target.table, target.column) in places for target in noun.targets)
