"""The `tallytree` command. Every failure ends here, as one sentence and an exit code."""

import sys
from contextlib import suppress
from importlib.metadata import version
from itertools import takewhile
from typing import Annotated

import typer

from tallytree.errors import FailedPrecondition, InvalidArgument, TallytreeError
from tallytree_cli.commands import servers
from tallytree_cli.display.terminal import OutputClosed, complain, discard_output, print_json, say
from tallytree_cli.outcomes import ExitCode, as_answer, exit_code_of_error

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(servers.up)
app.command()(servers.serve)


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
    arguments = sys.argv[1:] or ["--help"]
    try:
        sys.exit(_run(arguments))
    except KeyboardInterrupt:
        sys.exit(ExitCode.INTERRUPTED)
    except TallytreeError as error:
        complain(error.message)
        if "--json" in takewhile(lambda argument: argument != "--", arguments):
            with suppress(OutputClosed, OSError):
                print_json(as_answer(error).to_json())
        sys.exit(exit_code_of_error(error))


def _run(arguments: list[str]) -> int:
    try:
        "".join(arguments).encode()
    except UnicodeEncodeError:
        raise InvalidArgument("INVALID_TEXT", "An argument is not valid UTF-8 text.") from None
    try:
        return int(app(arguments, prog_name="tallytree", standalone_mode=False) or ExitCode.DONE)
    except typer.TyperException as mistake:
        command = getattr(getattr(mistake, "ctx", None), "command_path", "tallytree")
        what = " ".join(mistake.format_message().split())
        stop = "" if what.endswith((".", "?", "?)")) else "."
        raise InvalidArgument("BAD_USAGE", f"{what}{stop} See `{command} --help`.") from None
    except OutputClosed:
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
