"""Settles a column's decimal separator and date order, or asks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tallytree_sqlgen.importing.cells.profile import Profile, Spellings
from tallytree_sqlgen.importing.options import FileOptions
from tallytree_sqlgen.importing.report import Report, quoted


@dataclass(frozen=True)
class Conventions:
    """A column's own cells decide first, then the options, then the table's other columns."""

    profiles: Sequence[Profile]
    options: FileOptions
    report: Report
    # The format is one that rarely holds decimal commas, as where commas part the cells.
    favours_point: bool

    def decimal_separator(self, profile: Profile) -> str:
        spellings = profile.separators
        if settled := self.evident_separator(profile):
            return settled
        example = min(spellings.doubts.values())
        # 950 beside 1.234 looks like thousands, whatever the format.
        looks_grouped = "." in example.value and profile.has_bare_integers
        if self.favours_point and spellings.allowed() and not looks_grouped:
            self.report.note(
                f"in {quoted(profile.name)}, read {example} with a point as the decimal "
                "separator. If it is a comma, import the file again with that decimal separator."
            )
            return "."
        why = f"in {quoted(profile.name)} may have decimals or a thousands separator"
        raise self.report.ambiguous(example, why, "decimal_separator", '"."', '","')

    def evident_separator(self, profile: Profile) -> str | None:
        spellings = profile.separators
        if len(spellings.allowed()) == 1:
            return min(spellings.allowed())
        if self.options.decimal_separator or not spellings.doubts:
            return self.options.decimal_separator or "."
        others = _agreed(p.separators for p in self.profiles if p.kinds.keys() == {"number"})
        return others if others in spellings.allowed() else None

    def date_order(self, profile: Profile) -> str:
        spellings, chosen = profile.orders, self.options.date_order
        allowed = spellings.allowed()
        if not spellings.limits or chosen in allowed:
            return chosen
        name = quoted(profile.name)
        if chosen:
            misfit = min(e for orders, e in spellings.limits.items() if chosen not in orders)
            self.report.note(f"in {name}, {misfit} is no {chosen} date, so was read as it can be.")
        if not allowed:
            return chosen or self._refuse_mixed_orders(profile)
        doubts = [e for orders, e in spellings.doubts.items() if len(orders & allowed) > 1]
        if not doubts:
            return min(allowed)
        others = _agreed(p.orders for p in self.profiles if p.kinds.keys() == {"date"})
        if others in allowed:
            return others
        example = min(doubts)
        if "dmy" in allowed and "." in example.value[:3]:
            self.report.note(
                f"in {name}, read {example} day first, as dates with dots are written."
            )
            return "dmy"
        why = f"in {name} can be read as more than one date"
        raise self.report.ambiguous(example, why, "date_order", *sorted(allowed))

    def _refuse_mixed_orders(self, profile: Profile) -> str:
        limits = profile.orders.limits
        first, second, *_ = (limits[orders] for orders in sorted(limits, key=len))
        why = f"and {second} in {quoted(profile.name)} put the day and month in different orders"
        raise self.report.ambiguous(first, why, "date_order", "dmy", "mdy")


def _agreed(columns: Iterable[Spellings]) -> str:
    """The one convention that the columns without doubts show, if there is one."""
    shown = {min(allowed) for column in columns if len(allowed := column.allowed()) == 1}
    return shown.pop() if len(shown) == 1 else ""
