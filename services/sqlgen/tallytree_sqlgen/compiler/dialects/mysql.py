from types import MappingProxyType

from sqlglot import exp

from tallytree_sqlgen.compiler.dialects.base import Bind, matching, operand
from tallytree_sqlgen.compiler.dialects.native import NUMBER, Native


class MySql(Native):
    """Uses only what MySQL 8 and MariaDB share."""

    name = "mysql"
    sorts_by_name = False
    buckets = MappingProxyType(
        {
            "year": "DATE_FORMAT(t, '%Y')",
            "quarter": "CONCAT(DATE_FORMAT(t, '%Y-Q'), QUARTER(t))",
            "month": "DATE_FORMAT(t, '%Y-%m')",
            "week": "DATE_FORMAT(SUBDATE(t, WEEKDAY(t)), '%Y-%m-%d')",
            "day": "DATE_FORMAT(t, '%Y-%m-%d')",
            "hour": "DATE_FORMAT(t, '%Y-%m-%d %H:00')",
            "weekday": "WEEKDAY(t)",
            "month_of_year": "EXTRACT(MONTH FROM t)",
            "hour_of_day": "HOUR(t)",
        }
    )
    to_seconds = "UNIX_TIMESTAMP(t)"
    from_seconds = "CAST('1970-01-01' AS DATETIME) + INTERVAL (n * 1000000) MICROSECOND"
    months_earlier = "t - INTERVAL (n) MONTH"
    hours_earlier = "t - INTERVAL (n) HOUR"
    as_moment = as_instant = "CAST(t AS DATETIME(6))"

    def text(self, stored: exp.Expr) -> exp.Expr:
        """The usual collations take "e", "E" and "é" for one letter."""
        unicode = self.sql("CONVERT(x USING utf8mb4)", x=stored)
        return exp.Collate(this=unicode, expression=exp.var("utf8mb4_bin"))

    def text_as_number(self, text: exp.Expr) -> exp.Expr:
        """MariaDB has no REGEXP_LIKE."""
        first = exp.Anonymous(this="REGEXP_INSTR", expressions=[text.copy(), exp.convert(NUMBER)])
        return self.sql("CASE WHEN a = 1 THEN CAST(x AS DOUBLE) END", a=first, x=text)

    def exact(self, text: exp.Expr) -> exp.Expr:
        """Even a binary collation ignores spaces at the end."""
        return self.sql("CAST(x AS BINARY)", x=text)

    def integer(self, value: exp.Expr) -> exp.Expr:
        return self.sql("CAST(x AS SIGNED)", x=value)

    def average(self, value: exp.Expr) -> exp.Expr:
        """AVG of an exact number would keep four more digits, and no others."""
        return self.sql("AVG(CAST(x AS DOUBLE))", x=value)

    def ordered(self, value: exp.Expr, descending: bool) -> list[exp.Ordered]:
        if descending:
            return super().ordered(value, descending)
        missing = exp.Is(this=operand(value.copy()), expression=exp.null())
        return [exp.Ordered(this=term, nulls_first=True) for term in (missing, value)]

    def like(self, value: exp.Expr, text: str, position: str, bind: Bind) -> exp.Expr:
        return matching(exp.Like, exp.Lower(this=value), text.lower(), position, bind)

    def make_date(self, year: exp.Expr, month: exp.Expr, day: exp.Expr) -> exp.Expr:
        made = "CAST(CONCAT(LPAD(y, 4, '0'), '-', m, '-', d) AS DATE)"
        y, m, d = map(self.integer, (year, month, day))
        return self.sql(f"CASE WHEN y > 0 AND m > 0 AND d > 0 THEN {made} END", y=y, m=m, d=d)

    def days_between(self, start: exp.Expr, end: exp.Expr) -> exp.Expr:
        template = "CAST(TIMESTAMPDIFF(MICROSECOND, a, b) AS DOUBLE) / 86400000000"
        return self.sql(template, a=start, b=end)
