"""Conditions on a value as a whole: a city "with no shops" has none in any of its rows."""

from tallytree_sqlgen.planning.builtin import query as q
from tallytree_sqlgen.planning.builtin.lowering.predicates import Predicates
from tallytree_sqlgen.planning.builtin.lowering.scope import Scope
from tallytree_sqlgen.planning.builtin.mentions import Mention
from tallytree_sqlgen.planning.builtin.routes import fans_out
from tallytree_sqlgen.planning.fields import fields_of
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import all_of, walk


def twin(test: q.Condition, noun: Mention, query: q.Query, scope: Scope) -> m.Predicate | None:
    """Reads "cities with employees" through the employees' own city, if they have one."""
    if isinstance(test, q.Combined) and test.how == "not":
        inner = twin(test.parts[0], noun, query, scope)
        return m.Not(of=inner) if inner else None
    if not isinstance(test, q.Related) or noun.kind != "attribute" or noun.is_owned:
        return None
    there, words = scope.at(test.noun.table), scope.language.words_of
    for column in scope.catalog.table(there.source).columns:
        if words(column.name) == words(noun.target.column or "") and column.role != "id":
            where = all_of([Predicates(there, query).of(part) for part in test.parts])
            return _among(scope.field(noun), m.Field(column=column.name), there.source, where)
    return None


def negated_by_value(tests: list[m.Predicate], noun: Mention, scope: Scope) -> list[m.Predicate]:
    field = scope.field(noun)
    if scope.column(field).unique and not field.path:
        return tests
    required = {f for test in tests if not isinstance(test, m.Not) for f in fields_of(test)}

    def widened(test: m.Predicate) -> m.Predicate:
        if not isinstance(test, m.Not) or field in fields_of(test):
            return test
        paths = [node.path for node in walk(test) if isinstance(node, m.Field | m.Exists)]
        # "In Oslo but not in Cork" says nothing new about a single row.
        if required & {*fields_of(test)} or any(fans_out(scope.catalog, path) for path in paths):
            return m.Not(of=_among(field, field, scope.source, test.of))
        return test

    return list(map(widened, tests))


def _among(value: m.Field, other: m.Field, source: str, where: m.Predicate | None) -> m.Among:
    rows = m.Plan(source=source, dimensions=(m.Dimension(name="key", of=other),), where=where)
    return m.Among(of=value, plan=rows)
