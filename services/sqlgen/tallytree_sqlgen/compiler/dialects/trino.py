from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from types import MappingProxyType

from sqlglot import exp

from tallytree_sqlgen.catalog.model import Column
from tallytree_sqlgen.compiler.dialects.base import Bind, Value, matching, zone_offset
from tallytree_sqlgen.compiler.dialects.native import Native

# A plain TIMESTAMP would round to milliseconds, and so move 23:59:59.9999 to the next day.
_MOMENT = "CAST(t AS TIMESTAMP(6))"
_AS_TEXT = {
    "CHAR": "RTRIM(CAST(x AS VARCHAR))",
    "JSON": "JSON_FORMAT(x)",
    **dict.fromkeys(("ARRAY", "MAP", "ROW"), "JSON_FORMAT(CAST(x AS JSON))"),
}


class Trino(Native):
    name = "trino"
    correlates_freely = False
    buckets = MappingProxyType(
        {
            "year": "DATE_FORMAT(CAST(t AS DATE), '%Y')",
            "quarter": "DATE_FORMAT(CAST(t AS DATE), '%Y-Q') || CAST(QUARTER(t) AS VARCHAR)",
            "month": "DATE_FORMAT(CAST(t AS DATE), '%Y-%m')",
            "week": "CAST(DATE_TRUNC('week', CAST(t AS DATE)) AS VARCHAR)",
            "day": "CAST(CAST(t AS DATE) AS VARCHAR)",
            "hour": f"DATE_FORMAT(DATE_TRUNC('hour', {_MOMENT}), '%Y-%m-%d %H:00')",
            "weekday": "EXTRACT(DOW FROM t) - 1",
            "month_of_year": "MONTH(t)",
            "hour_of_day": f"HOUR({_MOMENT})",
        }
    )
    to_seconds = "TO_UNIXTIME(t)"
    from_seconds = "TIMESTAMP '1970-01-01' + CAST(n * 1000 AS BIGINT) * INTERVAL '0.001' SECOND"
    months_earlier = "DATE_ADD('month', 0 - n, t)"
    hours_earlier = f"DATE_ADD('hour', 0 - n, {_MOMENT})"
    as_moment = _MOMENT
    as_instant = "CAST(t || ' UTC' AS TIMESTAMP(6) WITH TIME ZONE)"

    def number(self, value: Decimal) -> Value:
        number = super().number(value)
        # Digits with no point are read as a BIGINT, however many there are.
        is_bare = isinstance(number, Decimal) and "." not in f"{number:f}"
        return super().number(Decimal(f"{number:f}.0")) if is_bare else number

    def text(self, stored: exp.Expr) -> exp.Expr:
        is_text = isinstance(stored, exp.Cast) and stored.is_type("varchar")
        return stored if is_text else self.sql("CAST(x AS VARCHAR)", x=stored)

    def stored_text(self, stored: exp.Expr, declared_type: str) -> exp.Expr:
        template = _AS_TEXT.get(declared_type.partition("(")[0])
        return self.sql(template, x=stored) if template else self.text(stored)

    def truth_as_number(self, value: exp.Expr) -> exp.Expr:
        return self.sql("CAST(x AS INTEGER)", x=value)

    def average(self, value: exp.Expr) -> exp.Expr:
        """AVG of a decimal would keep no more digits than the decimal has."""
        return self.sql("AVG(CAST(x AS DOUBLE))", x=value)

    def concat(self, parts: Sequence[exp.Expr]) -> exp.Expr:
        return super().concat([self.text(part) for part in parts])

    def like(self, value: exp.Expr, text: str, position: str, bind: Bind) -> exp.Expr:
        return matching(exp.Like, exp.Lower(this=value), text.lower(), position, bind)

    def make_date(self, year: exp.Expr, month: exp.Expr, day: exp.Expr) -> exp.Expr:
        y, m, d = (self.text(self.integer(part)) for part in (year, month, day))
        made = "TRY_CAST(LPAD(y, 4, '0') || '-' || m || '-' || d AS DATE)"
        return self.sql(f"CASE WHEN n BETWEEN 1 AND 9999 THEN {made} END", n=year, y=y, m=m, d=d)

    def wall_clock(self, stored: exp.Expr, column: Column, now: datetime) -> exp.Expr:
        if column.time_storage != "zoned":
            return super().wall_clock(stored, column, now)
        # Each value has a zone of its own, and as Unix seconds it would lose digits.
        in_utc = self.moment(self.sql("AT_TIMEZONE(t, 'UTC')", t=stored))
        offset = zone_offset(self.sql(self.to_seconds, t=stored), column, now)
        return self.sql("DATE_ADD('second', n, t)", n=offset, t=in_utc)
