"""`source`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tallytree import Client
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_cli.commands.options import JsonOption, bad_usage
from tallytree_cli.connecting.client import connect
from tallytree_cli.display.imports import follow_import, show_notes
from tallytree_cli.display.listings import show_listing
from tallytree_cli.display.terminal import counted, note, one_line, print_json, say
from tallytree_cli.files import read_input, read_text, require_writable, write_whole
from tallytree_cli.references import add_source, all_sources, to_location
from tallytree_cli.uploading import upload_parts

app = typer.Typer(help="Connect databases and files, and say what their columns mean.")

_NEEDED = ["sqlgen"]
_TABLES_NAMED = 8

NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="As `source list` shows it.")]
DateOrderOption = Annotated[
    str, typer.Option(metavar="dmy|mdy|ymd", help="How a file writes dates such as 03/04/2024.")
]
DecimalOption = Annotated[str, typer.Option(metavar=".|,", help="What comes before the decimals.")]
EncodingOption = Annotated[str, typer.Option(metavar="NAME", help="Such as cp1251 or gbk.")]
DelimiterOption = Annotated[str, typer.Option(metavar="CHARACTER", help="Such as ; or tab.")]


@app.command()
def add(
    location: Annotated[
        str,
        typer.Argument(
            metavar="LOCATION", help="A database file, a data file, a folder of them, or a URL."
        ),
    ],
    name: Annotated[
        str, typer.Option("--name", metavar="NAME", help="By default made from the location.")
    ] = "",
    date_order: DateOrderOption = "",
    decimal_separator: DecimalOption = "",
    encoding: EncodingOption = "",
    delimiter: DelimiterOption = "",
    as_json: JsonOption = False,
) -> None:
    """Connect a database, or import files. What is not given is detected."""
    request = pb.AddSourceRequest(
        location=to_location(location, "LOCATION"),
        name=name,
        file_options=_file_options(date_order, decimal_separator, encoding, delimiter),
    )
    with connect(_NEEDED) as client:
        _report(client, add_source(client, request), "Added", as_json)


@app.command()
def upload(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="A data file or a SQLite database on this machine."),
    ],
    name: Annotated[
        str, typer.Option("--name", metavar="NAME", help="By default made from the file's.")
    ] = "",
    replace: Annotated[
        bool, typer.Option("--replace", help="Take the place of an earlier upload of this name.")
    ] = False,
    date_order: DateOrderOption = "",
    decimal_separator: DecimalOption = "",
    encoding: EncodingOption = "",
    delimiter: DelimiterOption = "",
    as_json: JsonOption = False,
) -> None:
    """Send a file to the server, which keeps it as a source of your own."""
    options = _file_options(date_order, decimal_separator, encoding, delimiter)
    header = pb.UploadHeader(file_name=file.name, name=name, file_options=options, replace=replace)
    with upload_parts(file, header) as parts, connect(_NEEDED) as client:
        _report(client, client.sqlgen.UploadSource(parts).source, "Uploaded", as_json)


@app.command("list")
def list_all(as_json: JsonOption = False) -> None:
    """List your sources and the shared ones."""
    with connect(_NEEDED) as client:
        sources = all_sources(client)
    if as_json:
        print_json({"sources": list(map(_source_json, sources))})
    elif sources:
        rows = [(source.name, source.kind, _use(source), source.location) for source in sources]
        show_listing(("Source", "Kind", "Use", "Location"), rows, cut_last=False)
    else:
        say("There are no sources yet. Add one with `tallytree source add FILE`.")


@app.command()
def describe(
    name: NameArgument,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the layer here, to edit it.")
    ] = None,
    edited: Annotated[
        Path | None,
        typer.Option("--set", metavar="FILE", help="Store this layer. An empty file removes it."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Print a source's semantic layer, or a draft of one, as YAML."""
    if output is not None and edited is not None:
        raise bad_usage("--output can't be combined with --set.")
    if edited is not None:
        _store_layer(name, edited, as_json)
        return
    if output is not None:
        require_writable(output)
    with connect(_NEEDED) as client:
        source = _find(client, name)
        layer = client.sqlgen.GetSemanticLayer(pb.GetSemanticLayerRequest(source=source.source_id))
    if output is not None:
        # It may be the data itself, or edits that were never stored.
        if output.exists() and output.stat().st_size and read_input(output) != layer.yaml.encode():
            raise bad_usage(f"Can't write {output}: it holds something else. Remove it first.")
        write_whole(output, layer.yaml)
    if as_json:
        print_json({"source": _source_json(source), "yaml": layer.yaml, "is_draft": layer.is_draft})
    elif output is None:
        say(layer.yaml.rstrip("\n"))
    else:
        say(f"Wrote {'a draft' if layer.is_draft else 'the stored layer'} to {output}")
        note(f"Edit it, then run: tallytree source describe {source.name} --set {output}")


@app.command()
def refresh(
    name: NameArgument,
    date_order: DateOrderOption = "",
    decimal_separator: DecimalOption = "",
    encoding: EncodingOption = "",
    delimiter: DelimiterOption = "",
    as_json: JsonOption = False,
) -> None:
    """Read a source's files or schema again. Options, if given, replace all the saved ones."""
    options = _file_options(date_order, decimal_separator, encoding, delimiter)
    with connect(_NEEDED) as client:
        request = pb.RefreshSourceRequest(
            source=_find(client, name).source_id, file_options=options
        )
        _report(client, follow_import(client.sqlgen.RefreshSource(request)), "Refreshed", as_json)


@app.command()
def remove(name: NameArgument, as_json: JsonOption = False) -> None:
    """Remove a source, and the server's copy of its files. Your data and your pages stay."""
    with connect(_NEEDED) as client:
        source = _find(client, name)
        client.sqlgen.RemoveSource(pb.RemoveSourceRequest(source=source.source_id))
    if as_json:
        print_json({"removed": _source_json(source)})
    elif source.uploaded:
        say(f"Removed {one_line(source.name)}, and erased the uploaded file from the server.")
    else:
        say(f"Removed {one_line(source.name)}. The data itself is untouched.")


def _store_layer(name: str, path: Path, as_json: bool) -> None:
    text = read_text(path)
    with connect(_NEEDED) as client:
        source = _find(client, name)
        text = text if text.strip() else ""
        request = pb.SetSemanticLayerRequest(source=source.source_id, yaml=text)
        client.sqlgen.SetSemanticLayer(request)
    if as_json:
        print_json({"source": _source_json(source), "yaml": text, "is_draft": False})
    else:
        say(f"{'Stored' if text else 'Removed'} the semantic layer of {one_line(source.name)}.")


def _find(client: Client, name: str) -> pb.Source:
    # An empty name would mean the default source, and a URL may hold a password.
    if not name.strip() or "://" in name:
        raise bad_usage("Give the source's name, as `tallytree source list` shows it.")
    return client.sqlgen.GetSource(pb.GetSourceRequest(source=name)).source


def _file_options(
    date_order: str, decimal_separator: str, encoding: str, delimiter: str
) -> pb.FileOptions | None:
    options = pb.FileOptions(
        date_order=date_order,
        decimal_separator=decimal_separator,
        encoding=encoding,
        delimiter="\t" if delimiter in ("tab", r"\t") else delimiter,
    )
    return options if options.ListFields() else None


def _report(client: Client, source: pb.Source, done: str, as_json: bool) -> None:
    if as_json:
        print_json({"source": _source_json(source)})
        return
    show_notes(source)
    say(one_line(f"{done} {source.name} ({source.kind}): {source.location}"))
    request = pb.GetCatalogRequest(source=source.source_id, page_size=_TABLES_NAMED)
    catalog = client.sqlgen.GetCatalog(request)
    for table in catalog.tables:
        size = f"{counted(table.row_count, 'row')}, {counted(len(table.columns), 'column')}"
        say(f"  {one_line(table.name)}: {size}")
    if catalog.next_page_token:
        say("  … and more tables")


def _use(source: pb.Source) -> str:
    return "default" if source.is_default else "shared" if source.shared else "yours"


def _source_json(source: pb.Source) -> dict[str, Any]:
    return {
        "id": source.source_id,
        "name": source.name,
        "kind": source.kind,
        "location": source.location,
        "shared": source.shared,
        "is_default": source.is_default,
        "uploaded": source.uploaded,
        "notes": list(source.notes),
    }
