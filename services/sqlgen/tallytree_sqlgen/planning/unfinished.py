"""Says when a plan sets a period that is not over beside one that is."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Self

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.fields import column_of
from tallytree_sqlgen.planning.wording import Wording
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import period_tests, walk
from tallytree_sqlgen.plans.periods import as_unit, resolve, start_of


@dataclass(frozen=True)
class ComparedPeriods:
    """Has no periods if the plan compares none."""

    today: date
    periods: frozenset[m.Period] = frozenset()
    # It compares each month, say, with an earlier one, and the data reaches into this month.
    steps_up_to_now: bool = False

    @classmethod
    def of(cls, plan: m.Plan, catalog: Catalog, today: date) -> Self:
        periods = frozenset(test.period for test in period_tests(plan))
        if not any(isinstance(node, m.Shift) for node in walk(plan)):
            return cls(today, periods) if len(periods) > 1 else cls(today)
        steps = (_reaches(today, d, plan, catalog) for d in plan.dimensions)
        return cls(today, periods, any(steps))

    def with_days(self, old: m.Dates, new: m.Dates) -> Self:
        periods = frozenset(new if period == old else period for period in self.periods)
        return replace(self, periods=periods)

    def owned_up_to(self, reading: str, say: Wording) -> str:
        """Also takes the sentence out of a reading that was saved while it held."""
        sentence = say("reading.unfinished")
        if not self._is_unfinished():
            return reading.replace(f" {sentence}", "")
        return reading if sentence in reading else f"{reading} {sentence}".lstrip()

    def _is_unfinished(self) -> bool:
        present = [period for period in self.periods if self._holds_today(period)]
        if self.steps_up_to_now and len(present) == len(self.periods):
            return True
        return any(map(self._runs_on, present))

    def _holds_today(self, period: m.Period) -> bool:
        days = resolve(period, self.today)
        return (days.start or date.min) <= self.today <= (days.last or date.max)

    def _runs_on(self, period: m.Period) -> bool:
        """One that ends with today by design is set against as many days."""
        if isinstance(period, m.Dates):
            return bool(period.first and period.last and period.last > self.today)
        return isinstance(period, m.Calendar) and not period.to_date


def _reaches(today: date, time: m.Dimension, plan: m.Plan, catalog: Catalog) -> bool:
    column = column_of(time.of, plan, catalog) if isinstance(time.of, m.Field) else None
    unit = as_unit(time.grain)
    latest = column.maximum if column else None
    return bool(
        unit and isinstance(latest, date) and latest >= start_of(unit, today, time.year_start)
    )
