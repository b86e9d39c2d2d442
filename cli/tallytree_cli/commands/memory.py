"""`memory`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import Progress

from tallytree import Client, TallytreeError, paginate
from tallytree.memory.v1 import memory_pb2 as pb
from tallytree_cli.commands.options import JsonOption, bad_usage
from tallytree_cli.connecting.client import connect
from tallytree_cli.display.listings import show_listing
from tallytree_cli.display.terminal import console, counted, note, print_json, say
from tallytree_cli.files import read_input
from tallytree_cli.memory_files import read_memories, read_queries, to_json
from tallytree_runtime.paging import MAX_PAGE_SIZE

app = typer.Typer(help="See and change what the agent remembers about you.")

_NEEDED = ["memory"]
_BATCH_MEMORIES = 1000
_BATCH_BYTES = 8 * 1024 * 1024
_FEW = 100

Id = Annotated[str, typer.Argument(metavar="ID", help="As `memory list` shows it.")]
Fact = Annotated[str, typer.Argument(metavar="TEXT", help="A fact, in quotes.")]
Metadata = Annotated[str | None, typer.Option(metavar="JSON", help="An object of your own.")]
Where = Annotated[
    str | None, typer.Option(metavar="JSON", help="Only memories whose metadata has these values.")
]


@app.command()
def add(text: Fact, metadata: Metadata = None, as_json: JsonOption = False) -> None:
    """Remember a fact. It replaces any that it corrects."""
    with connect(_NEEDED) as client:
        request = pb.AddMemoriesRequest(
            memories=[pb.Memory(text=text, metadata_json=metadata or "")]
        )
        [memory] = client.memory.AddMemories(request).memories
        replaced = [
            m for m in _history(client, memory.memory_id) if m.superseded_by == memory.memory_id
        ]
    if as_json:
        print_json({"memories": [to_json(memory)]})
        return
    say(f"Remembered as {memory.memory_id}")
    for old in replaced:
        say(f"It replaces: {old.text}")


@app.command("list")
def list_all(where: Where = None, as_json: JsonOption = False) -> None:
    """List your memories, oldest first."""
    with connect(_NEEDED) as client:
        memories = list(_listed(client, pb.ListMemoriesRequest(metadata_filter_json=where or "")))
    _show(memories, as_json, "Nothing is remembered. Add a fact with `tallytree memory add`.")


@app.command()
def edit(memory_id: Id, text: Fact, metadata: Metadata = None, as_json: JsonOption = False) -> None:
    """Reword a memory. Its old text stays in its history."""
    with connect(_NEEDED) as client:
        request = pb.UpdateMemoryRequest(memory_id=memory_id, text=text, metadata_json=metadata)
        _show([client.memory.UpdateMemory(request).memory], as_json, "")


@app.command()
def history(memory_id: Id, as_json: JsonOption = False) -> None:
    """List what a memory has replaced, oldest first."""
    with connect(_NEEDED) as client:
        _show(_history(client, memory_id), as_json, "It has replaced nothing.")


@app.command()
def search(
    text: Annotated[
        str | None, typer.Argument(metavar="TEXT", help="What to look for, in quotes.")
    ] = None,
    batch: Annotated[
        Path | None, typer.Option(metavar="FILE", help='JSON Lines of {"id", "query"}.')
    ] = None,
    top_k: Annotated[int, typer.Option(metavar="N", min=1, max=100, help="At most this many.")] = 5,
    where: Where = None,
    as_json: JsonOption = False,
) -> None:
    """Find the memories that bear on a text, best first."""
    if (text is None) == (batch is None):
        raise bad_usage("Give either a text to look for, or --batch FILE.")
    queries = read_queries(read_input(batch)) if batch else []
    with connect(_NEEDED) as client:
        _index(client)

        def find(query: str) -> list[dict[str, object]]:
            request = pb.SearchMemoriesRequest(
                query=query, top_k=top_k, metadata_filter_json=where or ""
            )
            matches = client.memory.SearchMemories(request).matches
            return [to_json(match.memory) | {"score": match.score} for match in matches]

        if batch:
            for line in queries:
                print_json(
                    {"id": line.id, "memories": find(line.query) if line.query.strip() else []}
                )
        elif as_json:
            print_json({"memories": find(text or "")})
        elif found := find(text or ""):
            rows = [(str(m["id"]), f"{m['score']:.2f}", str(m["text"])) for m in found]
            show_listing(("Memory", "Score", "Text"), rows, cut_last=False)
        else:
            say("No memory bears on that.")


@app.command()
def forget(
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="ID", help="As `memory list` shows them.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Forget all your memories.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Forget memories, with their history. If an id is unknown, none is forgotten."""
    if bool(ids) == everything:
        raise bad_usage("Give either the ids that `tallytree memory list` shows, or --all.")
    with connect(_NEEDED) as client:
        request = pb.ForgetMemoriesRequest(memory_ids=ids, all=everything)
        count = client.memory.ForgetMemories(request).forgotten_count
    if as_json:
        print_json({"forgotten_count": count})
    else:
        say(f"Forgot {counted(count, 'memory', 'memories')}.")


@app.command()
def export(
    with_history: Annotated[
        bool, typer.Option("--with-history", help="Also what has been replaced.")
    ] = False,
) -> None:
    """Print your memories as JSON Lines, which `memory import` reads."""
    with connect(_NEEDED) as client:
        for memory in _listed(client, pb.ListMemoriesRequest(include_superseded=with_history)):
            print_json(to_json(memory))


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="JSON Lines, or - to read them in.")],
    as_json: JsonOption = False,
) -> None:
    """Store memories from a file, keeping their ids."""
    lines = read_memories(read_input(file))
    with connect(_NEEDED) as client:
        # Every line is checked before any is stored.
        for validate_only in (True, False):
            for part in _batches(lines):
                _add(client, part, validate_only)
    if as_json:
        print_json({"imported_count": len(lines)})
    else:
        say(f"Imported {counted(len(lines), 'memory', 'memories')}.")


def _add(client: Client, lines: list[tuple[int, pb.Memory]], validate_only: bool) -> None:
    memories = [memory for _, memory in lines]
    try:
        client.memory.AddMemories(
            pb.AddMemoriesRequest(memories=memories, validate_only=validate_only)
        )
    except TallytreeError as error:
        if "index" not in error.facts:
            raise
        number = lines[int(error.facts["index"])][0]
        raise type(error)(error.reason, f"Line {number}: {error.message}") from None


def _batches(lines: list[tuple[int, pb.Memory]]) -> Iterator[list[tuple[int, pb.Memory]]]:
    start = size = 0
    for end, (_, memory) in enumerate(lines, 1):
        size += memory.ByteSize()
        if end - start == _BATCH_MEMORIES or size > _BATCH_BYTES or end == len(lines):
            yield lines[start:end]
            start, size = end, 0


def _index(client: Client) -> None:
    """A search would do this by itself, but silently."""
    with Progress(console=console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = None
        for step in client.memory.IndexMemories(pb.IndexMemoriesRequest(), timeout=None):
            if task is None and step.total_count > _FEW:
                note(f"Embedding {counted(step.total_count, 'memory', 'memories')}.")
                task = bar.add_task("Embedding", total=step.total_count)
            if task is not None:
                bar.update(task, completed=step.done_count)


def _listed(client: Client, request: pb.ListMemoriesRequest) -> Iterator[pb.Memory]:
    request.page_size = MAX_PAGE_SIZE
    return (m for page in paginate(client.memory.ListMemories, request) for m in page.memories)


def _history(client: Client, memory_id: str) -> list[pb.Memory]:
    pages = paginate(
        client.memory.GetMemoryHistory, pb.GetMemoryHistoryRequest(memory_id=memory_id)
    )
    return [memory for page in pages for memory in page.memories]


def _show(memories: Iterable[pb.Memory], as_json: bool, if_none: str) -> None:
    if as_json:
        print_json({"memories": list(map(to_json, memories))})
    elif rows := [(memory.memory_id, memory.time[:10], memory.text) for memory in memories]:
        show_listing(("Memory", "Said", "Text"), rows, cut_last=False)
    else:
        say(if_none)
