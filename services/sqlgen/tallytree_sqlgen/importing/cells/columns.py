"""Decides each column's type from its profile, and how its cells become values of that type."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from tallytree_sqlgen.catalog.naming import name_words, word_set
from tallytree_sqlgen.importing.cells.conventions import Conventions
from tallytree_sqlgen.importing.cells.dates import read_moment
from tallytree_sqlgen.importing.cells.markers import ALWAYS_MISSING, BOOLEANS
from tallytree_sqlgen.importing.cells.numbers import read_number
from tallytree_sqlgen.importing.cells.profile import Profile
from tallytree_sqlgen.importing.cells.text import is_tidy, tidy_text
from tallytree_sqlgen.importing.report import Report, quoted

_MOST_EXACT_DECIMALS = 8
_SPREADSHEET_DAY_ZERO = date(1899, 12, 30)
# 1954 to 2064.
_SERIAL_DAYS = range(20_000, 60_000)
_DAY_WORDS = word_set("date day дата день")


@dataclass(frozen=True)
class TypedColumn:
    name: str
    sql_type: str
    missing: frozenset[str]
    # Spells a cell as DuckDB reads it. None where every cell already is.
    respell: Callable[[str], str] | None = None

    def convert(self, cells: Sequence[str]) -> Sequence[str]:
        """An empty string is null."""
        if self.respell:
            changes = {cell: self.respell(cell) for cell in set(cells) - self.missing if cell}
            return [changes.get(cell, "") for cell in cells]
        if self.sql_type == "VARCHAR" and not is_tidy("\n".join(cells)):
            cells = list(map(tidy_text, cells))
        if self.missing and not self.missing.isdisjoint(cells):
            return ["" if cell in self.missing else cell for cell in cells]
        return cells


def type_columns(
    profiles: Sequence[Profile], conventions: Conventions, report: Report
) -> list[TypedColumn]:
    na_is_missing = any("NA" in p.markers and "text" not in p.kinds for p in profiles if p.kinds)
    columns = []
    for profile in profiles:
        column = _typed(profile, conventions, report) or _text(profile, na_is_missing, report)
        if markers := sorted(e for m, e in profile.markers.items() if m in column.missing):
            listed = ", ".join(map(str, markers[:3]))
            report.note(f"in {quoted(profile.name)}, read as missing values: {listed}.")
        columns.append(column)
    return columns


def _typed(profile: Profile, conventions: Conventions, report: Report) -> TypedColumn | None:
    if obstacle := _obstacle(profile):
        report.note(f"kept {quoted(profile.name)} as text, because {obstacle}.")
        return None
    missing = frozenset(profile.markers)
    if profile.kinds.keys() == {"boolean"}:
        return TypedColumn(profile.name, "BOOLEAN", missing, lambda cell: BOOLEANS[cell.lower()])
    if profile.kinds.keys() == {"number"}:
        return _numbered_days(profile, report) or _numbers(profile, conventions, report)
    if profile.kinds.keys() == {"date"} and not profile.only_seasons:
        return _dates(profile, conventions, report)
    return None


def _obstacle(profile: Profile) -> str | None:
    """Why a column that looks like numbers or dates cannot be read as such."""
    if len(profile.kinds) > 1:
        (most, _), (other, _) = profile.counts.most_common(2)
        if most == "text" and profile.counts["text"] == profile.counts[other]:
            most, other = other, most
        if most == "text" or profile.zero_padded:
            return None
        return f"{profile.kinds[other]} is not a {most}. Correct or empty it to use the column"
    units = [example for unit, example in profile.units.items() if unit or "%" in profile.units]
    if len(units) > 1:
        return f"{units[0]} and {units[1]} are in different units"
    if "zoned" in profile.precisions and len(profile.precisions) > 1:
        local = min(e for precision, e in profile.precisions.items() if precision != "zoned")
        return f"{profile.precisions['zoned']} has a time zone and {local} has none"
    return None


def _text(profile: Profile, na_is_missing: bool, report: Report) -> TypedColumn:
    missing = ALWAYS_MISSING.intersection(profile.markers)
    # Among codes it is Namibia or North America.
    if na_is_missing and not profile.only_codes:
        missing |= {"NA"}
    if profile.twins:
        first, second = profile.twins
        report.note(f"in {quoted(profile.name)}, {first} and {second} count as different values.")
    return TypedColumn(profile.name, "VARCHAR", missing)


def _numbers(profile: Profile, conventions: Conventions, report: Report) -> TypedColumn | None:
    mark = conventions.decimal_separator(profile)
    sql_type = _number_type(profile, *profile.sizes[mark])
    if sql_type is None:
        return None
    if unit := max(profile.units):
        how = "as fractions: 5% is 0.05" if unit == "%" else f"as numbers, without {quoted(unit)}"
        report.note(f"read {quoted(profile.name)} {how}.")

    def respell(cell: str) -> str:
        number = read_number(cell)
        assert number
        return number.plain(mark)

    as_written = profile.plain_numbers and mark == "."
    missing = frozenset(profile.markers)
    return TypedColumn(profile.name, sql_type, missing, None if as_written else respell)


def _number_type(profile: Profile, whole: int, decimals: int) -> str | None:
    if profile.has_exponent:
        return "DOUBLE"
    if not decimals:
        # Longer whole numbers are ids, which text keeps exactly.
        return None if profile.beyond_64_bits else "BIGINT"
    if decimals > _MOST_EXACT_DECIMALS or whole + decimals > 38:
        return "DOUBLE"
    # The narrow type is faster, but a product of two such overflows at 18 digits.
    return f"DECIMAL({18 if whole <= 6 and decimals <= 2 else 38},{decimals})"


def _dates(profile: Profile, conventions: Conventions, report: Report) -> TypedColumn:
    order = conventions.date_order(profile)
    if example := profile.precisions.get("month"):
        report.note(f"in {quoted(profile.name)}, read months such as {example} as their first day.")

    def respell(cell: str) -> str:
        moment = read_moment(cell)
        assert moment
        return (moment.readings.get(order) or next(iter(moment.readings.values()))) + moment.clock

    timed = "TIMESTAMP" if "local" in profile.precisions else "DATE"
    sql_type = "TIMESTAMPTZ" if "zoned" in profile.precisions else timed
    missing = frozenset(profile.markers)
    return TypedColumn(profile.name, sql_type, missing, None if profile.iso_dates else respell)


def is_named_as_date(name: str) -> bool:
    words = name_words(name)
    named = _DAY_WORDS.intersection(words[:1] + words[-1:]) or name.endswith("日期")
    return bool(named) and words[-2:] != ("to", "date") and words[-1] not in ("id", "key")


def _numbered_days(profile: Profile, report: Report) -> TypedColumn | None:
    """Days spelt 20240331, or as a spreadsheet counts them, under a heading that says "date"."""
    missing = frozenset(profile.markers)
    cells = (profile.day_numbers or set()) - missing - {""}
    if not cells or not all(cell.isascii() and cell.isdigit() for cell in cells):
        return None
    if all(len(cell) == 8 and read_moment(_with_dashes(cell)) for cell in cells):
        return TypedColumn(profile.name, "DATE", missing, _with_dashes)
    if all(int(cell) in _SERIAL_DAYS for cell in cells):
        example = profile.kinds["number"]
        day = _serial_day(example.value)
        report.note(f"read {quoted(profile.name)} as spreadsheet days: {example} is {day}.")
        return TypedColumn(profile.name, "DATE", missing, _serial_day)
    return None


def _with_dashes(cell: str) -> str:
    return f"{cell[:4]}-{cell[4:6]}-{cell[6:]}"


def _serial_day(cell: str) -> str:
    return str(_SPREADSHEET_DAY_ZERO + timedelta(days=int(cell)))
