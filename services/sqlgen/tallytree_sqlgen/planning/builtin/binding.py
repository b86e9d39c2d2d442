"""Ties an intent to tables in each way that can be right, and prices the plans that result."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tallytree_sqlgen.planning.builtin.intent import (
    Filter,
    Group,
    Intent,
    PeriodFilter,
    ValueFilter,
)
from tallytree_sqlgen.planning.builtin.mentions import TWO_STEPS, Cost, Mention, Misfit, Target
from tallytree_sqlgen.planning.builtin.pieces import Option, Scope, within
from tallytree_sqlgen.planning.builtin.shaping import shape, with_unique_names
from tallytree_sqlgen.planning.times import time_fields
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import all_of, between, is_to_one, walk

_BEAM = 16
_MAX_SOURCES = 12


@dataclass(frozen=True)
class Candidate:
    plan: m.Plan
    cost: float
    # Where each of its mentions was found.
    places: tuple[str, ...] = ()
    # It holds something that the user did not say.
    is_guess: bool = False


@dataclass(frozen=True)
class Binding:
    """One option for each measure, group and filter of an intent."""

    measures: Sequence[Option[m.Measure]]
    groups: Sequence[Option[m.Dimension]]
    filters: Sequence[Option[m.Predicate]]

    @property
    def options(self) -> list[Option[Any]]:
        return [*self.measures, *self.groups, *self.filters]

    def candidate(self, plan: m.Plan, intent: Intent) -> Candidate:
        cost = intent.cost + sum(option.cost for option in self.options)
        return Candidate(plan, cost, tuple(option.place for option in self.options))


def bind(intent: Intent, scope: Scope, misfits: list[Misfit]) -> Iterator[Candidate]:
    """Plans for a request that stands by itself. Ways that fail are added to `misfits`."""
    measures = [*intent.measures, *(test.noun for test in intent.having)]
    if not measures and intent.ranking and intent.ranking.subject:
        for implied in _implied_measures(intent.ranking.subject, scope):
            guesses = bind(replace(intent, measures=[implied]), scope, [])
            yield from (replace(guess, is_guess=True) for guess in guesses)
        misfits.append(Misfit('Say what to rank by, as in "top 5 products by revenue".'))
        return
    rows = [noun for noun in intent.details if noun.kind == "table"]
    anchor = next(iter(measures or rows or intent.details), None)
    if anchor is None:
        raise Misfit('Say what to count or add up, as in "orders by month".')
    for target in sorted(anchor.targets, key=lambda t: t.cost)[:_MAX_SOURCES]:
        here = replace(scope, source=target.table)
        pinned = anchor.narrowed([target])
        try:
            if target.via:
                raise Misfit  # "Managers" are not all employees.
            if measures:
                yield from _aggregated(intent, [pinned, *measures[1:]], here, misfits)
            else:
                yield from _listed(
                    intent, [pinned if n is anchor else n for n in intent.details], here
                )
        except Misfit as misfit:
            misfits.append(misfit)


def bindings(
    intent: Intent, scope: Scope, measures: Sequence[Mention], groups: Sequence[Group]
) -> Iterator[Binding]:
    """The cheapest combinations of options that pass through every table that was named."""
    hint = _named_time(intent, scope)
    slots: list[list[Option[Any]]] = [list(scope.measures(noun)) for noun in measures]
    slots += [list(scope.dimensions(group, hint)) for group in groups]
    slots += [list(scope.predicates(test, hint)) for test in intent.filters]
    chosen: list[tuple[Option[Any], ...]] = [()]
    for slot in slots:
        longer = ((*earlier, option) for earlier in chosen for option in slot)
        chosen = sorted(longer, key=lambda options: sum(o.cost for o in options))[:_BEAM]
    for options in chosen:
        touched = {scope.source, *(table for option in options for table in option.route.tables)}
        # No row is both "retail" and "online": those belong to two questions.
        equated = [option.piece.of for option in options if isinstance(option.piece, m.In)]
        if len(set(equated)) < len(equated):
            continue
        if all(any(t.table in touched for t in noun.targets) for noun in intent.context):
            first, last = len(measures), len(measures) + len(groups)
            yield Binding(options[:first], options[first:last], options[last:])


def _named_time(intent: Intent, scope: Scope) -> Mention | None:
    """In "orders shipped in 2024 by month", the months are those of shipping too."""
    named = [test.time for test in intent.filters if isinstance(test, PeriodFilter)]
    named += [group.noun for group in intent.groups if group.grain]
    own = [noun for noun in named if noun and any(t.table == scope.source for t in noun.targets)]
    return own[0] if own else None


def _aggregated(
    intent: Intent, measures: list[Mention], scope: Scope, misfits: list[Misfit]
) -> Iterator[Candidate]:
    if intent.having:
        _require_plain_having(intent)
    for binding in bindings(intent, scope, measures, intent.groups):
        try:
            for option in binding.measures:
                check_measure(option.piece, binding, intent, scope)
        except Misfit as misfit:
            misfits.append(misfit)
            continue
        pieces = [option.piece for option in binding.measures]
        distinct = {piece.of: piece for piece in reversed(pieces)}
        outputs = list(dict.fromkeys(distinct[piece.of] for piece in pieces))
        plan = with_unique_names(
            m.Plan(
                source=scope.source,
                dimensions=tuple(dict.fromkeys(option.piece for option in binding.groups)),
                measures=tuple(outputs),
                where=all_of([option.piece for option in binding.filters]),
            )
        )
        names = {measure.of: measure.name for measure in plan.measures}
        compared = zip(pieces[len(intent.measures) :], intent.having, strict=True)
        having = [within(m.Output(name=names[piece.of]), test.bounds) for piece, test in compared]
        ranked_by = intent.ranking.by if intent.ranking else None
        by = pieces[intent.measures.index(ranked_by) if ranked_by else 0]
        plan = plan.model_copy(update={"having": all_of(having)})
        yield binding.candidate(shape(plan, intent, scope, names[by.of]), intent)


def _require_plain_having(intent: Intent) -> None:
    """ "Customers with over 5 orders, by country" is about customers first, and countries after."""
    last_group = max((group.position for group in intent.groups), default=None)
    early = last_group is None or any(test.noun.start < last_group for test in intent.having)
    if last_group is None or intent.context or (early and (intent.measures or intent.groups[1:])):
        raise Misfit(TWO_STEPS)


def check_measure(measure: m.Measure, binding: Binding, intent: Intent, scope: Scope) -> None:
    """Refuse what would compile to a true number that is not the one asked for."""
    for aggregate in (node for node in walk(measure) if isinstance(node, m.Aggregate)):
        root = aggregate.root
        for test, option in zip(intent.filters, binding.filters, strict=True):
            is_partial = not is_to_one(between(root, option.route.path))
            if is_partial and aggregate.function in ("sum", "avg") and not _asks_for_wholes(test):
                table = scope.catalog.destination(scope.source, root).name
                raise Misfit(
                    f"Can't limit {measure.label.lower()} to {option.place}: one row of {table} "
                    f'can cover several. To take whole rows, say "{table} that include …".'
                )
        if root:
            _require_shared_meaning(root, binding, intent, scope)
    subject = intent.ranking.subject if intent.ranking else None
    if subject and subject in intent.groups:
        path = binding.groups[intent.groups.index(subject)].route.path
        if path and all(hop.reverse for hop in path):
            raise Misfit('Say what to rank by, as in "top 5 products by revenue".')


def _asks_for_wholes(test: Filter) -> bool:
    return isinstance(test, ValueFilter) and test.preposition == "having"


def _require_shared_meaning(root: m.Path, binding: Binding, intent: Intent, scope: Scope) -> None:
    """A group or filter must mean the same for each measure as it would if that stood alone."""
    there = replace(scope, source=scope.catalog.destination(scope.source, root).name)
    hint = _named_time(intent, scope)
    alone: list[list[Option[Any]]] = [list(there.dimensions(g, hint)) for g in intent.groups]
    alone += [list(there.predicates(test, hint)) for test in intent.filters]
    for options, chosen in zip(alone, binding.options[len(binding.measures) :], strict=True):
        way = between(root, chosen.route.path)
        least = min((option.cost for option in options), default=0)
        if not any(o.route.path == way and o.cost < least + Cost.LEAD for o in options):
            raise Misfit(
                f"{chosen.place.capitalize()} does not describe {there.source} in the same way. "
                "Ask for each measure separately."
            )


def _listed(intent: Intent, nouns: list[Mention], scope: Scope) -> Iterator[Candidate]:
    """Rows of a table, or the different values of some columns."""
    catalog, table = scope.catalog, scope.catalog.table(scope.source)
    tables = [noun for noun in nouns if noun.kind == "table"]
    columns = [noun for noun in nouns if noun.kind != "table"]
    if tables and not (columns or table.label_columns or intent.wants_list or intent.sorting):
        # Rows without names are counted: "orders in March".
        counted = replace(intent, measures=tables[:1], details=[], context=tables[1:])
        yield from _aggregated(counted, tables[:1], scope, [])
        return
    # "Names of products" shows names; "products and prices" shows the products too.
    shown = [*tables[:1], *columns] if tables and tables[0] is nouns[0] else columns
    sort = intent.sorting.by if intent.sorting else None
    if sort and sort.is_noun and not any(set(sort.targets) & set(n.targets) for n in shown):
        shown = [*shown, sort]
    groups = [Group(noun.start, noun) for noun in shown]
    for binding in bindings(replace(intent, context=tables), scope, (), groups):
        if not all(is_to_one(option.route.path) for option in binding.groups):
            continue
        pieces = tuple(dict.fromkeys(option.piece for option in binding.groups))
        if not columns and not table.label_columns:
            pieces = tuple(
                m.Dimension(name=c.name, of=m.Field(column=c.name)) for c in table.columns
            )
        only_categories = all(noun.kind == "attribute" for noun in shown)
        is_rows = not only_categories or (tables and not intent.wants_distinct)
        rows = tuple(piece.model_copy(update={"keys": ()}) for piece in pieces)
        plan = m.Plan(
            source=catalog.table(scope.source).name,
            details=rows if is_rows else (),
            dimensions=() if is_rows else pieces,
            where=all_of([option.piece for option in binding.filters]),
        )
        yield binding.candidate(shape(with_unique_names(plan), intent, scope, None), intent)


def _implied_measures(subject: Group, scope: Scope) -> Iterator[Mention]:
    """What "top 5 products" might rank by: a metric, or how many rows refer to each."""
    catalog, words_of = scope.catalog, scope.language.words_of

    def mention(kind: str, target: Target) -> Mention:
        return Mention(0, 0, " ".join(target.words), kind, targets=(target,))

    for metric in catalog.metrics:
        yield mention("metric", Target(metric.table, words_of(metric.name), metric=metric))
    counted: dict[str, None] = {}
    for target in subject.noun.targets if subject.noun else ():
        children = (link.table for link in catalog.relationships if link.target == target.table)
        counted |= dict.fromkeys([target.table] if target.column else children)
    if subject.noun is None:
        counted = {t.name: None for t in catalog.tables if time_fields(catalog, t.name)}
    for name in list(counted)[:_MAX_SOURCES]:
        yield mention("table", Target(name, words_of(name)))
