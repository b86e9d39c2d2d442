"""Files that users send."""

import io
import sqlite3
import sys
import zipfile
from contextlib import closing

import duckdb
import pytest

from tallytree.errors import (
    AlreadyExists,
    FailedPrecondition,
    InvalidArgument,
    NotFound,
    ResourceExhausted,
)
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tests.sqlgen.service.calls import build, preview, query_page, rows_of, source_names, upload
from tests.support.errors import fails_with
from tests.support.hosting import hosted
from tests.support.shop import make_database
from tests.support.stores import only_on_sqlite

SALES = b"region,amount\nnorth,10\nsouth,5\nnorth-by-far-west,1\n"
TOTAL = "SELECT sum(amount) FROM sales"


def files_holding(home, text):
    return [path.name for path in home.rglob("*") if path.is_file() and text in path.read_bytes()]


@only_on_sqlite
async def test_an_upload_answers_for_its_owner_alone_and_is_erased(server, ann, home):
    source = await upload(ann, "sales.csv", SALES)
    assert (source.name, source.location, source.uploaded) == ("sales", "upload:sales.csv", True)
    assert rows_of(await preview(ann, TOTAL, source="sales")) == [(16,)]
    suggested = await ann.SuggestQuestions(pb.SuggestQuestionsRequest(source="sales"))
    assert "amount by region" in suggested.questions
    with fails_with(NotFound, "SOURCE_NOT_FOUND"):
        await preview(server.caller("bob").sqlgen, TOTAL, source=source.source_id)
    page = await build(ann, TOTAL, source="sales")
    with fails_with(FailedPrecondition, "SOURCE_IS_PRIVATE"):
        await ann.SharePage(pb.SharePageRequest(page_id=page.page_id, sharing={"everyone": True}))

    assert files_holding(home, b"north-by-far-west")
    await ann.RemoveSource(pb.RemoveSourceRequest(source="sales"))
    assert files_holding(home, b"north-by-far-west") == []


async def test_a_name_is_taken_again_only_on_purpose(ann, home):
    first = await upload(ann, "sales.csv", SALES)
    page = await build(ann, TOTAL, source="sales")
    assert (await upload(ann, "sales.csv", SALES)).source_id == first.source_id
    with fails_with(AlreadyExists, "SOURCE_NAME_TAKEN"):
        await upload(ann, "sales.csv", b"amount\n7\n")
    with fails_with(InvalidArgument, "AMBIGUOUS_FILE", "source upload") as doubt:
        await upload(ann, "sales.csv", b"day,amount\n03/04/2024,7\n", replace=True)
    assert (doubt.value.facts["choices"], doubt.value.facts["value"]) == ("dmy mdy", "03/04/2024")
    assert rows_of(await query_page(ann, page)) == [(16,)]

    options = {"date_order": "dmy"}
    await upload(
        ann, "sales.tsv", b"day\tamount\n03/04/2024\t7\n", replace=True, file_options=options
    )
    assert rows_of(await query_page(ann, page)) == [(7,)]
    assert files_holding(home, b"north-by-far-west") == []


async def test_a_file_name_stays_a_name(ann, home, tmp_path):
    names = {
        "../../escape.csv": "escape.csv",
        "C:\\Users\\ann\\Отчёт 2024.CSV": "Отчёт 2024.CSV",
        "a*[1]?'; DROP --\0\n.csv": "a*[1]?'; DROP --.csv",
        "...csv": "data.csv",
        "销" * 300 + ".csv": "销" * 66 + ".csv",
    }
    for given, kept in names.items():
        source = await upload(ann, given, SALES)
        assert source.location == f"upload:{kept}"
        catalog = await ann.GetCatalog(pb.GetCatalogRequest(source=source.name))
        assert catalog.tables[0].row_count == 3
    assert all(path.is_relative_to(home / "imports") for path in tmp_path.rglob("*.csv"))


async def test_what_is_refused_leaves_nothing_and_names_no_path(ann, home):
    refusals = [
        ("sales.duckdb", SALES, {}, "UNSUPPORTED_UPLOAD"),
        ("sales.csv", b"", {}, "NOT_A_DATABASE"),
        ("sales.sqlite", SALES, {}, "NOT_A_DATABASE"),
        ("sales.parquet", SALES, {}, None),
        ("sales.csv", SALES, {"size_bytes": 999}, "UPLOAD_INCOMPLETE"),
        ("sales.csv", SALES, {"size_bytes": 9}, "UPLOAD_INCOMPLETE"),
        ("sales.csv", SALES, {"size_bytes": 0}, "UPLOAD_INCOMPLETE"),
        ("sales.csv", SALES, {"name": "a/b"}, "INVALID_SOURCE_NAME"),
    ]
    for name, content, header, reason in refusals:
        with pytest.raises(InvalidArgument) as refusal:
            await upload(ann, name, content, **header)
        assert reason in (None, refusal.value.reason)
        assert str(home) not in refusal.value.message
    with fails_with(InvalidArgument, "INVALID_UPLOAD"):
        await ann.UploadSource(iter([pb.UploadSourceRequest(chunk=SALES)]))
    assert await source_names(ann) == ["shop"]
    assert files_holding(home, b"north-by-far-west") == []


async def test_the_limit_and_the_quota(home):
    large = b"note\n" + (b"x" * 999 + b"\n") * 700
    async with hosted(home, "sqlgen", max_upload_megabytes=1, upload_quota_megabytes=1) as server:
        ann = server.caller("ann").sqlgen
        with fails_with(ResourceExhausted, "UPLOAD_TOO_LARGE"):
            await upload(ann, "a.csv", b"", size_bytes=2**40)
        with fails_with(ResourceExhausted, "UPLOAD_TOO_LARGE"):
            await upload(ann, "a.csv", large * 2, size_bytes=0)
        await upload(ann, "a.csv", large)
        with fails_with(ResourceExhausted, "UPLOAD_QUOTA_EXCEEDED"):
            await upload(ann, "b.csv", large)
        await upload(ann, "a.csv", large + b"y\n", replace=True)
        await upload(server.caller("bob").sqlgen, "b.csv", large)


async def test_of_a_sqlite_file_only_the_tables_are_kept(ann, tmp_path):
    path = make_database(
        tmp_path / "mine.db",
        """PRAGMA journal_mode = WAL;
        CREATE TABLE sales (id INTEGER PRIMARY KEY, amount INT); INSERT INTO sales VALUES (1, 4);
        CREATE VIEW place AS SELECT file FROM pragma_database_list""",
    )
    source = await upload(ann, "mine.db", path.read_bytes())
    assert (source.kind, source.notes) == ("sqlite", ['Skipped views and virtual tables: "place".'])
    catalog = await ann.GetCatalog(pb.GetCatalogRequest(source="mine"))
    assert [table.name for table in catalog.tables] == ["sales"]
    assert rows_of(await preview(ann, TOTAL, source="mine")) == [(4,)]

    with closing(sqlite3.connect(path)) as database:
        database.execute("ALTER TABLE sales ADD big AS (zeroblob(amount * 100))")
    with fails_with(InvalidArgument, "NOT_A_DATABASE"):
        await upload(ann, "other.db", path.read_bytes())


def repeating_workbook(cells):
    """One long text, which each cell of a column refers to."""
    office = "urn:oasis:names:tc:opendocument:xmlns"
    spaces = " ".join(f'xmlns:{name}="{office}:{name}:1.0"' for name in ("office", "table", "text"))
    row = (
        f'<table:table-row table:number-rows-repeated="{cells}">'
        f'<table:table-cell office:value-type="string"><text:p>{"x" * 30_000}</text:p>'
        "</table:table-cell></table:table-row>"
    )
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="notes">{row}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return content.getvalue()


def repeating_parquet(path, rows):
    long_text = "(SELECT string_agg(md5(i::VARCHAR)) FROM range(1000) t(i))"
    duckdb.connect().execute(f"COPY (SELECT {long_text} AS note FROM range({rows})) TO '{path}'")
    return path.read_bytes()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems don't enforce these limits")
async def test_a_small_file_cannot_unpack_without_bound(home, tmp_path):
    async with hosted(home, "sqlgen", max_upload_megabytes=1) as server:
        ann = server.caller("ann").sqlgen
        for name, content in (
            ("a.ods", repeating_workbook(500_000)),
            ("a.parquet", repeating_parquet(tmp_path / "a.parquet", 1000)),
        ):
            with fails_with(ResourceExhausted, "UPLOAD_TOO_LARGE", f"{name} unpacks"):
                await upload(ann, name, content)
        assert list((home / "imports" / "uploads").iterdir()) == []
        await upload(ann, "b.parquet", repeating_parquet(tmp_path / "b.parquet", 3))
        assert rows_of(await preview(ann, "SELECT count(*) FROM b", source="b")) == [(3,)]


@only_on_sqlite
async def test_what_a_crash_left_of_an_upload_is_swept_up(home):
    async with hosted(home, "sqlgen") as server:
        for name in ("abandoned", "arriving", "finished"):
            await upload(server.caller("ann").sqlgen, f"{name}.csv", SALES)
    with closing(sqlite3.connect(home / "sqlgen.sqlite")) as store, store:
        store.execute("UPDATE sqlgen_uploads SET source_id = NULL WHERE file_name < 'f'")
        store.execute("UPDATE sqlgen_uploads SET created_at = 0 WHERE file_name != 'arriving.csv'")
    async with hosted(home, "sqlgen"):
        assert sorted(path.stem for path in home.rglob("*.csv")) == ["arriving", "finished"]
    with closing(sqlite3.connect(home / "sqlgen.sqlite")) as store:
        assert store.execute("SELECT count(*) FROM sqlgen_upload_chunks").fetchall() == [(2,)]
