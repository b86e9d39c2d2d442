"""Ranks and sorts a plan by the outputs that a request's words point to."""

from collections.abc import Iterable
from dataclasses import replace

from tallytree_sqlgen.planning.builtin.hints import SAY_WHAT_TO_RANK_BY
from tallytree_sqlgen.planning.builtin.lowering import outputs
from tallytree_sqlgen.planning.builtin.lowering.scope import Scope
from tallytree_sqlgen.planning.builtin.mentions import Mention, Misfit
from tallytree_sqlgen.planning.builtin.query import Query, Ranking, Sorting
from tallytree_sqlgen.planning.builtin.routes import fans_out
from tallytree_sqlgen.planning.builtin.schema import holds_numbers
from tallytree_sqlgen.planning.fields import unused_name
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import all_of, conjuncts

Output = m.Dimension | m.Measure


class Shown:
    """A plan's outputs under unique names, each with the mention that asked for it."""

    def __init__(self, pairs: Iterable[tuple[Mention, Output]], is_rows: bool = False) -> None:
        self.pairs: list[tuple[Mention, Output]] = []
        self.is_rows = is_rows
        for noun, output in pairs:
            self.add(noun, output, output.hidden)

    def add(self, noun: Mention, output: Output, hidden: bool = False) -> str:
        grain = getattr(output, "grain", None)
        for _, other in self.pairs:
            if other.of == output.of and getattr(other, "grain", None) == grain:
                return other.name
        name = unused_name(output.name, (other.name for _, other in self.pairs))
        self.pairs.append((noun, output.model_copy(update={"name": name, "hidden": hidden})))
        return name

    def dimensions(self) -> tuple[m.Dimension, ...]:
        return tuple(output for _, output in self.pairs if isinstance(output, m.Dimension))

    def measures(self) -> tuple[m.Measure, ...]:
        return tuple(output for _, output in self.pairs if isinstance(output, m.Measure))

    def put_into(self, plan: m.Plan) -> m.Plan:
        """Adds the outputs that came after the plan was made."""
        known = len(plan.measures)
        update = {"details" if self.is_rows else "dimensions": self.dimensions()}
        return plan.model_copy(
            update=update | {"measures": (*plan.measures, *self.measures()[known:])}
        )

    def measure_name(self, noun: Mention | None, plan: m.Plan, scope: Scope) -> str:
        """A measure may have been renamed as a share or a change, but it keeps its place."""
        wanted = outputs.measure(noun, scope).of if noun else None
        place = next((n for n, x in enumerate(self.measures()) if x.of == wanted), 0)
        return plan.measures[min(place, len(plan.measures) - 1)].name


def rank(plan: m.Plan, ranking: Ranking, shown: Shown, scope: Scope) -> m.Plan:
    groups = [(noun, d) for noun, d in shown.pairs if isinstance(d, m.Dimension)]
    if not groups:
        raise Misfit('Say what to rank, as in "top 5 products by revenue".')
    if ranking.by and not ranking.by.is_measure:
        by = shown.add(
            ranking.by,
            _key(ranking.by, scope),
            hidden=not ranking.shows_measure
            or any(n.kind != "table" and not n.marker for n, _ in groups[1:]),
        )
        plan = shown.put_into(plan)
    elif plan.measures:
        _require_same_level([noun for noun, _ in groups], ranking.subject, scope)
        by = shown.measure_name(ranking.by, plan, scope)
    else:
        raise Misfit(SAY_WHAT_TO_RANK_BY)
    per = [d for noun, d in groups if ranking.subject and _is_ranked_within(noun, ranking.subject)]
    per = per if len(per) < len(groups) else []
    if per and ranking.subject and _is_split_after_ranking(groups, ranking):
        raise Misfit("Splitting a top list needs a language model. Ask for the list first.")
    count = ranking.count or (1 if per else None)
    if count is None:
        return plan.model_copy(update={"order": (m.Order(by=by, descending=ranking.descending),)})
    top = m.Top(count=count, by=by, descending=ranking.descending, per=tuple(d.name for d in per))
    # "No composer" is not one of the top composers.
    fields = [(d.keys or (d.of,))[0] for _, d in groups[:1] if d not in per and not shown.is_rows]
    named = [m.Not(of=m.IsNull(of=f)) for f in fields if _may_be_null(f, scope)]
    where = all_of(list(dict.fromkeys([*conjuncts(plan.where), *named])))
    return plan.model_copy(update={"top": top, "order": (), "where": where})


def _require_same_level(nouns: list[Mention], subject: Mention | None, scope: Scope) -> None:
    """ "The orders of the commonest city" ranks cities, and not pairs of an order and a city."""
    if subject is None or subject.kind != "table":
        return
    for noun in (noun for noun in nouns if noun.table and not noun.marker):
        routes = scope.at(subject.table).routes(noun)
        if routes and all(fans_out(scope.catalog, route.path) for route in routes):
            raise Misfit(
                "Listing the rows of a top group needs a language model. Ask in two steps."
            )


def _is_split_after_ranking(groups: list[tuple[Mention, m.Dimension]], ranking: Ranking) -> bool:
    """ "Revenue by month for the top 3 products" is of the same three in every month."""
    subject = ranking.subject
    is_split = any(n.marker == "by" and subject and n.start < subject.start for n, _ in groups)
    return is_split and ranking.by is None


def _is_ranked_within(noun: Mention, subject: Mention) -> bool:
    is_subject = noun.start == subject.start or (
        noun.same_as(subject) and noun.grain == subject.grain
    )
    return bool(noun.marker) and not is_subject


def _may_be_null(field: m.Expression, scope: Scope) -> bool:
    if not isinstance(field, m.Field):
        return False
    catalog = scope.catalog
    links = [catalog.relationship(hop.relationship) for hop in field.path]
    columns = [catalog.table(link.table).column(name) for link in links for name in link.columns]
    return any(c.has_nulls for c in (*columns, scope.column(field))) or any(
        x.inferred for x in links
    )


def _key(noun: Mention, scope: Scope) -> m.Dimension:
    key = outputs.column(noun, scope)
    if isinstance(key.of, m.Field) and holds_numbers(scope.column(key.of)):
        return key.model_copy(update={"of": scope.field(noun, as_number=True)})
    return key.model_copy(update={"keys": ()})


def sort(plan: m.Plan, query: Query, shown: Shown, scope: Scope) -> m.Plan:
    orders = []
    for sorting in query.sortings:
        name = _sorted_by(plan, sorting, shown, scope)
        plan = shown.put_into(plan)
        is_measure = any(measure.name == name for measure in plan.measures)
        descending = is_measure if sorting.descending is None else sorting.descending
        orders.append(m.Order(by=name, descending=descending))
    if not orders and not plan.order and not plan.top and plan.dimensions:
        # Years, ratings and sizes read best in their own order.
        first = plan.dimensions[0]
        if isinstance(first.of, m.Field) and not first.grain and not plan.steps:
            column = scope.column(first.of)
            orders += [m.Order(by=first.name)] * (column.is_numeric and column.role != "id")
    return plan.model_copy(update={"order": tuple(orders)}) if orders else plan


def _sorted_by(plan: m.Plan, sorting: Sorting, shown: Shown, scope: Scope) -> str:
    by = sorting.by
    columns = [d for d in shown.dimensions() if not d.hidden]
    numbers = [d for d in columns if isinstance(d.of, m.Field) and scope.column(d.of).is_numeric]
    labels = [d for d in columns if d not in numbers] or columns
    figures: list[Output] = [*plan.measures] or [*numbers[::-1]] or [*columns[::-1]]
    if not columns:
        raise Misfit("A single figure can't be sorted. Say what to split it by.")
    if by is None:
        return labels[0].name if sorting.by_label else figures[0].name
    if by.kind == "axis":
        across = labels[0] if len(columns) < 3 else columns[0]
        return across.name if by.meaning == "x" else figures[0].name
    if by.kind == "grain":
        return next((d.name for d in columns if d.grain or d.name == by.meaning), labels[0].name)
    if name := _shown_as(by, plan, shown, scope):
        return name
    if not by.is_noun or (by.function == "count" and (plan.measures or by.kind != "table")):
        if plan.measures or numbers:
            return figures[0].name
        by = replace(by, kind="rows", function="count")
    if by.is_measure:
        if shown.is_rows:
            raise Misfit("I can't sort single rows by an aggregate.")
        return shown.add(by, outputs.measure(by, scope), hidden=True)
    if by.text.lower() in ("name", "names") and not shown.is_rows:
        return labels[0].name
    if plan.measures and by.kind == "amount":
        return shown.add(by, outputs.measure(replace(by, function="sum"), scope), hidden=True)
    if not shown.is_rows:
        raise Misfit("I can only sort groups by something that the result shows.")
    return shown.add(by, _key(by, scope), hidden=True)


def _shown_as(by: Mention, plan: m.Plan, shown: Shown, scope: Scope) -> str | None:
    """The output that a sort key names, if it names one."""
    pairs = sorted(shown.pairs, key=lambda pair: isinstance(pair[1], m.Measure) != by.is_measure)
    for noun, output in pairs:
        if not (by.table and noun.same_as(by) and by.function in (None, noun.function, "count")):
            continue
        if isinstance(output, m.Measure):
            return shown.measure_name(noun, plan, scope)
        if by.kind == "amount" and not by.is_measure:
            return shown.add(by, _key(by, scope), hidden=True)  # Text may have to sort as numbers.
        if not by.is_measure:
            return output.name
    return None
