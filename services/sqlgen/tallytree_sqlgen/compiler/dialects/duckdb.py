from types import MappingProxyType

from sqlglot import exp

from tallytree_sqlgen.compiler.dialects.base import Bind, matching
from tallytree_sqlgen.compiler.dialects.native import Native


class DuckDb(Native):
    name = "duckdb"
    buckets = MappingProxyType(
        {
            "year": "STRFTIME(t, '%Y')",
            "quarter": "STRFTIME(t, '%Y-Q') || QUARTER(t)",
            "month": "STRFTIME(t, '%Y-%m')",
            "week": "STRFTIME(DATE_TRUNC('week', t), '%Y-%m-%d')",
            "day": "STRFTIME(t, '%Y-%m-%d')",
            "hour": "STRFTIME(t, '%Y-%m-%d %H:00')",
            "weekday": "ISODOW(t) - 1",
            "month_of_year": "MONTH(t)",
            "hour_of_day": "HOUR(t)",
        }
    )
    to_seconds = "EPOCH(t)"
    from_seconds = "MAKE_TIMESTAMP(CAST(n * 1000000 AS BIGINT))"
    months_earlier = "t - TO_MONTHS(n)"
    hours_earlier = "t - TO_HOURS(n)"

    def text(self, stored: exp.Expr) -> exp.Expr:
        return self.sql("CAST(x AS TEXT)", x=stored)

    def truth_as_number(self, value: exp.Expr) -> exp.Expr:
        return self.sql("CAST(x AS INT)", x=value)

    def like(self, value: exp.Expr, text: str, position: str, bind: Bind) -> exp.Expr:
        return matching(exp.ILike, value, text, position, bind)

    def make_date(self, year: exp.Expr, month: exp.Expr, day: exp.Expr) -> exp.Expr:
        y, m, d = map(self.integer, (year, month, day))
        return self.sql("TRY(MAKE_DATE(y, m, d))", y=y, m=m, d=d)
