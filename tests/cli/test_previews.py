from datetime import date
from decimal import Decimal

import pytest

from tallytree import Result
from tallytree_cli.display.cells import format_column
from tallytree_cli.display.tables import show_preview
from tallytree_cli.display.terminal import console


@pytest.mark.parametrize(
    ("cells", "shown"),
    [
        ([523.0600000000003, 190.1, 7], ["523.06", "190.10", "7.00"]),
        ([3.0, 40.0], ["3", "40"]),
        ([0.25, 0.5], ["0.25", "0.50"]),
        ([12.5, 0.00123456], ["12.50000", "0.00123"]),
        ([1.5, 4e-9, -0.0], ["1.50", "4e-09", "0.00"]),
        ([0.99999], ["1.00"]),
        ([1.2345e22], ["1.23e+22"]),
        ([2024, 9007199254740993], ["2024", "9007199254740993"]),
        ([Decimal("12345678901234567.891")], ["12345678901234567.891"]),
        ([None, True, date(2024, 3, 1), b"ab"], ["null", "true", "2024-03-01", "<2 bytes>"]),
        (["two\nlines", "\x9b2J\u202e"], ["two lines", r"\x9b2J\u202e"]),
    ],
)
def test_cells_read_well_and_no_small_number_reads_zero(cells, shown):
    assert format_column(cells) == shown


@pytest.fixture
def preview(capsys):
    def lines(columns, rows, width):
        console().width = width
        show_preview(Result("c1", "", "table", "", columns, rows, False))
        return capsys.readouterr().out.splitlines()

    yield lines
    console.cache_clear()


def test_a_preview_lines_up_numbers_and_counts_the_rest(preview):
    lines = preview(("city", "n"), [("Oslo", 10**n) for n in range(3)] * 9, 80)

    assert lines[2:5] == ["Oslo     1", "Oslo    10", "Oslo   100"]
    assert lines[22:] == ["… and 7 more rows; --json has them."]


def test_a_narrow_terminal_cuts_text_and_columns_but_no_number(preview):
    lines = preview(("note", "a", "b", "c"), [("word " * 30, *[123456789.25] * 3)], 50)

    assert lines[2].split()[-2:] == ["123456789.25"] * 2
    assert "…" in lines[2]
    assert max(map(len, lines)) <= 50
    assert lines[3] == "… and 1 more column; --json has them."
