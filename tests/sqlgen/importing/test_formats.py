from datetime import date, datetime
from decimal import Decimal
from zipfile import ZipFile

import duckdb
import openpyxl
import pytest

from tallytree.errors import Cancelled, InvalidArgument, NotFound
from tallytree_sqlgen.importing.importer import import_files
from tallytree_sqlgen.importing.listing import files_in
from tallytree_sqlgen.importing.options import FileOptions
from tests.support.errors import fails_with


def workbook_of(**sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return workbook


def test_each_visible_sheet_is_a_table_with_its_own_types(tmp_path, import_path):
    workbook = workbook_of(
        Orders=[
            ["Orders of 2024"],
            [],
            ["code", "day", "at", "weight", "paid", "size"],
            ["007", date(2024, 2, 1), datetime(2024, 2, 1, 9, 30), 1.234, True, 1.5],
            ["010", date(2024, 2, 3), datetime(2024, 2, 3), 0.1 + 0.2, False, "XL"],
            ["Total", None, None, 1.534],
        ],
        Cities=[["name"], ["Oslo"]],
        Empty=[],
        Secret=[["pin"], [1]],
    )
    workbook["Secret"].sheet_state = "hidden"
    workbook.save(tmp_path / "book.xlsx")
    imported = import_path(tmp_path / "book.xlsx")
    assert set(imported.tables) == {"Orders", "Cities"}
    assert imported.tables["Orders"].rows == [
        ("007", date(2024, 2, 1), datetime(2024, 2, 1, 9, 30), Decimal("1.234"), True, "1.5"),
        ("010", date(2024, 2, 3), datetime(2024, 2, 3), Decimal("0.3"), False, "XL"),
    ]
    for note in ('hidden sheet "Secret"', '"Empty": made no table', "totals: line 6"):
        assert note in imported.notes


def test_a_merged_label_fills_its_rows_and_a_merged_amount_counts_once(tmp_path, import_path):
    rows = [["city", "units", None, "freight"], [None, "plan", "fact"]]
    workbook = workbook_of(Sheet1=[*rows, ["Oslo", 1, 2, 50], [None, 3, 4], ["Cork", 5, 6, 7]])
    for cells in ("A1:A2", "B1:C1", "D1:D2", "A3:A4", "D3:D4"):
        workbook["Sheet1"].merge_cells(cells)
    workbook.save(tmp_path / "plan.xlsx")
    table = import_path(tmp_path / "plan.xlsx").tables["plan"]
    assert list(table.types) == ["city", "units plan", "units fact", "freight"]
    assert table.rows == [("Oslo", 1, 2, 50), ("Oslo", 3, 4, None), ("Cork", 5, 6, 7)]


def test_a_stray_cell_far_out_is_refused_before_it_fills_the_memory(tmp_path, import_path):
    workbook = workbook_of(Data=[["a"], [1]])
    workbook["Data"]["Z1000000"] = "x"
    workbook.save(tmp_path / "vast.xlsx")
    with fails_with(InvalidArgument, "NOT_A_DATABASE", "row 1,000,000 and column 26"):
        import_path(tmp_path / "vast.xlsx")


def test_an_opendocument_sheet_is_read(tmp_path, import_path):
    text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    number = '<table:table-cell office:value-type="float" office:value="1.234"/>'
    rows = (text.format("city") + text.format("weight"), text.format("Oslo") + number)
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with ZipFile(tmp_path / "parcels.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Sent">{body}</table:table>')
    assert import_path(tmp_path / "parcels.ods").tables["Sent"].rows == [("Oslo", Decimal("1.234"))]


def test_text_that_is_named_as_a_workbook_is_read_as_text(import_text):
    assert import_text("city\tunits\nOslo\t3\n", "export.xls").table.rows == [("Oslo", 3)]


def test_json_lines_give_a_column_for_every_key(import_text):
    table = import_text(
        '{"id": 9007199254740993, "price": 12345678901234567.89, "to": {"city": "Total"}}\n\n'
        '{"id": 2, "price": 1.234, "tags": ["北京", 1], "day": "2024-03-05", "to": {}}\n',
        "events.jsonl",
    ).table
    assert list(table.types) == ["id", "price", "to_city", "tags", "day"]
    assert table.rows == [
        (9007199254740993, Decimal("12345678901234567.89"), "Total", None, None),
        (2, Decimal("1.234"), None, '["北京", 1]', date(2024, 3, 5)),
    ]


def test_parquet_keeps_its_types_whatever_the_file_is_called(tmp_path, import_path):
    row = "9007199254740993 AS id, 1.10 AS price, DATE '2024-03-05' AS day, [1, 2] AS tags"
    for name, query in (("a[1]", f"SELECT {row}"), ("a1", "SELECT 0 AS other")):
        duckdb.connect().sql(query).write_parquet(str(tmp_path / f"{name}.parquet"))
    table = import_path(tmp_path / "a[1].parquet").table
    assert table.rows == [(9007199254740993, Decimal("1.10"), date(2024, 3, 5), "[1,2]")]


@pytest.mark.parametrize(
    ("name", "content", "saying"),
    [
        ("a.xlsx", b"PK\x03\x04 cut short", "damaged"),
        ("a.xls", b"\xd0\xcf\x11\xe0 cut short", "damaged"),
        ("a.parquet", b"PAR1 cut short", "damaged"),
        ("a.jsonl", b'{"a": 1}\n{"a": \n', "line 2"),
        ("a.jsonl", b"[1]\n", "line 1"),
        ("a.jsonl", b'{"": null}\n', "no rows of data"),
        ("a.pdf", b"%PDF", "Found no CSV"),
    ],
)
def test_a_damaged_file_is_named(import_text, name, content, saying):
    with fails_with(InvalidArgument, "NOT_A_DATABASE", saying):
        import_text(content, name)


def test_a_folder_gives_a_table_for_each_file_and_names_the_rest(tmp_path, import_path):
    folder = tmp_path / "shop"
    (folder / "old").mkdir(parents=True)
    for name in ("orders.CSV", "orders.tsv", ".hidden.csv", "~$cities.xlsx", "README.txt"):
        (folder / name).write_text("id\n1\n")
    workbook_of(Export=[["name"], ["Oslo"]]).save(folder / "cities.xlsx")
    (tmp_path / "private.csv").write_text("pin\n1\n")
    (folder / "link.csv").symlink_to(tmp_path / "private.csv")
    assert [path.name for path in files_in(folder)] == ["cities.xlsx", "orders.CSV", "orders.tsv"]
    imported = import_path(folder)
    assert set(imported.tables) == {"cities", "orders", "orders_2"}
    for name in (".hidden.csv", "~$cities.xlsx", "README.txt", "old", "link.csv", "orders_2"):
        assert f'"{name}"' in imported.notes


def test_a_missing_file_is_not_found(tmp_path, import_path):
    assert files_in(tmp_path / "gone.csv") == []
    with fails_with(NotFound, "DATA_NOT_FOUND"):
        import_path(tmp_path / "gone.csv")


def test_progress_rises_to_one_and_cancelling_at_any_point_keeps_the_old_import(tmp_path):
    source, target = tmp_path / "sales.csv", tmp_path / "imported" / "sales.duckdb"
    source.write_text("a,b\n1,2\n")
    reports = []
    import_files(source, target, FileOptions(), lambda *report: reports.append(report))
    assert reports == sorted(reports)
    assert (reports[0], reports[-1]) == (("sales.csv", 0), ("sales.csv", 1))
    before = target.read_bytes()
    source.write_text("a,b\n3,4\n")
    for limit in {fraction for _, fraction in reports}:

        def cancel(_, fraction, limit=limit):
            if fraction >= limit:
                raise Cancelled("CANCELLED", "Stopped.")

        with pytest.raises(Cancelled):
            import_files(source, target, FileOptions(), cancel)
        assert list(target.parent.iterdir()) == [target]
        assert target.read_bytes() == before
