"""An import's progress on standard error: a bar on a terminal, and a few lines anywhere else."""

import time
from collections.abc import Iterable

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Column

from tallytree.errors import Unavailable
from tallytree.sqlgen.v1.sqlgen_pb2 import ImportSourceResponse, RefreshSourceResponse, Source
from tallytree_cli.display.terminal import console, note, one_line

_SECONDS_BETWEEN_LINES = 5


def follow_import(updates: Iterable[ImportSourceResponse | RefreshSourceResponse]) -> Source:
    name = Column(max_width=40, no_wrap=True)
    bar = Progress(
        TextColumn("{task.description}", markup=False, table_column=name),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    task, last_line = bar.add_task("", total=1), time.monotonic()
    try:
        for update in updates:
            if update.HasField("source"):
                return update.source
            doing, fraction = (
                f"Importing {one_line(update.progress.file)}",
                update.progress.fraction,
            )
            if bar.console.is_interactive:
                bar.update(task, description=doing, completed=fraction)
                bar.start()
            elif time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
                note(f"· {doing}: {fraction:.0%}")
                last_line = time.monotonic()
    finally:
        bar.live.stop()
    raise Unavailable("SERVICE_UNAVAILABLE", "The import ended without a result. Try again.")


def show_notes(source: Source) -> None:
    for text in source.notes:
        note(f"· {one_line(text)}", "yellow")
