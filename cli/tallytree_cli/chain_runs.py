"""Starts a chain and follows it, through any pauses that can be answered at the terminal."""

import sys
from typing import Unpack

from tallytree import Answer, Client, RunStream
from tallytree.chains import ChainResult, Chains, RunOptions
from tallytree_cli.display.answers import RunDisplay
from tallytree_cli.display.chains import ChainView
from tallytree_cli.display.progress import Progress
from tallytree_cli.display.terminal import note, say
from tallytree_cli.prompting import prompt_for_inputs
from tallytree_cli.turns import Interrupted, find_run, follow_run
from tallytree_runtime.ids import new_id


class Stopped(Exception):
    """Ctrl-C during a run, which has been cancelled."""

    def __init__(self, result: ChainResult) -> None:
        self.result = result


def run_chain(
    client: Client,
    name: str | None,
    text: str | None,
    *,
    quietly: bool,
    **options: Unpack[RunOptions],
) -> ChainResult:
    """`quietly` leaves standard output alone, and asks nothing."""
    view, options["request_id"] = ChainView(), new_id()

    def start() -> RunStream:
        return Chains(client).stream(name, text=text, **options)

    def show(run: RunStream) -> Answer:
        with view:
            answer = follow_run(client, run, view.follow, lambda: run.run_id or find_run(start))
        if not quietly:
            RunDisplay(Progress()).finish(answer)
        return answer

    try:
        answer = show(start())
        if not quietly and sys.stdin.isatty() and sys.stdout.isatty():
            answer = prompt_for_inputs(client, answer, show, questions=True)
    except Interrupted as interrupt:
        note(interrupt.answer.reply, "yellow")
        raise Stopped(view.log.result(interrupt.answer)) from None
    if answer.status == "asked" and not quietly:
        reply = "NUMBER" if answer.questions else "approve"
        say()
        say(f"Answer with: tallytree ask {reply} --conversation {answer.conversation_id}", "dim")
    return view.log.result(answer)
