"""Keeps SQLite from taking a blank among numbers for 0 in a mean, or for the largest of them."""

from sqlglot import exp

from tallytree_sqlgen.compiler.dialects import DIALECTS
from tallytree_sqlgen.guard.origins import has_blanks

NOTE = "Blank cells are left out, as nulls are."
_MISLED = (
    *(exp.Avg, exp.Count, exp.Min, exp.Max, exp.Distinct),
    *(exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Add, exp.Sub, exp.Mul, exp.Div),
)


def read_as_nulls(tree: exp.Expr) -> bool:
    """Rewrites each use that a blank would spoil. Returns whether there was one."""
    uses = [c for c in tree.find_all(exp.Column) if has_blanks(c) and isinstance(c.parent, _MISLED)]
    for column in uses:
        column.replace(DIALECTS["sqlite"].unless_blank(column))
    return bool(uses)
