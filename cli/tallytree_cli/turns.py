"""Sends one message and follows its run. Ctrl-C stops the run, not only the watching."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Unpack

from tallytree import Answer, AskOptions, Client, RunStream, TallytreeError
from tallytree.orchestrator.v1.orchestrator_pb2 import RunEvent
from tallytree_cli.display.answers import RunDisplay
from tallytree_cli.display.progress import Progress
from tallytree_cli.files import write_whole
from tallytree_runtime.ids import new_id

_Follow = Callable[[RunEvent], None]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a run, which has been cancelled."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer


def take_turn(
    client: Client, text: str, follow: _Follow = lambda _: None, **options: Unpack[AskOptions]
) -> Answer:
    options["request_id"] = new_id()
    start = partial(client.stream, text, **options)
    run = start()
    return follow_run(client, run, follow, lambda: run.run_id or find_run(start))


def show_turn(client: Client, text: str, **options: Unpack[AskOptions]) -> Answer:
    return _show(lambda follow: take_turn(client, text, follow, **options))


def show_rest(client: Client, run: RunStream) -> Answer:
    """Show a run that has just resumed."""
    return _show(lambda follow: follow_run(client, run, follow, lambda: run.run_id))


def follow_run(
    client: Client, run: RunStream, follow: _Follow, find_run_id: Callable[[], str]
) -> Answer:
    with run:
        try:
            for event in run:
                follow(event)
            return run.answer()
        except KeyboardInterrupt:
            with suppress(TallytreeError):
                raise Interrupted(client.cancel(find_run_id())) from None
            raise


def _show(take: Callable[[_Follow], Answer]) -> Answer:
    progress = Progress()
    display = RunDisplay(progress)
    try:
        with progress:
            answer = take(display.follow)
    except (KeyboardInterrupt, TallytreeError):
        display.end_line()
        raise
    display.finish(answer)
    return answer


def write_page(answer: Answer, path: Path) -> bool:
    """False if the answer has no page, which leaves the file alone."""
    if answer.page is None:
        return False
    from tallytree.render.html import render_html

    write_whole(path, render_html(answer.page, answer.results))
    return True


def find_run(start: Callable[[], RunStream]) -> str:
    """The run may have begun before its first event came. Its request id leads back to it."""
    with start() as repeat:
        return next(repeat).run_id
