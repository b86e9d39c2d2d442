"""`demo`."""

from pathlib import Path
from typing import Annotated

import typer

from tallytree import Client
from tallytree.common.v1.common_pb2 import Clock
from tallytree.errors import AlreadyExists, FailedPrecondition
from tallytree.sqlgen.v1.sqlgen_pb2 import AddSourceRequest
from tallytree_cli.connecting.client import connect
from tallytree_cli.display.terminal import note, say
from tallytree_cli.files import require_writable
from tallytree_cli.outcomes import ExitCode, exit_code_of_answer
from tallytree_cli.turns import show_turn, write_page
from tallytree_runtime.clock import resolve_clock
from tallytree_runtime.home import prepare_home
from tallytree_runtime.settings import load_settings

_SOURCE = "demo"
_QUESTION = "border entries by province in the last 30 days"


def demo(
    html: Annotated[Path, typer.Option(metavar="FILE", help="Where to write the page.")] = Path(
        "tallytree-demo.html"
    ),
) -> ExitCode:
    """Make a page from generated sample data. Needs no key and no download."""
    from tallytree_cli.sample_data.generate import write_sample_data

    require_writable(html)
    settings = load_settings()
    today = resolve_clock(Clock(), settings.time_zone).date()
    database = prepare_home(settings) / "demo" / "demo.sqlite"
    note(f"· Writing sample data to {database}")
    write_sample_data(database, today)
    with connect() as client:
        source = _add_source(client, database)
        say(f"> {_QUESTION}", "bold")
        answer = show_turn(client, _QUESTION, source=source, now=today, skip_memory=True)
    if write_page(answer, html):
        say(f"\nWrote the page to {html}. Open it in a browser, then try:\n")
        say(f'  tallytree ask "monthly revenue this year" --data {_SOURCE}')
        say(f"  tallytree chat --data {_SOURCE}")
        say("  tallytree history")
        say('  tallytree ask "YOUR QUESTION" --data YOUR.sqlite --html page.html')
    return exit_code_of_answer(answer)


def _add_source(client: Client, database: Path) -> str:
    request = AddSourceRequest(location=str(database), name=_SOURCE)
    try:
        return client.sqlgen.AddSource(request).source.source_id
    except AlreadyExists:
        raise FailedPrecondition(
            "SOURCE_NAME_TAKEN",
            f"You already have another source called {_SOURCE!r}. "
            "Run the demo with TALLYTREE_HOME set to a new folder.",
        ) from None
