"""The `tallytree` command. Every failure ends here, as one sentence and an exit code."""

import re
import sys
from contextlib import suppress
from importlib.metadata import version
from itertools import takewhile
from typing import Annotated

import typer

from tallytree import Answer
from tallytree.errors import Cancelled, FailedPrecondition, InvalidArgument, TallytreeError
from tallytree_cli.commands import (
    ask,
    audit,
    backups,
    chain,
    chat,
    demo,
    doctor,
    evaluate,
    history,
    key,
    memory,
    page,
    servers,
    source,
)
from tallytree_cli.display.terminal import (
    OutputClosed,
    complain,
    discard_output,
    note,
    open_missing_streams,
    print_json,
    say,
)
from tallytree_cli.outcomes import ExitCode, as_answer, exit_code_of_error
from tallytree_cli.turns import Interrupted

# A mistyped command is quoted back, and may hold a URL.
_PASSWORD = re.compile(r"(:/+[^\s/:]*:)\S*(?=@)|(password=)[^\s&]*", re.IGNORECASE)

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(demo.demo)
app.command()(ask.ask)
app.command()(chat.chat)
app.command()(history.history)
app.command("eval")(evaluate.evaluate)
app.command()(servers.up)
app.command()(servers.serve)
app.add_typer(page.app, name="page")
app.add_typer(source.app, name="source")
app.add_typer(memory.app, name="memory")
app.add_typer(key.app, name="key")
app.command()(key.whoami)
app.add_typer(chain.app, name="chain")
app.command()(audit.audit)
app.command()(backups.backup)
app.command()(backups.restore)
app.command()(doctor.doctor)


def _print_version(wanted: bool) -> None:
    if wanted:
        say(f"tallytree {version('tallytree')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Describe a statistics page in words; get SQL, a preview and the page.

    Start with `tallytree demo`.
    """


def main() -> None:
    open_missing_streams()
    arguments = sys.argv[1:] or ["--help"]
    try:
        sys.exit(_run(arguments))
    except KeyboardInterrupt as interrupt:
        stopped = as_answer(Cancelled("INTERRUPTED", "Stopped by Ctrl-C."))
        if isinstance(interrupt, Interrupted) and interrupt.answer.status == "error":
            stopped = interrupt.answer
        note(stopped.reply, "yellow")
        _exit(arguments, stopped, ExitCode.INTERRUPTED)
    except TallytreeError as error:
        error.message = _PASSWORD.sub(r"\1\2***", error.message)
        complain(error.message)
        _exit(arguments, as_answer(error), exit_code_of_error(error))


def _exit(arguments: list[str], failure: Answer, code: ExitCode) -> None:
    # The arguments are searched here because they may never have been parsed.
    if "--json" in takewhile(lambda argument: argument != "--", arguments):
        with suppress(OutputClosed, OSError):
            print_json(failure.to_json())
    sys.exit(code)


def _run(arguments: list[str]) -> int:
    try:
        "".join(arguments).encode()
    except UnicodeEncodeError:
        raise InvalidArgument("INVALID_TEXT", "An argument is not valid UTF-8 text.") from None
    # Calling `app` would let Typer turn Ctrl-C and a closed pipe into silence.
    root = typer.main.get_command(app)
    try:
        with root.make_context("tallytree", list(arguments)) as context:
            return int(root.invoke(context) or ExitCode.DONE)
    except typer.Exit as finished:
        return finished.exit_code
    except typer.TyperException as mistake:
        command = getattr(getattr(mistake, "ctx", None), "command_path", "tallytree")
        what = " ".join(mistake.format_message().split())
        stop = "" if what.endswith((".", "?", "?)")) else "."
        raise InvalidArgument("BAD_USAGE", f"{what}{stop} See `{command} --help`.") from None
    except (OutputClosed, BrokenPipeError):
        discard_output(sys.stdout.fileno())
        raise FailedPrecondition(
            "OUTPUT_CLOSED", "The output was closed before everything was written."
        ) from None
    except OSError as failure:
        try:
            sys.stdout.flush()
        except OSError:
            discard_output(sys.stdout.fileno())
        where = f" ({failure.filename})" if failure.filename else ""
        raise FailedPrecondition(
            "SYSTEM_ERROR", f"Can't go on: {failure.strerror or failure}{where}."
        ) from None
