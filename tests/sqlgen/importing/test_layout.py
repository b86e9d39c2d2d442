from datetime import date
from decimal import Decimal

import pytest

from tallytree.errors import InvalidArgument
from tests.support.errors import fails_with

HEADER = "city,day,units,amount\n"
FIRST, SECOND, THIRD = (
    "Oslo,2024-02-01,3,1234.5\n",
    "Cork,2024-02-13,12,-7.25\n",
    "Lyon,2024-03-25,2000,20\n",
)
BODY = FIRST + SECOND + THIRD
CLEAN = HEADER + BODY
ROWS = [
    ("Oslo", date(2024, 2, 1), 3, Decimal("1234.5")),
    ("Cork", date(2024, 2, 13), 12, Decimal("-7.25")),
    ("Lyon", date(2024, 3, 25), 2000, Decimal(20)),
]
GERMAN = "Oslo;01.02.2024;3;1.234,50 €\nCork;13.02.2024;12;-7,25 €\nLyon;25.03.2024;2.000;20 €\n"
AMERICAN = 'Oslo,2/1/2024,3,"$1,234.50"\nCork,2/13/2024,12,($7.25)\nLyon,3/25/2024,"2,000",$20\n'

# Each file, and what its notes must say.
SAVED = {
    "clean": (CLEAN, ""),
    "windows line ends": (CLEAN.replace("\n", "\r\n"), ""),
    "old mac line ends": (CLEAN.replace("\n", "\r"), ""),
    "tabs": (CLEAN.replace(",", "\t"), ""),
    "bars": (CLEAN.replace(",", "|"), ""),
    "padding": (CLEAN.replace(",", " ,  ").replace("Oslo", '"Oslo"'), ""),
    "trailing delimiters": (CLEAN.replace("\n", ",,\n"), ""),
    "empty first column": ("".join("," + line for line in CLEAN.splitlines(True)), ""),
    "sep line": ("sep=;\n" + CLEAN.replace(",", ";"), ""),
    "german": (HEADER.replace(",", ";") + GERMAN, 'without "€"'),
    "german with a title": ("Sales, all, 2024\n" + HEADER.replace(",", ";") + GERMAN, "line 1"),
    "american": (HEADER + AMERICAN, 'without "$"'),
    "title": ("Sales report\n\n" + CLEAN, 'above the table: line 1 ("Sales report")'),
    "padded title": ("Sales report,,,\n,,,\n" + CLEAN, "above the table: line 1"),
    "facts on top": ("Report,Sales\nYear,2024\nMade:,2024-04-01\n" + CLEAN, "lines 1"),
    "units": (HEADER + ",,pcs,(EUR)\n" + BODY, "row of units: line 2"),
    "rule": (HEADER + "----,---,-----,------\n" + BODY, "blank rows: line 2"),
    "blank rows": (HEADER + FIRST + "\n,,,\n" + SECOND + THIRD + "\n", "blank rows: lines 3, 4"),
    "repeated header": (HEADER + FIRST + HEADER + SECOND + THIRD, "header: line 3"),
    "joined files": (HEADER + FIRST + "\ufeff" + HEADER + SECOND + THIRD, "header: line 3"),
    "total": (CLEAN + "Total,,2015,1247.25\n", 'totals: line 5 ("Total")'),
    "russian total": (CLEAN + "ИТОГО:,,2015,1247.25\n", "totals: line 5"),
    "chinese total": (CLEAN + "合 计,,2015,1247.25\n", "totals: line 5"),
    "total under the dates": (CLEAN + ",Всего за год,2015,1247.25\n", "totals: line 5"),
    "all cities": (CLEAN + "All cities,,2015,1247.25\n", 'totals: line 5 ("All cities")'),
    "stale total": (CLEAN + "Grand Total,,1,1\n", "totals: line 5"),
    "unlabelled total": (CLEAN + ",,2015,1247.25\nSource: tills\n", "totals: line 5"),
    "subtotals": (
        HEADER + FIRST + SECOND + "Feb Total,,15,1227.25\n" + THIRD + "Mar Total,,2000,20\n",
        'totals: lines 4 ("Feb Total"), 6',
    ),
    "footnote": (CLEAN + "\nFigures are provisional\n", "notes: line 6"),
    "long footnote": (CLEAN + "Note: a, b, c, d, e, f\n", "notes: line 5"),
    "russian footnote": (CLEAN + "Источник: касса,,,\n", "notes: line 5"),
    "chinese footnote": (CLEAN + "注：不含税,,,\n", "notes: line 5"),
}


@pytest.mark.parametrize(("text", "note"), SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_gives_the_clean_table(import_text, text, note):
    imported = import_text(text)
    assert imported.table.types == {
        "city": "VARCHAR",
        "day": "DATE",
        "units": "BIGINT",
        "amount": "DECIMAL(18,2)",
    }
    assert imported.table.rows == ROWS
    assert note in imported.notes if note else not imported.notes


@pytest.mark.parametrize(
    ("text", "kept", "note"),
    [
        ("firm,sales\nShell,10\nTotal,25\nEni,7\n", ["Shell", "Total", "Eni"], "kept as data"),
        ("firm,sales\nShell,10\nEni,7\nTotal,25\n", ["Shell", "Eni", "Total"], "kept as data"),
        ("id,firm,sales\n1,A,10\n2,B,7\n3,Total,25\n", ["A", "B", "Total"], "kept as data"),
        ("firm,sales\nA,1\nB,2\nTotal,3\nTotal,9\nC,1\n", [*"AB", "Total", "Total", "C"], "kept"),
        ("firm,sales\nShell,10\nTotal Wine,4\n", ["Shell", "Total Wine"], ""),
        ("firm,sales\nShell,10\nEni,7\nAll Saints,4\n", ["Shell", "Eni", "All Saints"], ""),
        ("firm,sales\nA,110\nB,220\nC,35\nВсе фирмы,365\n", [*"ABC"], "totals: line 5"),
        ("firm,sales\nA,110\nB,220\nC,35\nWorld,365\n", [*"ABC", "World"], 'line 5 ("World"), th'),
        ("firm,sales\nWorld,3.5\nA,1\nB,2\nC,0.5\n", ["World", *"ABC"], "count it twice"),
        ("firm,city,n\nA,x,1\n,y,2\nB,z,4\n,w,8\n", ["A", None, "B", None], "the value above"),
        ("firm,sales\nShell,10\nEni,\n", ["Shell", "Eni"], "only one cell"),
        ("firm,sales\nShell,10\nTotal,25\nEni,7\nTotal,42\n", ["Shell", "Total", "Eni"], "line 5"),
        ("firm,sales\nA,33\nB,33\nC,33\nTotal,100\nAverage,33\n", [*"ABC"], "totals: lines 5"),
        ("firm,sales\n合计,17\nShell,10\nEni,7\n", ["Shell", "Eni"], "totals: line 2"),
        ("firm,sales\nShell,10\nEni,7\n,17\n", ["Shell", "Eni"], "totals: line 4"),
        ("a,b,firm,sales\nx,y,A,110\nx,y,B,7\nx,y,Total,117\n", [*"AB"], "totals: line 4"),
        ("firm,sales\nShell,10\nEni,7\n,5\n", ["Shell", "Eni", None], ""),
    ],
)
def test_a_row_called_total_is_judged_by_its_figures(import_text, text, kept, note):
    imported = import_text(text)
    assert imported.table.column("firm") == kept
    assert note in imported.notes


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("a,A,,a_2\n1,2,3,4\n", ["a", "A_3", "column_3", "a_2"], 1),
        ("Oslo,3\nCork,4\nLyon,5\n", ["column_1", "column_2"], 3),
        ("city,2023,2024\nOslo,3,4\nCork,5,6\n", ["city", "2023", "2024"], 2),
        ("city,1,2,3\nOslo,3,4,9\nCork,5,6,8\n", ["city", "1", "2", "3"], 2),
        ("city,units\n\nOslo,2000\nCork,5\nLyon,6\nBern,7\n", ["city", "units"], 4),
        (",units\nOslo,2000\nCork,5\nLyon,6\nBern,7\n", ["column_1", "units"], 4),
        (",city,units\n0,Oslo,soon\n1,Cork,5\n2,Lyon,6\n", ["column_1", "city", "units"], 3),
        ("Made by,Sales\nYear,2024\n\ncity,units\nOslo,3\nCork,5\nBern,1\n", ["city", "units"], 3),
        ("Staff list\n\nname,team\nAda,red\nBen,blue\n", ["name", "team"], 2),
        (
            "city,Plan,,Fact,\n,Q1,Q2,Q1,Q2\nOslo,1,2,3,4\nCork,5,6,7,8\n",
            ["city", "Plan Q1", "Plan Q2", "Fact Q1", "Fact Q2"],
            2,
        ),
        ('"a""b","two\nlines",销售额\nx,1,2\n', ['a"b', "two lines", "销售额"], 1),
        ("city;amount, EUR\nOslo;1,5\nCork;2,5\n", ["city", "amount, EUR"], 2),
        ("city,tags\nOslo,a;b\nCork,c;d\n", ["city", "tags"], 2),
        ("amount\n1,5\n2,5\n3\n", ["amount"], 3),
    ],
)
def test_the_header_is_found_and_every_column_is_named(import_text, text, names, rows):
    table = import_text(text).table
    assert (list(table.types), len(table.rows)) == (names, rows)


def test_quoted_cells_keep_their_delimiters_marks_and_line_breaks(import_text):
    table = import_text('id,text\n1,"a, ""b""\n\nc"\n2,5" nail\n3,\\\n').table
    assert table.column("text") == ['a, "b"\n\nc', '5" nail', "\\"]


def test_a_short_row_is_kept_with_a_note(import_text):
    imported = import_text(HEADER + FIRST + "Cork,2024-02-13\n" + THIRD)
    assert imported.table.column("units") == [3, None, 2000]
    assert "short rows with missing values: line 3" in imported.notes


@pytest.mark.parametrize(
    ("text", "saying"),
    [
        (CLEAN + "Washington, DC,2024-04-01,1,1\n", "line 5 has 5 cells, but the header has 4"),
        (HEADER + '"' + BODY, "quotation mark on line 2"),
        (HEADER + '"' + FIRST + '"Cork",2024-02-13,1,1\n', "quotation mark on line 2"),
        (HEADER, "no rows of data"),
        ("", "no rows of data"),
        ("<html><table></table></html>", "HTML"),
        (bytes(4000), "not a text file"),
    ],
    ids=["long row", "open quote", "stray quote", "header only", "empty", "html", "binary"],
)
def test_a_broken_file_is_refused_rather_than_read_in_part(import_text, text, saying):
    with fails_with(InvalidArgument, "NOT_A_DATABASE", saying):
        import_text(text)


def test_two_equally_good_delimiters_are_asked_about(import_text):
    text = "a,b;c\nx,y;z\n"
    with fails_with(InvalidArgument, "AMBIGUOUS_FILE", "line 1.*--delimiter"):
        import_text(text)
    assert import_text(text, delimiter=";").table.rows == [("x,y", "z")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Minutes\n\nWe met at ten, and left at noon.\nAnn will send the figures.\n"),
        ("a.txt", "Dear team, hello.\nThanks to all who came, it was good.\nSee you\n"),
        ("a.txt", "To do\n- milk\n- eggs\n"),
        ("a.txt", "今天开会讨论了预算。\n明天继续。\n"),
        ("a.csv", "It was a long day at work.\nThen the server went down, twice.\n"),
    ],
)
def test_prose_is_no_table(import_text, name, text):
    with fails_with(InvalidArgument, "NOT_A_DATABASE", "not as a table"):
        import_text(text, name)


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("a.txt", "Sales report\ncity,units\nOslo,3\nCork,4\n", {}),
        ("a.txt", "id, remark\n1, It came a day late.\n2, We will order it again.\n", {}),
        ("a.txt", "city\nOslo\nCork\n", {"delimiter": ","}),
        ("a.csv", "remark\nIt came a day late.\nWe will order it again.\n", {}),
    ],
)
def test_a_table_is_no_prose(import_text, name, text, options):
    assert len(import_text(text, name, **options).table.rows) == 2
