"""Turns conditions into a plan's predicates."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import cast

from tallytree_sqlgen.planning.builtin import query as q
from tallytree_sqlgen.planning.builtin.lowering import outputs
from tallytree_sqlgen.planning.builtin.lowering.scope import Scope
from tallytree_sqlgen.planning.builtin.lowering.times import during
from tallytree_sqlgen.planning.builtin.mentions import Mention, Misfit
from tallytree_sqlgen.planning.builtin.routes import fans_out
from tallytree_sqlgen.planning.builtin.schema import key_of
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import all_of, any_of, walk

# A condition, with the predicate that it became.
Test = tuple[q.Condition, m.Predicate]
Tests = Sequence[Test]


class Predicates:
    def __init__(self, scope: Scope, query: q.Query) -> None:
        self._scope = scope
        self._query = query

    def of(self, test: q.Condition) -> m.Predicate:
        scope = self._scope
        match test:
            case q.Values():
                return self._values(test)
            case q.Within():
                tests = during(test, scope)
                return self._apart(tests) if test.joint == "both" else any_of(tests)
            case q.Contains():
                field = scope.field(test.noun)
                return any_of(
                    [m.Like(of=field, text=t, position=test.position) for t in test.texts]
                )
            case q.Blank():
                return m.IsNull(of=scope.field(test.noun))
            case q.Bounds() if test.noun.is_measure:
                return self._among(test)
            case q.Bounds():
                return self.compared(scope.field(test.noun, as_number=True), test)
            case q.Related():
                return self.related(test)
            case q.Combined(how="not"):
                return m.Not(of=self.of(test.parts[0]))
            case q.Combined():
                parts = [self.of(part) for part in test.parts]
                return any_of(parts) if test.how == "or" else self._apart(parts)

    def related(self, test: q.Related) -> m.Predicate:
        path = self._scope.path(test.noun)
        if not path:
            raise Misfit(word=test.noun)
        return m.Exists(path=path, where=all_of([self.of(part) for part in test.parts]))

    def compared(self, subject: m.Expression, test: q.Bounds) -> m.Predicate:
        tests = [
            m.Compare(left=subject, operator=o, right=self._operand(n, test))
            for o, n in test.bounds
        ]
        return cast(m.Predicate, all_of(tests))

    def _operand(self, operand: Decimal | Mention, test: q.Bounds) -> m.Expression:
        if isinstance(operand, Decimal):
            is_whole = operand == operand.to_integral_value()
            return m.Constant(value=int(operand) if is_whole else float(operand))
        if not operand.is_measure:
            return self._scope.field(operand, as_number=True)
        there = self._scope.at(operand.table)
        where = all_of([Predicates(there, self._query).of(other) for other in test.among])
        plan = m.Plan(source=there.source, measures=(outputs.measure(operand, there),), where=where)
        if operand.outer and test.subject:
            groups = tuple(d for _, d in outputs.columns([test.subject], there, is_grouped=True))
            plan = over_groups(plan.model_copy(update={"dimensions": groups}), operand.outer)
        return m.Scalar(plan=plan)

    def _values(self, test: q.Values) -> m.Predicate:
        field = self._scope.field(test.noun)
        constants = tuple(m.Constant(value=value) for value in test.values)
        # "Orders with a book and a toy" have a line of each.
        is_apart = test.joint == "and" and fans_out(self._scope.catalog, field.path)
        if test.joint == "both" or (
            is_apart and not any(n.same_as(test.noun) for n in self._query.columns)
        ):
            return self._apart([m.In(of=field, values=(constant,)) for constant in constants])
        return m.In(of=field, values=constants)

    def _apart(self, tests: Sequence[m.Predicate]) -> m.Predicate:
        """Each test is met by some row that belongs to the thing asked about."""
        scope, parts = self._scope, list[m.Predicate]()
        for test in tests:
            path = next((n.path for n in walk(test) if isinstance(n, m.Field)), ())
            if fans_out(scope.catalog, path):
                last = max(n for n, hop in enumerate(path) if hop.reverse)
                parts.append(m.Exists(path=path[: last + 1], where=test))
                continue
            counted = [n for n in self._query.measures if n.function == "count_distinct"]
            subject = next((n for n in (*self._query.columns, *counted) if n.target.column), None)
            if subject is None:
                raise Misfit("No row can meet both of those conditions. Ask for each apart.")
            field = scope.field(subject)
            rows = m.Plan(
                source=scope.source, dimensions=(m.Dimension(name="key", of=field),), where=test
            )
            parts.append(m.Among(of=field, plan=rows))
        return cast(m.Predicate, all_of(parts))

    def _among(self, test: q.Bounds) -> m.Predicate:
        """ "Customers with over 5 orders" are those in a plan of orders by customer."""
        scope, subject = self._scope, test.subject
        if subject is None or subject.kind == "grain":
            raise Misfit(
                f'Say what "{test.noun.text}" is taken for, as in "customers with over 5 orders".'
            )
        if subject.target.column is None:
            key = key_of(scope.catalog.table(subject.table))
            if len(key) != 1:
                raise Misfit(f"The rows of {subject.table} have no key to tell them apart by.")
            subject = replace(subject, target=replace(subject.target, column=key[0]))
        there = scope.at(test.noun.table or self._rows_of(subject))
        key_there = there.field(subject)
        if not key_there.path and scope.catalog.table(there.source).primary_key == (
            key_there.column,
        ):
            raise Misfit(word=test.noun)
        total = outputs.measure(test.noun, there).model_copy(update={"name": "total"})
        inner = Predicates(there, self._query)
        plan = m.Plan(
            source=there.source,
            dimensions=(m.Dimension(name="key", of=key_there),),
            measures=(total,),
            where=all_of([inner.of(other) for other in self.shared_with(test)]),
            having=inner.compared(m.Output(name="total"), test),
        )
        return m.Among(of=scope.field(subject), plan=plan)

    def _rows_of(self, subject: Mention) -> str:
        others = [noun for noun in self._query.context if noun.table != subject.table]
        return others[0].table if others else subject.table

    def shared_with(self, test: q.Bounds) -> list[q.Condition]:
        """The plain conditions that limit what an aggregate condition counts."""
        assert test.subject
        here = self._scope.at(test.subject.table)

        def limits(other: q.Condition) -> bool:
            if any(isinstance(t, q.Bounds) and t.noun.is_measure for t in q.leaves(other)):
                return False
            if not other.noun.table or test.subject is None or test.subject.target.column:
                return True
            return any(fans_out(here.catalog, route.path) for route in here.routes(other.noun))

        return list(filter(limits, self._query.conditions))


def over_groups(inner: m.Plan, function: m.Function, kept: int = 0) -> m.Plan:
    """An aggregate of a plan's first measure, by its last `kept` dimensions."""
    inner = outputs.with_unique_names(inner)
    first, split = inner.measures[0], len(inner.dimensions) - kept
    per = " and ".join(d.label.lower() for d in inner.dimensions[:split])
    words = (*outputs.PREFIXES.get(function, ()), *first.label.lower().split(), "per", *per.split())
    return m.Plan(
        steps=(m.Step(name=f"each {per}", plan=inner),),
        source=f"each {per}",
        dimensions=tuple(
            m.Dimension(name=d.name, label=d.label, of=m.Field(column=d.name))
            for d in inner.dimensions[split:]
        ),
        measures=(
            outputs.named(
                m.Measure, words, of=m.Aggregate(function=function, of=m.Field(column=first.name))
            ),
        ),
    )
