from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from tallytree.errors import InvalidArgument
from tallytree_sqlgen.importing.options import FileOptions
from tests.support.errors import fails_with


@pytest.fixture
def import_cells(import_text):
    def run(cells, name="value", delimiter=";", **options):
        lines = (f'row{delimiter}"{cell}"' for cell in [name, *cells])
        imported = import_text("\n".join(lines), **options)
        return imported.table.column(name), imported.notes

    return run


NUMBERS = [
    (["1,234.5", "(12)", "7-", "−3", "+4", ".5"], ["1234.5", "-12", "-7", "-3", "4", "0.5"]),
    (["1 234,5 ₽", "1\xa0000", "2.000", "0,125"], ["1234.5", "1000", "2000", "0.125"]),
    (["1'234.50", "12,34,567", "１２"], ["1234.5", "1234567", "12"]),
    (["-$5", "$-6", "$(7)", "($8.10)"], ["-5", "-6", "-7", "-8.1"]),
    (["12%", "0.5 %"], ["0.12", "0.005"]),
    (["1.5e3", "2E-2"], ["1500", "0.02"]),
    (["12345678901234567.89", "0.01"], ["12345678901234567.89", "0.01"]),
    (["9007199254740993", "-9223372036854775807"], ["9007199254740993", "-9223372036854775807"]),
]


@pytest.mark.parametrize(("cells", "values"), NUMBERS)
def test_numbers_are_read_exactly(import_cells, cells, values):
    assert import_cells(cells)[0] == list(map(Decimal, values))


@pytest.mark.parametrize(
    "cells",
    [
        ["00123", "45678"],
        ["18446744073709551616", "1"],
        ["+79161234567", "+4930123456"],
        ["12E345", "1E5"],
        ["1.2.10", "1.3.11"],
        ["2011-12", "2001-02"],
        ["NA", "DE", "FR"],
        ["None", "-", "Gold"],
        ["1.0e999", "2.0e999"],
    ],
)
def test_codes_stay_as_written(import_cells, cells):
    assert import_cells(cells)[0] == cells


def test_every_spelling_of_a_day_is_read(import_cells):
    cells = ["2024-03-05", "2024/3/5", "2024.03.05", "5 March 2024", "Mar 5th, 2024", "05-Mar-24"]
    cells += ["Tue, 5 Mar 2024", "5 марта 2024 г.", "5 мар. 2024", "2024年3月5日"]
    assert import_cells(cells)[0] == [date(2024, 3, 5)] * len(cells)


@pytest.mark.parametrize("cells", [["20240305", "20241231"], ["45356", "45657"]])
def test_numbers_are_days_only_under_a_heading_that_says_so(import_cells, cells):
    assert import_cells(cells, "order date")[0] == [date(2024, 3, 5), date(2024, 12, 31)]
    assert import_cells(cells, "amount")[0] == list(map(int, cells))


def test_a_month_is_its_first_day(import_cells):
    values, notes = import_cells(["2024-03", "March 2024", "март 2024", "2024年3月"])
    assert values == [date(2024, 3, 1)] * 4
    assert "first day" in notes


def test_times_keep_their_clock_and_offsets_give_instants(import_cells):
    cells = ["3/25/2024 6:05 PM", "2024-03-25T18:05:00", "2024年3月25日 下午6:05", "2024-03-25"]
    assert import_cells(cells)[0] == [datetime(2024, 3, 25, 18, 5)] * 3 + [datetime(2024, 3, 25)]
    cells = ["2024-06-30T17:30Z", "2024-07-01 01:30:00+0800"]
    assert import_cells(cells)[0] == [datetime(2024, 6, 30, 17, 30, tzinfo=UTC)] * 2


@pytest.mark.parametrize(
    ("cells", "saying", "options", "value"),
    [
        (["01/02/2024", "03/04/2024"], "--date-order dmy", {"date_order": "dmy"}, date(2024, 2, 1)),
        (["01/02/2024"], "--date-order mdy", {"date_order": "mdy"}, date(2024, 1, 2)),
        (["24/02/01"], "--date-order ymd", {"date_order": "ymd"}, date(2024, 2, 1)),
        (
            ["13/02/2024", "02/13/2024"],
            "different orders",
            {"date_order": "dmy"},
            date(2024, 2, 13),
        ),
        (["1.234", "5"], "--decimal-separator", {"decimal_separator": ","}, 1234),
        (["1,234"], "--decimal-separator", {"decimal_separator": ","}, Decimal("1.234")),
        (["1.234", "1,5", "2.5"], "--decimal-sep", {"decimal_separator": "."}, Decimal("1.234")),
    ],
)
def test_an_ambiguous_value_is_named_with_the_option_that_settles_it(
    import_cells, cells, saying, options, value
):
    with fails_with(InvalidArgument, "AMBIGUOUS_FILE", f'"{cells[0]}" on line 2.*{saying}'):
        import_cells(cells)
    assert import_cells(cells, **options)[0][0] == value


def test_a_comma_separated_file_has_decimal_points_unless_they_look_like_thousands(import_cells):
    values, notes = import_cells(["1.234", "2.500"], delimiter=",")
    assert values == [Decimal("1.234"), Decimal("2.5")]
    assert "import the file again with that decimal separator" in notes
    assert "--" not in notes
    with fails_with(InvalidArgument, "AMBIGUOUS_FILE"):
        import_cells(["1.234", "950"], delimiter=",")


def test_another_column_settles_the_convention(import_text):
    table = import_text("a;b;c;d\n1.234;2,5;01/02/2024;01/13/2024\n").table
    assert table.rows == [(1234, Decimal("2.5"), date(2024, 1, 2), date(2024, 1, 13))]


def test_missing_values_are_null_but_namibia_is_not(import_text):
    imported = import_text("code,city,units\nNA,NA,NA\nDE,Bonn,-\nFR,#N/A,3\n")
    assert imported.table.rows == [("NA", None, None), ("DE", "Bonn", None), ("FR", None, 3)]
    assert '"NA" on line 2' in imported.notes


@pytest.mark.parametrize(
    ("cells", "saying"),
    [
        (["1", "2", "about 3"], '"about 3" on line 4 is not a number'),
        (["$1", "€2"], "different units"),
        (["5%", "0.2"], "different units"),
        (["2024-01-01", "2024-01-02", "2024-02-30"], '"2024-02-30" on line 4 is not a date'),
        (["2024-01-01 10:00Z", "2024-01-01 11:00"], "has a time zone"),
        (["Oslo", "OSLO"], "count as different values"),
    ],
)
def test_a_column_that_cannot_be_trusted_stays_text_with_a_note(import_cells, cells, saying):
    values, notes = import_cells(cells)
    assert values == cells
    assert saying in notes


def test_texts_that_look_the_same_are_the_same(import_cells):
    assert set(import_cells(["São Paulo", "Sa\u0303o\xa0Paulo", " São Paulo\0"])[0]) == {
        "São Paulo"
    }


def test_the_last_row_counts_as_much_as_the_first(import_text):
    body = "".join(f"{n},{n},{n},01/02/2024,2024-01-01 10:00:00\n" for n in range(1, 45_000))
    table = import_text(
        f"a,b,c,d,e\n{body}0.125,007,{2**63},01/13/2024,2024-01-01 25:00:00\n"
    ).table
    assert list(table.types.values()) == ["DECIMAL(38,3)", "VARCHAR", "VARCHAR", "DATE", "VARCHAR"]
    assert len(table.rows) == 45_000
    assert table.rows[0][3] == date(2024, 1, 2)
    assert table.rows[-1][:3] == (Decimal("0.125"), "007", str(2**63))


@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        *((name, "北京 Тверь") for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")),
        *(("cp1251", word) for word in ("Москва", "Нижний Новгород", "ООО «Ёлка» № 5", "Тула")),
        *(("gbk", word) for word in ("北京", "广东省深圳市", "A型（大）")),
        *(("cp1252", word) for word in ("Zürich", "São Paulo – €", "Größe", "café", "£")),
    ],
)
def test_the_encoding_is_detected(import_text, encoding, word):
    assert import_text(f"name,units\n{word},1\n".encode(encoding)).table.rows == [(word, 1)]


def test_an_unclear_encoding_is_asked_about(import_text):
    content = "name,units\nОслО,1\nмОСКВА,2\n".encode("cp866")
    with fails_with(InvalidArgument, "AMBIGUOUS_FILE", "line 2.*--encoding"):
        import_text(content)
    assert import_text(content, encoding="cp866").table.column("name") == ["ОслО", "мОСКВА"]


def test_a_damaged_line_in_utf_8_is_named(import_text):
    content = "name,units\nТверь,1\nОмск,2\n".encode() + b"\xff,3\n"
    for options in ({}, {"encoding": "utf-8"}):
        with fails_with(InvalidArgument, "NOT_A_DATABASE", "line 4"):
            import_text(content, **options)


@pytest.mark.parametrize(
    "options",
    [
        {"date_order": "dym"},
        {"decimal_separator": ";"},
        {"encoding": "klingon"},
        {"encoding": "base64"},
        {"delimiter": ";;"},
        {"delimiter": '"'},
    ],
)
def test_options_check_themselves(options):
    with fails_with(InvalidArgument, "INVALID_FILE_OPTIONS"):
        FileOptions(**options)
