"""The values that rows are grouped by, and that groups are measured by."""

from dataclasses import dataclass
from fractions import Fraction

from sqlglot import exp

from tallytree_sqlgen.catalog.model import Column
from tallytree_sqlgen.compiler.context import Context, invalid
from tallytree_sqlgen.compiler.dialects.base import operand
from tallytree_sqlgen.compiler.expressions import Kind, describe, kind_of, write_in_row
from tallytree_sqlgen.compiler.joins import Rows
from tallytree_sqlgen.plans.model import Aggregate, Dimension, Expression, Field, Grain, Unit
from tallytree_sqlgen.plans.paths import walk

_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_MONTHS = "January February March April May June July August September October November December"
# The grains that are grouped and sorted as numbers, and shown as words.
NAMES: dict[Grain | None, dict[int, str]] = {
    "weekday": dict(enumerate(_WEEKDAYS.split())),
    "month_of_year": dict(enumerate(_MONTHS.split(), 1)),
}
_NEED_A_DAY = ("hour", "day", "week", "weekday", "hour_of_day")


@dataclass(frozen=True)
class View:
    """Which rows an aggregate is taken over, if not those of its own group."""

    # The dimensions that still divide the rows, for a share's whole.
    within: tuple[str, ...] | None = None
    # How far back, as in a Shift. A count of 0 is the present.
    unit: Unit | None = None
    count: int = 0


@dataclass(frozen=True)
class Term:
    """A value of a row or of a group: what a dimension, a key or an aggregate stands for."""

    of: Expression
    grain: Grain | None = None
    bin_width: float | None = None
    year_start: int = 1
    # Makes it the bucket that lies this many months, or hours, before the row's own.
    back: tuple[int, int] | None = None
    view: View = View()

    @classmethod
    def shown_by(cls, column: Dimension) -> "Term":
        year_start = column.year_start if column.grain in ("year", "quarter") else 1
        return cls(column.of, column.grain, column.bin_width, year_start)

    @property
    def hint(self) -> str:
        """What to call it in a subquery."""
        column = next((node.column for node in walk(self.of) if isinstance(node, Field)), None)
        function = self.of.function if isinstance(self.of, Aggregate) else None
        when = "earlier" if self.back or self.view.count else None
        return "_".join(filter(None, (when, function, column, self.grain))) or "place"

    def kind(self, context: Context) -> Kind:
        if self.grain:
            return "number" if self.grain in (*NAMES, "hour_of_day") else "text"
        return kind_of(context, self.of)


def write_term(rows: Rows, term: Term) -> exp.Expr:
    context, of = rows.context, term.of
    if term.bin_width:
        if term.grain or kind_of(context, of) != "number":
            raise invalid(f"Can't group {describe(of)} into ranges: it is not a number.")
        return _lower_end(context, write_in_row(rows, of), Fraction(str(term.bin_width)))
    if term.grain is None:
        if isinstance(of, Field) and context.column(of).type == "boolean":
            return rows.column(of)
        return write_in_row(rows, of)
    if not isinstance(of, Field) or kind_of(context, of) != "time":
        raise invalid(f"Can't group {describe(of)} by {term.grain}: it is not a date column.")
    if len(context.column(of).parts) == 2 and term.grain in _NEED_A_DAY:
        raise invalid(f"Can't group {describe(of)} by {term.grain}: it holds only months.")
    time = write_in_row(rows, of)
    months, hours = term.back or (0, 0)
    if term.year_start != 1:
        # Moved on so far, a fiscal year is the calendar year in which it ends.
        months -= 13 - term.year_start
    if months or hours:
        time = context.dialect.earlier(time, term.grain, months, hours)
    bucket = context.dialect.bucket(time, term.grain)
    return bucket if term.year_start == 1 else exp.DPipe(this=exp.convert("FY"), expression=bucket)


def as_column(context: Context, name: str, term: Term) -> Column:
    """What a plan's result column is to a plan that reads it. Its times are already local."""
    of = term.of
    if term.grain in ("day", "week"):
        return Column(name, "date", "time", time_storage="date")
    if term.grain in NAMES or term.kind(context) == "text":
        return Column(name, "text", "category")
    if term.kind(context) == "number":
        if isinstance(of, Field) and not term.bin_width and context.column(of).type == "boolean":
            return Column(name, "boolean", "category")
        return Column(name, "real", "measure")
    field = next((node for node in walk(of) if isinstance(node, Field)), None)
    if field and context.column(field).time_storage == "date":
        return Column(name, "date", "time", time_storage="date")
    return Column(name, "timestamp", "time", time_storage="local")


def _lower_end(context: Context, value: exp.Expr, width: Fraction) -> exp.Expr:
    dialect = context.dialect
    top, bottom = (exp.Literal.number(part) for part in (width.numerator, width.denominator))
    if width.denominator == 1:
        ranges = dialect.integer(exp.Floor(this=dialect.divide(operand(value), top)))
        return dialect.sql("n * width", n=ranges, width=top)
    # In floating point 0.3 / 0.1 falls just short of 3.
    quotient = dialect.divide(operand(value), exp.Literal.number(float(width)))
    return dialect.divide(dialect.sql("FLOOR(q + 1e-9) * top", q=quotient, top=top), bottom)
