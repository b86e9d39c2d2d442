"""A saved page on the terminal."""

import json
from collections.abc import Mapping
from typing import Any

from tallytree.page_runs import PageRun
from tallytree.render.filters import filter_notes, filter_text
from tallytree.render.words import Words
from tallytree.sqlgen.v1.sqlgen_pb2 import Page
from tallytree_cli.display.listings import local_time, show_listing
from tallytree_cli.display.tables import show_preview
from tallytree_cli.display.terminal import note, one_line, say


def warn_of_omissions(page: Page) -> None:
    if page.omitted_components:
        note(Words().omitted.format(count=page.omitted_components), "yellow")


def show_page(page: Page) -> None:
    layout = json.loads(page.page_json)
    say(one_line(page.title), "bold")
    say(f"Page {page.page_id}, saved {local_time(page.create_time)}", "dim")
    if request := page.artifacts[0].request_text:
        say(f"Asked for as: {one_line(request)}", "dim")
    if layout["filters"]:
        say()
        rows = [
            (entry["id"], entry["type"], ", ".join(entry["components"]), _saved(entry))
            for entry in layout["filters"]
        ]
        show_listing(("Filter", "Type", "Components", "Saved value"), rows, cut_last=False)
    for component, artifact in zip(layout["components"], page.artifacts, strict=True):
        _show_heading(component)
        say(artifact.sql)


def show_run(run: PageRun) -> None:
    say(one_line(run.page["pageTitle"]), "bold")
    for entry in run.page["filters"]:
        if text := filter_text(entry, Words()):
            say(one_line(f"{entry['label']}: {text}"))
    for component, result in zip(run.page["components"], run.results, strict=True):
        _show_heading(component)
        missed = run.unapplied[result.component_id]
        for caution in filter_notes(component, run.page["filters"], missed, Words()):
            say(one_line(caution), "yellow")
        say(result.sql)
        say()
        show_preview(result)


def _show_heading(component: Mapping[str, Any]) -> None:
    say()
    say(one_line(f"{component['id']} ({component['type']}) {component['title']}"), "bold")
    if component["reading"]:
        say(one_line(component["reading"]), "dim", wrap=True)


def _saved(entry: Mapping[str, Any]) -> str:
    text = filter_text(entry, Words())
    return f"{text} (rolls forward)" if "period" in entry else text
