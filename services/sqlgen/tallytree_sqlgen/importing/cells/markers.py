"""Words that stand for no value, or for true and false."""

from typing import Literal

from tallytree_sqlgen.importing.cells.dates import read_moment
from tallytree_sqlgen.importing.cells.numbers import read_number

# No one's name, so they are missing values in a text column too.
ALWAYS_MISSING = frozenset(
    {"NULL", "null", "(null)", "\\N", "N/A", "n/a", "NaN", "<NA>", "н/д", "Н/Д"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
    | {"#Н/Д", "#ДЕЛ/0!", "#ЗНАЧ!", "#ССЫЛКА!"}
)
_MISSING_AMONG_NUMBERS = frozenset(
    {marker.lower() for marker in ALWAYS_MISSING}
    | {"", "na", "n.a.", "none", "nil", "nat", "missing", "unknown", "?", "/", ".", "..", "..."}
    | {"-", "--", "---", "–", "—", "——", "…", "$-", "$ -", "0000-00-00", "0000-00-00 00:00:00"}
    | {"inf", "-inf", "+inf", "infinity", "-infinity", "нет данных", "нет", "无", "暂无", "空"}
)
BOOLEANS = {"true": "true", "false": "false", "истина": "true", "ложь": "false"}

Kind = Literal["missing", "number", "date", "boolean", "text"]


def is_missing(cell: str) -> bool:
    """Whether it stands for no value in a column of numbers, dates or flags."""
    return cell.lower() in _MISSING_AMONG_NUMBERS


def kind_of(cell: str) -> Kind:
    if is_missing(cell):
        return "missing"
    if cell.lower() in BOOLEANS:
        return "boolean"
    if read_number(cell):
        return "number"
    return "date" if read_moment(cell) else "text"
