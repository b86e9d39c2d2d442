"""Keeps SQLite from taking a blank among numbers for 0 in a mean, or for the largest of them."""

from collections.abc import Iterable

from sqlglot import exp

from tallytree_sqlgen.catalog.model import Table
from tallytree_sqlgen.compiler.dialects import DIALECTS
from tallytree_sqlgen.guard.origins import has_blanks
from tallytree_sqlgen.guard.refusal import refused
from tallytree_sqlgen.guard.results import (
    is_one_value,
    order_keys,
    position_of,
    selects_of,
)

NOTE = "Blank cells are left out, as nulls are."
# These pass a blank on, come to the same with one, or look for one.
_UNHARMED = (
    *(exp.Select, exp.Alias, exp.Group, exp.Sum, exp.EQ),
    *(exp.Like, exp.Glob, exp.Trim, exp.Length, exp.Typeof, exp.DPipe),
)
_COMPARISONS = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.NEQ)


def read_as_nulls(tree: exp.Expr, tables: Iterable[Table]) -> bool:
    """Rewrites each use that a blank would spoil. Returns whether there was one."""
    if any(column.has_blanks for table in tables for column in table.columns):
        _refuse_rankings_of_stars(tree)
    passed_on = []
    for select in tree.find_all(exp.Select):
        _sort_by_columns(select)
        if is_one_value(select) and (column := _with_blanks(select.expressions[0])):
            passed_on.append(column)
    for union in tree.find_all(exp.SetOperation):
        passed_on += _ranking_results(union)
    uses = [c for c in tree.find_all(exp.Column) if has_blanks(c) and _is_spoilt(c)]
    for column in uses:
        value = _with_brackets(column)
        test = value.parent
        is_subject = isinstance(test, exp.Between | exp.In) and value is test.this
        if test and (is_subject or isinstance(test, _COMPARISONS)):
            # Only beside a bare column does SQLite read '5' as a number, so the column stays.
            guarded = DIALECTS["sqlite"].unless_blank(column)
            test.replace(guarded)
            guarded.args["ifs"][0].set("true", test)
        else:
            column.replace(DIALECTS["sqlite"].unless_blank(column))
    for column in {id(column): column for column in passed_on}.values():
        guarded = DIALECTS["sqlite"].unless_blank(column)
        is_bare = isinstance(column.parent, exp.Select) and not is_one_value(column.parent)
        column.replace(exp.alias_(guarded, column.this.copy()) if is_bare else guarded)
    return bool(uses or passed_on)


def _is_spoilt(column: exp.Column) -> bool:
    value = _with_brackets(column)
    match user := value.parent:
        case exp.Ordered():
            # Blanks sort after every number, and so spoil no ranking that starts with the least.
            return bool(user.args.get("desc"))
        case exp.Cast():
            return not user.to.is_type(*exp.DataType.TEXT_TYPES)
        case exp.Case() | exp.In() if value.arg_key == "this" and not user.expressions:
            return False
        case exp.Predicate() if any(not text.name.strip() for text in _texts_in(user)):
            return False
    return not isinstance(user, _UNHARMED)


def _sort_by_columns(select: exp.Select) -> None:
    """Where ORDER BY names a result that has blanks, or gives its number, names its column."""
    for ordered in order_keys(select):
        position = position_of(ordered.this, select)
        if position is not None and (ordered.args.get("desc") or is_one_value(select)):
            column = _with_blanks(select.expressions[position])
            if column:
                ordered.this.replace(column.copy())


def _ranking_results(union: exp.SetOperation) -> list[exp.Column]:
    """Its ORDER BY takes no expression, so each of its SELECTs must give nulls."""
    selects, columns = selects_of(union), []
    for ordered in order_keys(union):
        matches = (position_of(ordered.this, select) for select in selects)
        position = next((match for match in matches if match is not None), None)
        if position is not None and ordered.args.get("desc"):
            results = (r for select in selects for r in select.expressions[position : position + 1])
            if found := [column for result in results if (column := _with_blanks(result))]:
                ordered.this.replace(exp.Literal.number(position + 1))
                columns += found
    return columns


def _refuse_rankings_of_stars(tree: exp.Expr) -> None:
    for query in tree.find_all(exp.Select, exp.SetOperation):
        by_position = isinstance(query, exp.SetOperation)
        is_ranked = any(
            o.args.get("desc") and (by_position or o.this.is_int) for o in order_keys(query)
        )
        if is_ranked and any(branch.is_star for branch in selects_of(query)):
            raise refused(
                "Blank cells would be ranked above every number. Name the columns in place of *."
            )


def _with_blanks(result: exp.Expr) -> exp.Column | None:
    column = result.unalias().unnest()
    return column if isinstance(column, exp.Column) and has_blanks(column) else None


def _with_brackets(value: exp.Expr) -> exp.Expr:
    while isinstance(value.parent, exp.Paren):
        value = value.parent
    return value


def _texts_in(test: exp.Expr) -> list[exp.Expr]:
    return [operand for operand in test.iter_expressions() if operand.is_string]
