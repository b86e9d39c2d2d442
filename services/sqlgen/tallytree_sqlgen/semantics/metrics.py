"""Reads a table's metrics: one aggregate or a ratio of two, with an optional filter."""

from dataclasses import replace

from sqlglot import exp

from tallytree_sqlgen.catalog.model import Catalog, Metric, Table
from tallytree_sqlgen.plans.model import Aggregate, Expression, Function, Predicate
from tallytree_sqlgen.plans.paths import all_of
from tallytree_sqlgen.semantics.arithmetic import bare, number
from tallytree_sqlgen.semantics.conditions import condition
from tallytree_sqlgen.semantics.document import Entry
from tallytree_sqlgen.semantics.scope import Scope
from tallytree_sqlgen.semantics.tables import Settings, synonyms_in

_FUNCTIONS: dict[type, Function] = {
    exp.Sum: "sum",
    exp.Avg: "avg",
    exp.Min: "min",
    exp.Max: "max",
    exp.Count: "count",
}
_ADVICE = (
    "A metric is one sum, avg, min, max or count, or one of them divided by another. "
    "Put other arithmetic inside: sum(price * quantity - cost)."
)


def apply_metrics(
    catalog: Catalog, table: Table, entries: Entry, metrics: dict[tuple[str, str], Metric]
) -> None:
    """Changes `metrics`, which are keyed by table and lower-case name."""
    seen = set()
    for written, entry in entries.mapping().items():
        name = " ".join(written.split())
        key = (table.name, name.lower())
        if key in seen or not any(map(str.isalpha, name)) or len(name) > 100:
            raise entry.mistake("give the metric a name of its own, of up to 100 characters.")
        seen.add(key)
        if not entry.is_given:
            continue
        if isinstance(entry.value, str):
            entry = replace(entry, value={"expression": entry})
        settings = entry.settings("expression", "filter", "synonyms", "description", "hidden")
        if settings["hidden"].flag():
            metrics.pop(key, None)
            continue
        if settings["expression"].is_given:
            metric = _defined(name, Scope(catalog, table, settings["expression"]))
        elif key in metrics:
            metric = metrics[key]
        else:
            raise entry.mistake('write its expression, such as "expression: sum(amount)".')
        metrics[key] = _refined(metric, settings, Scope(catalog, table, settings["filter"]))


def _defined(name: str, scope: Scope) -> Metric:
    tree, divisor = bare(scope.parse("sum(price * quantity)")), None
    if isinstance(tree, exp.Div):
        tree, divisor = tree.this, _aggregate(tree.expression, scope)
    value = _aggregate(tree, scope)
    definition = scope.entry.prose()
    return Metric(
        name, scope.table.name, value.function, value.of, definition, value.where, divisor
    )


def _refined(metric: Metric, settings: Settings, scope: Scope) -> Metric:
    if scope.entry.is_given:
        test = condition(scope.parse("status = 'paid'"), scope)
        divisor = metric.divisor
        metric = replace(
            metric,
            definition=f"{metric.definition} where {scope.entry.prose()}",
            where=_both(metric.where, test),
            divisor=divisor and divisor.model_copy(update={"where": _both(divisor.where, test)}),
        )
    if description := settings["description"].prose():
        metric = replace(metric, definition=f"{metric.definition} ({description})")
    return replace(metric, synonyms=synonyms_in(settings["synonyms"]))


def _both(own: Predicate | None, shared: Predicate) -> Predicate | None:
    return all_of([own, shared] if own else [shared])


def _aggregate(node: exp.Expr, scope: Scope) -> Aggregate:
    node, where = bare(node), None
    if isinstance(node, exp.Filter):
        node, where = node.this, condition(node.expression.this, scope)
    function = _FUNCTIONS.get(type(node))
    if function is None or node.this is None or node.expressions:
        raise scope.refuse(node, _ADVICE)
    argument = bare(node.this)
    if function == "count" and isinstance(argument, exp.Star) and not any(argument.args.values()):
        return Aggregate(function=function, where=where)
    if (
        function == "count"
        and isinstance(argument, exp.Distinct)
        and len(argument.expressions) == 1
    ):
        function, argument = "count_distinct", bare(argument.expressions[0])
    return Aggregate(function=function, of=_argument(function, argument, scope), where=where)


def _argument(function: Function, node: exp.Expr, scope: Scope) -> Expression:
    if isinstance(node, exp.Column):
        field, column = scope.field(node)
        is_extreme_time = function in ("min", "max") and column.role == "time"
        if function in ("count", "count_distinct") or (is_extreme_time and not _in_ratio(node)):
            return field
    return number(node, scope)


def _in_ratio(node: exp.Expr) -> bool:
    return node.find_ancestor(exp.Div) is not None
