"""Turns a model's form into a plan. The model names columns; the joins are chosen here."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.catalog.naming import name_words
from tallytree_sqlgen.planning.by_model import form
from tallytree_sqlgen.planning.by_model.arithmetic import read_arithmetic
from tallytree_sqlgen.planning.by_model.conditions import condition
from tallytree_sqlgen.planning.by_model.form import mistake
from tallytree_sqlgen.planning.by_model.names import (
    Reference,
    find,
    find_metric,
    lookup,
    metric_name,
    route,
    shortest,
)
from tallytree_sqlgen.planning.fields import unused_name
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import all_of, backwards, between, conjuncts


def lower(query: form.Query, catalog: Catalog) -> m.Plan:
    """Raises InvalidArgument with a message that the model can act on."""
    measures = tuple(_recognise_metric(measure, catalog) for measure in query.measures)
    return _Lowering(query.model_copy(update={"measures": measures}), catalog).plan()


def _recognise_metric(measure: form.Measure, catalog: Catalog) -> form.Measure:
    """The sum of a metric that is itself a sum is that metric."""
    sums = (metric_name(x) for x in catalog.metrics if x.function == "sum" and not x.divisor)
    if measure.function == "sum" and measure.of in sums and not lookup(catalog, measure.of):
        return measure.model_copy(update={"function": "metric"})
    return measure


class _Lowering:
    def __init__(self, query: form.Query, catalog: Catalog) -> None:
        self._query = query
        self._catalog = catalog
        self._taken_names: set[str] = set()
        self._source = self._choose_source()
        self._roots: list[m.Path] = []
        self._measures: dict[str, m.Expression] = {}
        for measure in sorted(query.measures, key=lambda measure: measure.function == "formula"):
            if _fold(measure.name) in self._measures:
                raise mistake(f'Two measures are named "{measure.name}".')
            value = self._measure(measure)
            is_share = measure.shown_as == "share"
            self._measures[_fold(measure.name)] = m.Share(of=value) if is_share else value

    def plan(self) -> m.Plan:
        query = self._query
        measures = {
            _fold(measure.name): m.Measure(
                name=self._new_name(measure.name),
                label=measure.name.replace("_", " "),
                of=self._measures[_fold(measure.name)],
            )
            for measure in query.measures
            if not measure.hidden or _fold(measure.name) == _fold(query.sort_by)
        }
        groups = self._keep_namesakes_apart([self._dimension(group) for group in query.group_by])
        details = [self._dimension(form.Group(column=name)) for name in query.list_columns]
        on_measures = [f for f in query.filters if self._is_on_a_measure(f)]
        having = [condition(f, self._measures[_fold(f.column)], None) for f in on_measures]
        where = self._where([f for f in query.filters if f not in on_measures], None)
        order, top = None, None
        if ranked := measures.get(_fold(query.sort_by)):
            order = m.Order(by=ranked.name, descending=query.descending)
            if query.limit and groups:
                per = (self._shown(query.limit_per, groups),) if query.limit_per else ()
                top = m.Top(count=query.limit, by=ranked.name, descending=query.descending, per=per)
        elif query.sort_by:
            if details and not any(self._is_named(d, query.sort_by) for d in details):
                details.append(self._dimension(form.Group(column=query.sort_by)))
            by = self._shown(query.sort_by, groups or details)
            order = m.Order(by=by, descending=query.descending)
        if query.limit and query.limit_per and not top:
            raise mistake('"limit_per" needs "sort_by" to name a measure.')
        if query.limit and query.measures and groups and not order:
            raise mistake('"limit" needs "sort_by", or it is chance which groups are kept.')
        return m.Plan(
            source=self._source,
            dimensions=tuple(groups),
            measures=tuple(self._with_earlier_values(measures)),
            details=tuple(detail.model_copy(update={"keys": ()}) for detail in details),
            where=where,
            having=all_of(having),
            top=top,
            order=(order,) if order and not top else (),
            limit=None if top else query.limit or None,
        )

    def _with_earlier_values(self, measures: Mapping[str, m.Measure]) -> Iterator[m.Measure]:
        compared = {_fold(x.name) for x in self._query.measures if x.shown_as == "with_previous"}
        for name, measure in measures.items():
            yield measure
            if name in compared:
                label, earlier = f"{measure.label}, period before", m.Shift(of=measure.of)
                yield m.Measure(name=f"{measure.name}_previous", label=label, of=earlier)

    def _choose_source(self) -> str:
        query = self._query
        if query.list_columns and (query.measures or query.group_by):
            raise mistake('Use either "list_columns", or "measures" and "group_by".')
        for measure in query.measures:
            if measure.function != "formula":
                return self._finest(self._references(measure)).table.name
        shown = [*query.list_columns, *(group.column for group in query.group_by)]
        if not shown:
            raise mistake('A component needs "measures", "list_columns" or "sql".')
        return self._finest([find(self._catalog, name) for name in shown]).table.name

    def _references(self, measure: form.Measure) -> list[Reference]:
        if measure.function == "metric":
            return [
                Reference(self._catalog.table(find_metric(self._catalog, measure.of).table), None)
            ]
        found: list[Reference] = []

        def collect(name: str) -> m.Expression:
            found.append(find(self._catalog, name))
            return m.Constant(value=0)

        read_arithmetic(measure.of, self._is_in_catalog, collect)
        if not found:
            raise mistake(f'The measure "{measure.name}" names no table or column.')
        return found

    def _finest(self, references: Sequence[Reference]) -> Reference:
        """The one whose rows each have a single value of all the others."""
        for candidate in references:
            start = candidate.table.name
            if all(shortest(self._catalog, start, other, to_one=True) for other in references):
                return candidate
        return references[0]

    def _measure(self, measure: form.Measure) -> m.Expression:
        if measure.function == "formula":
            if measure.filters:
                raise mistake(f'Put the filters of "{measure.name}" on the measures that it uses.')
            return read_arithmetic(measure.of, lambda n: _fold(n) in self._measures, self._operand)
        finest = self._finest(self._references(measure))
        root = route(self._catalog, self._source, finest)
        self._roots.append(root)
        where = self._where(measure.filters, root)
        if measure.function == "metric":
            return _narrowed(find_metric(self._catalog, measure.of).at(root), where)
        named = lookup(self._catalog, measure.of)
        if named and not named.column and measure.function in ("count", "count_distinct"):
            return m.Aggregate(function="count", root=root, where=where)

        def column(name: str) -> m.Field:
            reference = find(self._catalog, name)
            if not reference.column:
                raise mistake(f'"{measure.function}" needs a column, and "{name}" is a table.')
            onward = (
                () if reference == finest else route(self._catalog, finest.table.name, reference)
            )
            return m.Field(path=root + onward, column=reference.column.name)

        of = read_arithmetic(measure.of, self._is_in_catalog, column)
        return m.Aggregate(function=measure.function, root=root, of=of, where=where)

    def _operand(self, name: str) -> m.Expression:
        if _fold(name) not in self._measures:
            raise mistake(f'A formula uses the names of other measures, and "{name}" is not one.')
        return self._measures[_fold(name)]

    def _path(self, reference: Reference) -> m.Path:
        """A way that is right for every measure: two tables may each refer to a shop."""
        ways = [_joined(root, self._from(root, reference)) for root in self._roots or [()]]
        if len(set(ways)) > 1:
            raise InvalidArgument(
                "CANNOT_COMBINE",
                f"The measures reach {reference.name} in different ways. "
                "Give each its own component.",
            )
        return ways[0]

    def _from(self, root: m.Path, reference: Reference) -> m.Path:
        start = self._catalog.destination(self._source, root).name
        return route(self._catalog, start, reference)

    def _dimension(self, group: form.Group) -> m.Dimension:
        reference = find(self._catalog, group.column)
        table, path = reference.table, self._path(reference)
        grain = None if group.grain == "none" else group.grain
        role = [key.rpartition(".")[2] for key in reference.via]
        words = [w for w in name_words(" ".join(role)) if w != "id"]
        keys: tuple[m.Field, ...] = ()
        of: m.Expression
        if column := reference.column:
            of = m.Field(path=path, column=column.name)
            if column.role == "time":
                grain = grain or ("day" if group in self._query.group_by else None)
            name = table.bare_name(column.name)
            owner = table.name if name.lower() in ("name", "title") else ""
            words += [grain] if grain else name_words(f"{owner} {name}")
        else:
            shown = _fields(path, table.label_columns or table.primary_key[:1])
            if not shown:
                raise mistake(f'Name one of the columns of "{table.name}".')
            of = m.Concat(parts=shown) if len(shown) > 1 else shown[0]
            keys = _fields(path, table.primary_key)
            words += name_words(table.name)
        label = " ".join(words) or reference.name
        return m.Dimension(name=self._new_name(label), label=label, of=of, grain=grain, keys=keys)

    def _keep_namesakes_apart(self, groups: list[m.Dimension]) -> list[m.Dimension]:
        """Grouping sales by a customer's whole name means by customer."""
        grouped = [group.of for group in groups]
        for index, group in enumerate(groups):
            if isinstance(group.of, m.Field) and group.of.path and self._query.measures:
                table = self._catalog.destination(self._source, group.of.path)
                name = _fields(group.of.path, table.label_columns)
                if name[:1] == (group.of,) and all(part in grouped for part in name):
                    keys = _fields(group.of.path, table.primary_key)
                    groups[index] = group.model_copy(update={"keys": keys})
        return groups

    def _is_on_a_measure(self, wanted: form.Filter) -> bool:
        return _fold(wanted.column) in self._measures and not wanted.operator.startswith("has_")

    def _where(self, filters: Sequence[form.Filter], root: m.Path | None) -> m.Predicate | None:
        """The filters of the measure at `root`, or with None those of the whole plan."""
        tests: list[tuple[m.Path, m.Predicate]] = []
        related: list[tuple[m.Path, bool]] = []
        for wanted in filters:
            reference = find(self._catalog, wanted.column)
            path = (
                self._path(reference)
                if root is None
                else _joined(root, self._from(root, reference))
            )
            if wanted.operator in ("has_rows", "has_no_rows"):
                if not path or wanted.values:
                    raise mistake(f'"{wanted.operator}" takes another table, and no values.')
                related.append((path, wanted.operator == "has_rows"))
            elif reference.column:
                field = m.Field(path=path, column=reference.column.name)
                tests.append((path, condition(wanted, field, reference.column)))
            else:
                raise mistake(f'Filter one of the columns of "{reference.name}".')
        # "No orders" and "ordered in 2024" together mean "no orders in 2024".
        for path, present in sorted(related, key=lambda entry: -len(entry[0])):
            inside = [test for at, test in tests if at[: len(path)] == path]
            tests = [(at, test) for at, test in tests if at[: len(path)] != path]
            exists = m.Exists(path=path, where=all_of(inside))
            tests.append((path, exists if present else m.Not(of=exists)))
        return all_of([test for _, test in tests])

    def _shown(self, name: str, dimensions: Sequence[m.Dimension]) -> str:
        for dimension in dimensions:
            if self._is_named(dimension, name):
                return dimension.name
        raise mistake(f'"{name}" is neither the name of a measure nor in "group_by".')

    def _is_named(self, dimension: m.Dimension, name: str) -> bool:
        if not (reference := lookup(self._catalog, name)):
            return _fold(name) == _fold(dimension.label)
        path, column = self._path(reference), reference.column
        columns = [column.name] if column else reference.table.label_columns
        parts = dimension.of.parts if isinstance(dimension.of, m.Concat) else (dimension.of,)
        return parts == _fields(path, columns or reference.table.primary_key[:1])

    def _is_in_catalog(self, name: str) -> bool:
        reference = lookup(self._catalog, name)
        # A key after "via" ends at the next sign.
        return bool(reference and not any(set(key) & set("*/()") for key in reference.via))

    def _new_name(self, label: str) -> str:
        name = unused_name("_".join(name_words(label)) or "value", self._taken_names)
        self._taken_names.add(name)
        return name


def _narrowed(metric: m.Expression, where: m.Predicate | None) -> m.Expression:
    """A ratio is narrowed above and below its line."""
    if isinstance(metric, m.Arithmetic):
        sides = {"left": _narrowed(metric.left, where), "right": _narrowed(metric.right, where)}
        return metric.model_copy(update=sides)
    if isinstance(metric, m.Aggregate):
        tests = [*conjuncts(metric.where), *conjuncts(where)]
        return metric.model_copy(update={"where": all_of(tests)})
    return metric


def _joined(root: m.Path, onward: m.Path) -> m.Path:
    """The way from the source to where `onward` leads from `root`, with no step taken back."""
    return between(backwards(root), onward)


def _fields(path: m.Path, columns: Iterable[str]) -> tuple[m.Field, ...]:
    return tuple(m.Field(path=path, column=column) for column in columns)


def _fold(name: str) -> str:
    return name.strip().replace("_", " ").casefold()
