"""`chain`: run, check, draw and store workflows."""

import json
import os
from pathlib import Path
from typing import Annotated, Any

import typer
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from tallytree.chains import ChainResult, Chains
from tallytree.errors import TallytreeError
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_cli.chain_runs import Stopped, run_chain
from tallytree_cli.commands.options import DataOption, JsonOption, NowOption, bad_usage
from tallytree_cli.connecting.client import connect
from tallytree_cli.display.listings import local_time, show_listing
from tallytree_cli.display.terminal import complain, counted, note, one_line, print_json, say
from tallytree_cli.files import read_text
from tallytree_cli.outcomes import ExitCode, as_answer, exit_code_of_answer, exit_code_of_error
from tallytree_cli.references import find_source

app = typer.Typer(help="Run, check and store chains: workflows of nodes and edges.")

_ORCHESTRATOR = ("orchestrator",)
_SUFFIXES = (".yaml", ".yml", ".json")

_File = Annotated[
    Path, typer.Argument(metavar="FILE", help="YAML or JSON, or - for standard input.")
]
_Name = Annotated[str, typer.Argument(metavar="NAME", help="A stored chain.")]
_FileOrName = Annotated[
    str, typer.Argument(metavar="FILE|NAME", help="A chain's file, or a stored chain's name.")
]
_Revision = Annotated[
    int | None,
    typer.Option(
        metavar="N", min=1, max=2**31 - 1, help="Of a stored chain; the latest by default."
    ),
]


@app.command()
def run(
    chain: _FileOrName,
    inputs: Annotated[
        list[str] | None,
        typer.Option("--input", metavar="KEY=VALUE", help="Give an input. May be repeated."),
    ] = None,
    data: DataOption = None,
    now: NowOption = None,
    revision: _Revision = None,
    as_json: JsonOption = False,
) -> ExitCode:
    """Run a chain, and show each step as it happens."""
    try:
        text, given = _text_if_file(chain, revision), _read_inputs(inputs or [])
        with connect() as client:
            result = run_chain(
                client,
                chain if text is None else None,
                text,
                quietly=as_json,
                inputs=given,
                source=find_source(client, data),
                now=now,
                revision=revision,
            )
        code = exit_code_of_answer(result.answer)
    except Stopped as stopped:
        result, code = stopped.result, ExitCode.INTERRUPTED
    except TallytreeError as error:
        if not as_json:
            raise
        result, code = ChainResult(answer=as_answer(error)), exit_code_of_error(error)
    if as_json:
        if result.error and code != ExitCode.INTERRUPTED:
            complain(result.error)
        print_json(result.to_json())
    return code


@app.command()
def validate(file: _File, as_json: JsonOption = False) -> ExitCode:
    """Report every mistake in a chain, with its place. Nothing runs."""
    text = read_text(file)
    with connect(_ORCHESTRATOR) as client:
        checked = Chains(client).validate(text)
    if as_json:
        problems = list(map(_as_json, checked.problems))
        print_json({"valid": not problems, "name": checked.name, "problems": problems})
    elif checked.problems:
        for line in _problem_lines(file, checked):
            say(line)
    else:
        nodes, edges = len(checked.graph.nodes), len(checked.graph.edges)
        say(f"{checked.name} is valid: {counted(nodes, 'node')} and {counted(edges, 'edge')}.")
    return ExitCode.FAILED if checked.problems else ExitCode.DONE


@app.command()
def show(chain: _FileOrName, revision: _Revision = None, as_json: JsonOption = False) -> ExitCode:
    """Draw a chain as a Mermaid flowchart."""
    text = _text_if_file(chain, revision)
    with connect(_ORCHESTRATOR) as client:
        if text is None:
            checked = pb.ValidateChainResponse(
                graph=Chains(client).get(chain, revision=revision or 0).graph
            )
        else:
            checked = Chains(client).validate(text)
    if as_json:
        problems = list(map(_as_json, checked.problems))
        print_json({"graph": _as_json(checked.graph), "problems": problems})
    else:
        if checked.graph.nodes:
            say(checked.graph.mermaid, end="")
        for line in _problem_lines(Path(chain), checked):
            note(line, "red")
    return ExitCode.FAILED if checked.problems else ExitCode.DONE


@app.command()
def put(file: _File, as_json: JsonOption = False) -> None:
    """Store a chain under its name, as the next revision."""
    text = read_text(file)
    with connect(_ORCHESTRATOR) as client:
        chain = Chains(client).put(text)
    if as_json:
        print_json(_summary(chain))
    else:
        say(f"Stored {chain.name} as revision {chain.revision}.")


@app.command("list")
def list_chains(as_json: JsonOption = False) -> None:
    """List your stored chains."""
    with connect(_ORCHESTRATOR) as client:
        chains = Chains(client).list()
    if as_json:
        print_json({"chains": list(map(_summary, chains))})
    elif chains:
        rows = [(c.name, str(c.revision), local_time(c.create_time), c.description) for c in chains]
        show_listing(("Name", "Revision", "Stored", "Description"), rows)
    else:
        say("You have no chains. Store one with: tallytree chain put FILE")


@app.command()
def get(name: _Name, revision: _Revision = None, as_json: JsonOption = False) -> None:
    """Print a stored chain's text."""
    with connect(_ORCHESTRATOR) as client:
        chain = Chains(client).get(name, revision=revision or 0)
    if as_json:
        print_json(_as_json(chain))
    else:
        # Not through the console, which would turn a tab in the chain's code into spaces.
        typer.echo(chain.text.encode(), nl=False)


@app.command()
def delete(name: _Name, as_json: JsonOption = False) -> None:
    """Remove a stored chain, with all its revisions."""
    with connect(_ORCHESTRATOR) as client:
        Chains(client).delete(name)
    if as_json:
        print_json({"deleted": {"name": name}})
    else:
        say(f"Deleted {name}.")


@app.command()
def schema() -> None:
    """Print the JSON Schema of a chain's file, for editors."""
    from tallytree_orchestrator.chains.format.schema import chain_schema

    say(json.dumps(chain_schema(), indent=2))


def _text_if_file(chain: str, revision: int | None) -> str | None:
    # Unlike pathlib, this is false for a name that is too long.
    is_file = os.path.isfile(chain)  # noqa: PTH113
    if not (is_file or chain == "-" or chain.endswith(_SUFFIXES) or Path(chain).name != chain):
        return None
    if revision:
        raise bad_usage("--revision is for a stored chain, not a file.")
    return read_text(Path(chain))


def _read_inputs(pairs: list[str]) -> dict[str, str]:
    inputs = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not (key and equals) or key in inputs:
            raise bad_usage(f"Give each input once, as --input KEY=VALUE, not as {pair[:40]!r}.")
        inputs[key] = value
    return inputs


def _problem_lines(file: Path, checked: pb.ValidateChainResponse) -> list[str]:
    """In the form that editors can jump to."""
    lines = []
    for problem in checked.problems:
        where = ", ".join(filter(None, (problem.node and f"node {problem.node}", problem.path)))
        what = f"{problem.message} ({where})" if where else problem.message
        lines.append(f"{file}:{problem.line}:{problem.column}: {one_line(what)}")
    return lines


def _summary(chain: pb.Chain) -> dict[str, Any]:
    return {key: value for key, value in _as_json(chain).items() if key not in ("text", "graph")}


def _as_json(message: Message) -> dict[str, Any]:
    return MessageToDict(
        message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
    )
