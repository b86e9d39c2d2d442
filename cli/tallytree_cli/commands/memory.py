"""`memory`."""

import json
from typing import Annotated

import typer

from tallytree import paginate
from tallytree.memory.v1 import memory_pb2 as pb
from tallytree_cli.commands.options import JsonOption, bad_usage
from tallytree_cli.connecting.client import connect
from tallytree_cli.display.listings import show_listing
from tallytree_cli.display.terminal import counted, print_json, say
from tallytree_runtime.paging import MAX_PAGE_SIZE

app = typer.Typer(help="See and change what the agent remembers about you.")

_NEEDED = ["memory"]


@app.command()
def add(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="A fact, in quotes.")],
    as_json: JsonOption = False,
) -> None:
    """Remember a fact."""
    with connect(_NEEDED) as client:
        request = pb.AddMemoriesRequest(memories=[pb.Memory(text=text)])
        [memory] = client.memory.AddMemories(request).memories
    if as_json:
        print_json({"memories": [_memory_json(memory)]})
    else:
        say(f"Remembered as {memory.memory_id}")


@app.command("list")
def list_all(as_json: JsonOption = False) -> None:
    """List your memories, oldest first."""
    with connect(_NEEDED) as client:
        request = pb.ListMemoriesRequest(page_size=MAX_PAGE_SIZE)
        pages = paginate(client.memory.ListMemories, request)
        memories = [memory for page in pages for memory in page.memories]
    if as_json:
        print_json({"memories": list(map(_memory_json, memories))})
    elif memories:
        rows = [(memory.memory_id, memory.time[:10], memory.text) for memory in memories]
        show_listing(("Memory", "Said", "Text"), rows, cut_last=False)
    else:
        say("Nothing is remembered yet. Add a fact with `tallytree memory add`.")


@app.command()
def search(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="What to look for, in quotes.")],
    top_k: Annotated[int, typer.Option(metavar="N", min=1, max=100, help="At most this many.")] = 5,
    as_json: JsonOption = False,
) -> None:
    """Find the memories that bear on a text, best first."""
    with connect(_NEEDED) as client:
        request = pb.SearchMemoriesRequest(query=text, top_k=top_k)
        matches = client.memory.SearchMemories(request).matches
    if as_json:
        print_json({"memories": [_memory_json(m.memory) | {"score": m.score} for m in matches]})
    elif matches:
        rows = [(m.memory.memory_id, f"{m.score:.2f}", m.memory.text) for m in matches]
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
    """Forget memories. If an id is unknown, none is forgotten."""
    if bool(ids) == everything:
        raise bad_usage("Give either the ids that `tallytree memory list` shows, or --all.")
    with connect(_NEEDED) as client:
        request = pb.ForgetMemoriesRequest(memory_ids=ids, all=everything)
        count = client.memory.ForgetMemories(request).forgotten_count
    if as_json:
        print_json({"forgotten_count": count})
    else:
        say(f"Forgot {counted(count, 'memory', 'memories')}.")


def _memory_json(memory: pb.Memory) -> dict[str, object]:
    return {
        "id": memory.memory_id,
        "text": memory.text,
        "kind": "turn" if memory.kind == pb.MEMORY_KIND_TURN else "fact",
        "time": memory.time,
        "metadata": json.loads(memory.metadata_json or "{}"),
    }
