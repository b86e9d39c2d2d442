"""Keeps SQLite from taking a blank among numbers for 0 in a mean, or for the largest of them."""

from sqlglot import exp

from tallytree_sqlgen.compiler.dialects import DIALECTS
from tallytree_sqlgen.guard.origins import has_blanks

NOTE = "Blank cells are left out, as nulls are."
# These pass a blank on, come to the same with one, or look for one.
_UNHARMED = (
    *(exp.Select, exp.Alias, exp.Group, exp.Sum, exp.EQ),
    *(exp.Like, exp.Glob, exp.Trim, exp.Length, exp.Typeof, exp.DPipe),
)
_COMPARISONS = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.NEQ)


def read_as_nulls(tree: exp.Expr) -> bool:
    """Rewrites each use that a blank would spoil. Returns whether there was one."""
    for select in tree.find_all(exp.Select):
        _sort_by_columns(select)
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
    return bool(uses)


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
    order, results = select.args.get("order"), select.expressions
    by_name = {result.alias_or_name.lower(): result for result in reversed(results)}
    by_number = {} if select.is_star else {str(n): result for n, result in enumerate(results, 1)}
    for ordered in order.expressions if order else ():
        key, result = ordered.this, None
        if key.is_int:
            result = by_number.get(key.name)
        elif isinstance(key, exp.Column) and not key.table:
            result = by_name.get(key.name.lower())
        column = result.unalias() if result and ordered.args.get("desc") else None
        if isinstance(column, exp.Column) and has_blanks(column):
            key.replace(column.copy())


def _with_brackets(value: exp.Expr) -> exp.Expr:
    while isinstance(value.parent, exp.Paren):
        value = value.parent
    return value


def _texts_in(test: exp.Expr) -> list[exp.Expr]:
    return [operand for operand in test.iter_expressions() if operand.is_string]
