import re
from types import MappingProxyType

from sqlglot import exp

from tallytree_sqlgen.compiler.dialects.base import Bind, cases_of, has_case_beyond_ascii, matching
from tallytree_sqlgen.compiler.dialects.native import Native

_NULLS = {"number": "CAST(NULL AS SMALLINT)", "time": "CAST(NULL AS DATE)", "text": "NULL"}
# MAKE_DATE fails the whole query on one impossible date.
_DATE = """CASE WHEN y BETWEEN 1 AND 9999 AND m BETWEEN 1 AND 12 AND d BETWEEN 1 AND 31 THEN
    CASE WHEN EXTRACT(DAY FROM MAKE_DATE(y, m, 1) + d - 1) = d THEN MAKE_DATE(y, m, 1) + d - 1 END
    END"""


class Postgres(Native):
    name = "postgres"
    buckets = MappingProxyType(
        {
            "year": "TO_CHAR(t, 'YYYY')",
            "quarter": "TO_CHAR(t, 'YYYY') || '-Q' || CAST(EXTRACT(QUARTER FROM t) AS INT)",
            "month": "TO_CHAR(t, 'YYYY-MM')",
            "week": "TO_CHAR(DATE_TRUNC('week', t), 'YYYY-MM-DD')",
            "day": "TO_CHAR(t, 'YYYY-MM-DD')",
            "hour": "TO_CHAR(t, 'YYYY-MM-DD HH24:00')",
            "weekday": "CAST(EXTRACT(ISODOW FROM t) AS INT) - 1",
            "month_of_year": "CAST(EXTRACT(MONTH FROM t) AS INT)",
            "hour_of_day": "CAST(EXTRACT(HOUR FROM CAST(t AS TIMESTAMP)) AS INT)",
        }
    )
    to_seconds = "EXTRACT(EPOCH FROM t)"
    from_seconds = "CAST('1970-01-01' AS TIMESTAMP) + n * INTERVAL '1 second'"
    months_earlier = "t - n * INTERVAL '1 month'"
    hours_earlier = "t - n * INTERVAL '1 hour'"

    def null(self, kind: str) -> exp.Expr:
        return self.sql(_NULLS[kind])

    def text(self, stored: exp.Expr) -> exp.Expr:
        return self.sql("CAST(x AS TEXT)", x=stored)

    def sortable(self, text: exp.Expr) -> exp.Expr:
        return exp.Collate(this=self.text(text), expression=self.identifier("C"))

    def truth_as_number(self, value: exp.Expr) -> exp.Expr:
        return self.sql("CAST(x AS INT)", x=value)

    def average(self, value: exp.Expr) -> exp.Expr:
        return self.sql("CAST(AVG(x) AS DOUBLE)", x=value)

    def like(self, value: exp.Expr, text: str, position: str, bind: Bind) -> exp.Expr:
        if not has_case_beyond_ascii(text):
            return matching(exp.ILike, value, text, position, bind)
        # Which letters ILIKE folds depends on the database's locale.
        letters = (f"[{cases_of(c)}]" if cases_of(c)[1:] else re.escape(c) for c in text)
        pattern = "^" * (position == "start") + "".join(letters) + "$" * (position == "end")
        return self.sql("x ~ pattern", x=value, pattern=bind(pattern))

    def make_date(self, year: exp.Expr, month: exp.Expr, day: exp.Expr) -> exp.Expr:
        y, m, d = (self.sql("CAST(x AS INT)", x=part) for part in (year, month, day))
        return self.sql(_DATE, y=y, m=m, d=d)
