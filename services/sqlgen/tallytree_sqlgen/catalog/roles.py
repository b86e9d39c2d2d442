"""Decides what each column is good for, from its name and its values."""

import re
from datetime import UTC, date, datetime

from tallytree_sqlgen.catalog.model import Column, ColumnType, Role, TimeStorage
from tallytree_sqlgen.catalog.naming import Words, name_words, singular_words, word_set
from tallytree_sqlgen.catalog.profiles import ColumnProfile, TableProfile

KEY_WORDS = word_set("id uuid guid key code sku pk fk ид код артикул")
_CODE_ENDINGS = KEY_WORDS | word_set("no nr num number ref pin account номер")
_CODE_WORDS = word_set(
    "zip zipcode postcode postal postalcode phone telephone tel fax ssn isbn ean upc iban barcode "
    "rowid индекс телефон инн"
)
_CODE_SUFFIXES = ("编号", "编码", "代码", "单号", "号码", "邮编", "电话", "手机", "手机号")
_SERIAL_ENDINGS = word_set("line seq sequence serial")
_GLUED_NUMBER = re.compile(r"([a-z]{3,})(?:number|nbr)|(?:line|row|seq|order|item)(?:no|nr|num)")
_KIND_ENDINGS = word_set("status type kind category class tier flag gender sex статус тип")
_PROSE_ENDINGS = word_set(
    "description comment comments note notes text body message email address url описание адрес"
)
AMOUNT_WORDS = word_set(
    "amount balance bonus budget charge cost count discount distance donation duration expense "
    "fare fee goal grade height income measurement payment point population price profit quantity "
    "rating reading refund revenue salary sale score stock target tax temperature tip total value "
    "view vote wage weight click like visit"
)
_YEAR, _MONTH, _DAY, _HOUR = (1000, 2200), (0, 12), (0, 366), (0, 24)
_CALENDAR_RANGES = {
    **dict.fromkeys(("year", "yr", "год", "年", "年份", "年度"), _YEAR),
    **dict.fromkeys(("month", "месяц", "月", "月份"), _MONTH),
    **dict.fromkeys(("quarter", "квартал", "季度"), (1, 4)),
    **dict.fromkeys(("week", "неделя", "周"), (0, 53)),
    **dict.fromkeys(("day", "weekday", "dow", "день", "日"), _DAY),
    **dict.fromkeys(("hour", "час"), _HOUR),
    "minute": (0, 59),
}
CALENDAR_WORDS = frozenset(_CALENDAR_RANGES) | word_set("date period дата 日期")
_DATE_WORDS = word_set("date datetime timestamp dob дата")
_TIME_WORDS = _DATE_WORDS | word_set("at on time ts epoch created updated modified время")
_DURATION_WORDS = word_set("duration elapsed total cpu response wait run ns nanoseconds")
_UNIX_UNITS: dict[TimeStorage, int] = {"unix_seconds": 1, "unix_milliseconds": 1000}
# 1980 to 2100, which leaves out counts and dates spelt as 20240331.
_UNIX_RANGE = (315_532_800, 4_102_444_800)
_SPELT_HOUR = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])([01]\d|2[0-3])")

_NAMES = ("name", "fullname", "displayname", "название", "наименование", "фио", "名称", "姓名")
_TITLES = ("title", "label", "username", "заголовок", "имя", "标题", "名字")
_FIRST_NAMES = ("firstname", "givenname", "forename", "fname", "имя")
_LAST_NAMES = ("lastname", "familyname", "surname", "lname", "фамилия")


def label_columns(table: TableProfile) -> tuple[str, ...]:
    texts = {
        "".join(name_words(table.bare_name(column.name))): column
        for column in table.columns
        if column.type == "text"
    }

    def first_of(names: tuple[str, ...]) -> tuple[str, ...]:
        return next(((texts[name].name,) for name in names if name in texts), ())

    words = singular_words(table.name)
    stems = ("".join(words), *words[-1:])
    own = tuple(stem + ending for stem in stems for ending in (*_NAMES, "title"))
    first, last = first_of(_FIRST_NAMES), first_of(_LAST_NAMES)
    # A title comes after a person's names, because there it is a job.
    return first_of(_NAMES + own) or (first + last if first and last else first_of(_TITLES))


def describe_column(
    column: ColumnProfile, table: TableProfile, *, is_label: bool, refers: bool, referred_to: bool
) -> Column:
    """`refers` and `referred_to` say that it is at one end of a relationship."""
    kind: ColumnType = "boolean" if _is_flag(column) else column.type
    minimum, maximum = column.minimum, column.maximum
    storage = column.time_storage or _unix_storage(column)
    role: Role
    if storage:
        role = "time"
        kind = "date" if storage == "date" else "timestamp"
        if storage in _UNIX_UNITS:
            minimum, maximum = (_unix_day(end, storage) for end in (minimum, maximum))
    elif kind == "boolean":
        role = "category"
    elif is_label or (kind == "binary" and not (refers or referred_to)):
        role = "label"
    elif kind == "text":
        role = _text_role(column, table, referred_to)
    else:
        role = _number_role(column, table, refers or referred_to)
    values = column.values if kind == "text" else ()
    return Column(
        name=column.name,
        type=kind,
        role=role,
        unique=column.unique,
        has_nulls=column.has_nulls,
        has_blanks=column.has_blanks,
        distinct_count=column.distinct_count,
        values=tuple(value for value in values if isinstance(value, str) and value.strip()),
        minimum=minimum,
        maximum=maximum,
        time_storage=storage,
        declared_type=column.declared_type,
    )


def _text_role(column: ColumnProfile, table: TableProfile, referred_to: bool) -> Role:
    words = name_words(column.name)
    if referred_to or table.primary_key == (column.name,) or _is_named_as_code(words):
        return "id"
    varied = column.distinct_count > max(20, table.row_count * 0.9)
    too_long = column.distinct_count > 0 and not column.values
    is_prose = too_long or _PROSE_ENDINGS.intersection(words[-1:])
    return "label" if varied or is_prose else "category"


def _number_role(column: ColumnProfile, table: TableProfile, is_key: bool) -> Role:
    words = name_words(table.bare_name(column.name))
    if _is_calendar_part(column, words):
        return "category"
    if is_key or column.name in table.primary_key or _is_named_as_code(words):
        return "id"
    if column.type == "integer" and (_numbers_its_rows(column, table) or _is_serial(words)):
        return "id"
    if _is_named_as_date(column, words) or _is_clock_reading(column, words):
        return "category"
    is_kind = column.type == "integer" and _KIND_ENDINGS.intersection(words[-1:])
    return "category" if is_kind and "per" not in words else "measure"


def _is_named_as_code(words: Words) -> bool:
    if not words:
        return False
    if words[-1].isdigit():
        return _is_named_as_code(words[:-1])
    return (
        (words[-1] in _CODE_ENDINGS and "per" not in words)
        or words[0] in ("id", "ид", "код", "номер")
        or words[-1] in _CODE_WORDS
        or words[-1] == "mobile" == words[0]
        or words[-1].endswith(_CODE_SUFFIXES)
        or bool(re.fullmatch(r"[a-z]{3,}(er|ct|nt|em|ee|ce|on|ry|ie|re)id", words[-1]))
    )


def _is_serial(words: Words) -> bool:
    """Such as `linenumber`, `seqno` or `order_line`, but not `totalnumber` or `cost_per_line`."""
    if not words or "per" in words or AMOUNT_WORDS.intersection(words):
        return False
    glued = _GLUED_NUMBER.fullmatch(words[-1])
    return words[-1] in _SERIAL_ENDINGS or bool(glued and glued[1] not in AMOUNT_WORDS)


def _numbers_its_rows(column: ColumnProfile, table: TableProfile) -> bool:
    """Such as `ticket` in `tickets`, but not `score` in `scores`."""
    words, own = singular_words(column.name), singular_words(table.name)
    if "".join(words) == "".join(own) + "id":
        return True
    return words == own and not AMOUNT_WORDS.intersection(words)


def _within(column: ColumnProfile, low: float, high: float) -> bool:
    ends = (column.minimum, column.maximum)
    return all(isinstance(end, int | float) and low <= end <= high for end in ends)


def _is_calendar_part(column: ColumnProfile, words: Words) -> bool:
    if len(words) == 1 and words[0] in _CALENDAR_RANGES:
        return True
    if {"per", "rate", "count"}.intersection(words) or AMOUNT_WORDS.intersection(words):
        return False
    ranges = [_CALENDAR_RANGES[word] for word in words if word in _CALENDAR_RANGES]
    if _MONTH in ranges:
        ranges.append((100001, 220012))
    whole = all(isinstance(value, int | float) and value % 1 == 0 for value in column.values)
    return whole and any(column.minimum is None or _within(column, *span) for span in ranges)


def _is_named_as_date(column: ColumnProfile, words: Words) -> bool:
    if "DATE" in column.declared_type or "TIMESTAMP" in column.declared_type:
        return True
    ends = words[:1] + words[-1:]
    named = _DATE_WORDS.intersection(ends) or column.name.endswith("日期")
    return bool(named) and words[-2:] != ("to", "date")


def _is_clock_reading(column: ColumnProfile, words: Words) -> bool:
    """Such as 1745 for a quarter to six."""
    readings = [value for value in column.values if isinstance(value, int)]
    return (
        "time" in words
        and len(readings) > 50
        and _within(column, 0, 2400)
        and max(readings) > 1200
        and all(reading % 100 < 60 for reading in readings)
    )


def _is_flag(column: ColumnProfile) -> bool:
    named = name_words(column.name)[:1] in (("is",), ("has",)) or "BOOL" in column.declared_type
    in_range = column.minimum is None or _within(column, 0, 1)
    return named and column.type == "integer" and in_range and not column.has_blanks


def _unix_storage(column: ColumnProfile) -> TimeStorage | None:
    words = name_words(column.name)
    named = (
        _TIME_WORDS.intersection(words)
        or column.name.endswith(("时间", "时间戳"))
        or _is_named_as_date(column, words)
    )
    if not named or _DURATION_WORDS.intersection(words) or _is_named_as_code(words):
        return None
    if AMOUNT_WORDS.intersection(words[-1:]):
        return None
    if all(_SPELT_HOUR.fullmatch(str(value)) for value in column.values):
        return None
    for storage, unit in _UNIX_UNITS.items():
        if _within(column, _UNIX_RANGE[0] * unit, _UNIX_RANGE[1] * unit):
            return storage
    return None


def _unix_day(instant: float | date | None, storage: TimeStorage) -> date:
    assert isinstance(instant, int | float)
    return datetime.fromtimestamp(instant / _UNIX_UNITS[storage], UTC).date()
