"""`ask`."""

import shlex
import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from tallytree import Answer
from tallytree_cli.attaching import enclose, save_images
from tallytree_cli.batch import answer_batch
from tallytree_cli.commands.options import (
    ConversationOption,
    DataOption,
    ExplainOption,
    JsonOption,
    MaxRowsOption,
    NowOption,
    ParentOption,
    ReviewOption,
    bad_usage,
    given,
    require_conversation_for,
    starting_point,
)
from tallytree_cli.connecting.client import connect
from tallytree_cli.display.answers import RunDisplay, show_saved
from tallytree_cli.display.progress import Progress
from tallytree_cli.display.terminal import complain, note, print_json, say
from tallytree_cli.files import read_input, require_writable
from tallytree_cli.outcomes import ExitCode, exit_code_of_answer
from tallytree_cli.prompting import prompt_for_inputs
from tallytree_cli.references import Conversation
from tallytree_cli.turns import show_rest, show_turn, take_turn, write_page


def ask(
    text: Annotated[
        str | None, typer.Argument(metavar="TEXT", help="What you want to see, in quotes.")
    ] = None,
    data: DataOption = None,
    conversation: ConversationOption = None,
    parent: ParentOption = None,
    now: NowOption = None,
    max_rows: MaxRowsOption = None,
    review: ReviewOption = False,
    explain: ExplainOption = False,
    attach: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Send a file with /analyze, /meet or /teams."),
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the page here. It opens offline.")
    ] = None,
    as_json: JsonOption = False,
    batch: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Answer each question of a JSON Lines file, or of -."),
    ] = None,
) -> ExitCode:
    """Ask one question, and print the reply, the SQL and a preview."""
    if batch is not None:
        single = {"TEXT": text, "--conversation": conversation, "--parent": parent, "--html": html}
        flags = {"--review": review, "--explain": explain, "--attach": attach or None}
        if extra := given(single | flags):
            raise bad_usage(f"--batch can't be combined with {extra[0]}.")
        content = read_input(batch)
        with connect() as client:
            for line in answer_batch(client, content, data=data, now=now, max_rows=max_rows):
                print_json(line)
        return ExitCode.DONE

    if text is None:
        raise bad_usage('Say what to ask, as in: tallytree ask "revenue by country" --data FILE')
    require_conversation_for(parent, conversation)
    named = Conversation.named(conversation)
    if html is not None:
        require_writable(html)
    text, enclosed = enclose(text, attach or ())
    with connect() as client:
        options = starting_point(client, data, named, parent) | enclosed
        options.update({"now": now, "max_rows": max_rows, "review": review, "explain": explain})
        # A reader such as `head` may close the pipe, and the page must be written by then.
        streams = not as_json and (html is None or sys.stdout.isatty())
        if not streams:
            with Progress() as progress:
                answer = take_turn(client, text, progress.follow, **options)
        else:
            answer = show_turn(client, text, **options)
            if sys.stdin.isatty() and sys.stdout.isatty():
                answer = prompt_for_inputs(client, answer, partial(show_rest, client))
        saved = save_images(client, answer)
    written = html is not None and write_page(answer, html)
    if html is not None and not written:
        note(f"The reply has no page, so {html} was not written.", "yellow")
    if as_json:
        if answer.status == "error":
            complain(answer.reply)
        print_json(_with_paths(answer.to_json(), saved))
    else:
        if not streams:
            RunDisplay(Progress()).finish(answer)
        show_saved(saved.values())
        _show_next_steps(answer, named, html if written else None)
    return exit_code_of_answer(answer)


def _with_paths(printed: dict[str, Any], saved: dict[str, Path]) -> dict[str, Any]:
    for file in printed["attachments"]:
        path = saved.get(file["attachment_id"])
        file["path"] = path and str(path)
    return printed


def _show_next_steps(answer: Answer, named: Conversation, page: Path | None) -> None:
    if answer.status == "error" or not answer.node_id:
        return
    say()
    if page:
        say(f"Wrote the page to {page}")
    flag = f"--conversation {shlex.quote(named.alias or answer.conversation_id)}"
    if answer.questions:
        say(f"Answer with: tallytree ask NUMBER {flag}", "dim")
    elif answer.approvals:
        say(f"Answer with: tallytree ask {flag} approve", "dim")
    else:
        say(f"Continue with: {flag} --parent {answer.node_id[:8]}", "dim")
