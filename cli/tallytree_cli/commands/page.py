"""`page`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from tallytree import Client
from tallytree.common.v1.common_pb2 import Clock
from tallytree.page_runs import MOST_ROWS, Chosen, PageRun, query_request, read_run
from tallytree.render.words import Words
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree.values import from_value, to_json
from tallytree_cli.commands import page_sharing
from tallytree_cli.commands.options import (
    JsonOption,
    MaxRowsOption,
    NowOption,
    PageArgument,
)
from tallytree_cli.connecting.client import connect
from tallytree_cli.display.listings import local_time, show_listing
from tallytree_cli.display.pages import show_page, show_run, warn_of_omissions
from tallytree_cli.display.terminal import counted, note, one_line, print_json, say
from tallytree_cli.files import write_whole
from tallytree_cli.pages import exporting
from tallytree_cli.pages.exporting import Format
from tallytree_cli.pages.filters import read_filters, require_component
from tallytree_cli.references import all_pages, all_sources, find_page
from tallytree_runtime.paging import MAX_PAGE_SIZE

app = typer.Typer(help="List, run, export, share and delete your saved pages.")

_NEEDED = ["sqlgen"]

FilterOption = Annotated[
    list[str] | None,
    typer.Option(
        "--filter",
        metavar="ID=VALUE",
        help="Such as date_range=2024-05-01..2024-05-31 or city=Oslo. Repeat it for more values. "
        "c2:city=Oslo filters one component.",
    ),
]
ComponentOption = Annotated[
    list[str] | None,
    typer.Option("--component", metavar="ID", help="Only this component, such as c2."),
]


@app.command("list")
def list_all(as_json: JsonOption = False) -> None:
    """List your pages and those that are shared with you, newest first."""
    with connect(_NEEDED) as client:
        pages = all_pages(client)
    if as_json:
        print_json({"pages": list(map(page_sharing.summary_json, pages))})
    elif any(map(page_sharing.in_words, pages)):
        rows = [
            (p.page_id, local_time(p.create_time), page_sharing.in_words(p), p.title) for p in pages
        ]
        show_listing(("Page", "Saved", "Shared", "Title"), rows)
    elif pages:
        lines = [(page.page_id, local_time(page.create_time), page.title) for page in pages]
        show_listing(("Page", "Saved", "Title"), lines)
    else:
        say("You have no pages yet. `tallytree ask` saves one with each answer.")


@app.command()
def show(page_id: PageArgument, as_json: JsonOption = False) -> None:
    """Show a page's filters, components and SQL, as they were saved."""
    with connect(_NEEDED) as client:
        page = find_page(client, page_id)
    if as_json:
        print_json(exporting.page_json(page))
    else:
        show_page(page)
        warn_of_omissions(page)


@app.command()
def query(
    page_id: PageArgument,
    filters: FilterOption = None,
    components: ComponentOption = None,
    now: NowOption = None,
    max_rows: MaxRowsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run a page on today's data, and print its SQL and rows."""
    with connect(_NEEDED) as client:
        page = find_page(client, page_id)
        chosen, only = _read_choices(page, filters, components)
        run = _run(client, page, chosen, only, now, max_rows or 0)
    if as_json:
        print_json(run.to_json())
    else:
        show_run(run)
        warn_of_omissions(page)


@app.command()
def options(
    page_id: PageArgument,
    filter_id: Annotated[str, typer.Argument(metavar="FILTER", help="As `page show` lists it.")],
    search: Annotated[str, typer.Option(metavar="TEXT", help="Only values with this text.")] = "",
    as_json: JsonOption = False,
) -> None:
    """List the values that a select filter can take."""
    with connect(_NEEDED) as client:
        request = pb.ListFilterOptionsRequest(
            page_id=find_page(client, page_id).page_id,
            filter_id=filter_id,
            query=search,
            page_size=MAX_PAGE_SIZE,
        )
        found = client.sqlgen.ListFilterOptions(request)
    values = [to_json(from_value(value)) for value in found.values]
    if as_json:
        print_json({"values": values, "truncated": bool(found.next_page_token)})
        return
    for value in values:
        # Each as --filter takes it.
        is_plain = isinstance(value, str) and value and value == one_line(value).lstrip("[")
        say(
            str(value)
            if is_plain or type(value) is int
            else json.dumps([value], ensure_ascii=False)
        )
    if found.next_page_token:
        note("There are more. Narrow them with --search.")


@app.command()
def export(
    page_id: PageArgument,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .html, .png, .csv or .json.")],
    kind: Annotated[
        Format | None,
        typer.Option("--format", case_sensitive=False, help="By default the file's suffix."),
    ] = None,
    filters: FilterOption = None,
    components: ComponentOption = None,
    now: NowOption = None,
    max_rows: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="By default 1000, and all for CSV and JSON."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Run a page and write it to a file. As CSV, each component gets a file of its own."""
    kind = kind or exporting.format_of(file)
    max_rows = max_rows or (MOST_ROWS if kind in (Format.CSV, Format.JSON) else 0)
    with connect(_NEEDED) as client:
        page = find_page(client, page_id)
        chosen, only = _read_choices(page, filters, components)
        paths = exporting.paths_for(file, kind, only)
        exporting.require_free(paths, kind, list(all_sources(client)))
        run = _run(client, page, chosen, only, now, max_rows)
    for path, content in zip(paths, exporting.contents(kind, page, run), strict=True):
        write_whole(path, content)
    warn_of_omissions(page)
    _warn_of_gaps(run)
    if as_json:
        print_json({"files": list(map(str, paths))})
    else:
        for path in paths:
            say(f"Wrote {path}")


app.command()(page_sharing.share)


@app.command()
def delete(page_id: PageArgument, as_json: JsonOption = False) -> None:
    """Delete a page, without asking."""
    with connect(_NEEDED) as client:
        page = find_page(client, page_id)
        client.sqlgen.DeletePage(pb.DeletePageRequest(page_id=page.page_id))
    if as_json:
        print_json({"deleted": exporting.summary_json(page)})
    else:
        say(f"Deleted {page.page_id}: {one_line(page.title)}")


def _read_choices(
    page: pb.Page, filters: list[str] | None, components: list[str] | None
) -> tuple[Chosen, list[str]]:
    layout = json.loads(page.page_json)
    for component_id in components or ():
        require_component(component_id, layout)
    ids = [component["id"] for component in layout["components"]]
    only = [each for each in ids if not components or each in components]
    return read_filters(filters or (), layout), only


def _run(
    client: Client, page: pb.Page, chosen: Chosen, only: list[str], now: str | None, max_rows: int
) -> PageRun:
    request = query_request(page, chosen, only=only, clock=Clock(now=now or ""), max_rows=max_rows)
    return read_run(page, chosen, client.sqlgen.QueryPage(request))


def _warn_of_gaps(run: PageRun) -> None:
    """A CSV file has nowhere to say these."""
    for result in run.results:
        if missed := run.unapplied[result.component_id]:
            note(f"{result.component_id} is not filtered by {', '.join(missed)}.", "yellow")
        if result.restricted:
            note(f"{result.component_id}: {Words().restricted}", "yellow")
        if result.truncated:
            note(
                f"{result.component_id} has more than the {counted(len(result.rows), 'row')} "
                "written. Raise --max-rows, or the server's TALLYTREE_ROW_LIMIT.",
                "yellow",
            )
