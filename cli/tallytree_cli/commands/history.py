"""`history`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from tallytree import Client, paginate
from tallytree.graphstore.v1 import graphstore_pb2 as pb
from tallytree.orchestrator.v1.orchestrator_pb2 import DeleteRunsRequest
from tallytree_cli.commands.options import JsonOption, bad_usage, given
from tallytree_cli.connecting.client import connect
from tallytree_cli.conversation_files import read_conversation, write_conversation
from tallytree_cli.display.listings import local_time, show_listing
from tallytree_cli.display.terminal import console, counted, note, one_line, print_json, say
from tallytree_cli.display.tree import draw_tree, speaker_of, text_of
from tallytree_cli.files import require_writable
from tallytree_cli.references import Conversation, read_graph
from tallytree_runtime.paging import MAX_PAGE_SIZE


def history(
    conversation: Annotated[
        str | None, typer.Argument(metavar="CONVERSATION", help="An id or an alias.")
    ] = None,
    search: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Find messages with all these words.")
    ] = None,
    rename: Annotated[
        str | None, typer.Option(metavar="TITLE", help="Give the conversation a new title.")
    ] = None,
    delete: Annotated[bool, typer.Option("--delete", help="Delete the conversation.")] = False,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the conversation to a file.")
    ] = None,
    import_: Annotated[
        Path | None, typer.Option("--import", metavar="FILE", help="Add an exported conversation.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """List conversations, or draw one as a tree."""
    changes = given({"--rename": rename, "--delete": delete, "--export": export})
    actions = [*changes, *given({"--search": search, "--import": import_})]
    if len(actions) > 1:
        raise bad_usage(f"{actions[0]} can't be combined with {actions[1]}.")
    if changes and conversation is None:
        raise bad_usage(f"{changes[0]} needs a conversation: `tallytree history` lists them.")
    if import_ is not None and conversation is not None:
        raise bad_usage("--import takes no conversation: the file says which it is.")
    named = Conversation.named(conversation)
    if export is not None:
        require_writable(export)
    parts = read_conversation(import_) if import_ is not None else None

    with connect() if delete else connect(["graphstore"]) as client:
        view = _History(client, named, as_json)
        if parts is not None:
            view.add(parts)
        elif export is not None:
            view.export(export)
        elif delete:
            view.delete()
        elif rename is not None:
            view.rename(rename)
        elif search is not None:
            view.search(search)
        elif conversation is not None:
            view.draw()
        else:
            view.list_all()


class _History:
    def __init__(self, client: Client, named: Conversation, as_json: bool) -> None:
        self._client = client
        self._store = client.graphstore
        self._named = named
        self._key: dict[str, Any] = {"graph_id": named.graph_id, "alias": named.alias}
        self._as_json = as_json

    def list_all(self) -> None:
        pages = paginate(self._store.ListGraphs, pb.ListGraphsRequest(page_size=MAX_PAGE_SIZE))
        graphs = [graph for page in pages for graph in page.graphs]
        if self._as_json:
            print_json({"conversations": list(map(_graph_json, graphs))})
        elif graphs:
            rows = [(g.graph_id, local_time(g.update_time), _title(g)) for g in graphs]
            show_listing(("Conversation", "Changed", "Title"), rows)
        else:
            say("No conversations yet. Start one with `tallytree ask` or `tallytree chat`.")

    def draw(self) -> None:
        graph, nodes = read_graph(self._client, self._named)
        if self._as_json:
            print_json({"conversation": _graph_json(graph), "nodes": list(map(_node_json, nodes))})
            return
        say(one_line(_title(graph)), "bold")
        for line in draw_tree(nodes, graph.current_node_id, console().width):
            say(line)
        note(f"\nBranch with: --conversation {graph.graph_id} --parent NODE")

    def search(self, words: str) -> None:
        request = pb.SearchNodesRequest(query=words, page_size=MAX_PAGE_SIZE, **self._key)
        matches = [m for page in paginate(self._store.SearchNodes, request) for m in page.matches]
        if self._as_json:
            found = [
                {"conversation": _graph_json(m.graph), "node": _node_json(m.node)} for m in matches
            ]
            print_json({"matches": found})
        elif matches:
            rows = [
                (m.graph.graph_id, m.node.node_id[:8], speaker_of(m.node).plain, text_of(m.node))
                for m in matches
            ]
            show_listing(("Conversation", "Node", "From", "Text"), rows)
        else:
            say("No message has all those words.")

    def rename(self, title: str) -> None:
        graph = self._store.RenameGraph(pb.RenameGraphRequest(new_title=title, **self._key)).graph
        self._report(f"Renamed {graph.graph_id}.", conversation=_graph_json(graph))

    def delete(self) -> None:
        graph_id = self._store.GetGraph(pb.GetGraphRequest(**self._key, page_size=1)).graph.graph_id
        self._client.orchestrator.DeleteRuns(DeleteRunsRequest(conversation_id=graph_id))
        count = self._store.DeleteGraph(pb.DeleteGraphRequest(graph_id=graph_id)).deleted_node_count
        sentence = f"Deleted the conversation and its {counted(count, 'node')}."
        self._report(sentence, deleted_node_count=count)

    def export(self, path: Path) -> None:
        responses = self._store.ExportGraph(pb.ExportGraphRequest(**self._key))
        whole = write_conversation(path, (response.part for response in responses))
        sentence = f"Wrote {counted(len(whole.nodes), 'node')} to {path}"
        self._report(sentence, conversation=_graph_json(whole.graph))

    def add(self, parts: list[pb.GraphPart]) -> None:
        stored = self._store.ImportGraph(pb.ImportGraphRequest(part=part) for part in parts)
        count = stored.added_node_count
        self._report(
            f"Imported {stored.graph.graph_id}, with {counted(count, 'new node')}.",
            conversation=_graph_json(stored.graph),
            added_node_count=count,
        )

    def _report(self, sentence: str, **facts: object) -> None:
        if self._as_json:
            print_json(facts)
        else:
            say(sentence)


def _title(graph: pb.Graph) -> str:
    title = graph.title or "Untitled"
    return f"{graph.alias}: {title}" if graph.alias else title


def _graph_json(graph: pb.Graph) -> dict[str, object]:
    return {
        "id": graph.graph_id,
        "alias": graph.alias,
        "title": graph.title,
        "current_node_id": graph.current_node_id,
        "node_count": graph.node_count,
        "create_time": graph.create_time.ToJsonString(),
        "update_time": graph.update_time.ToJsonString(),
    }


def _node_json(node: pb.Node) -> dict[str, object]:
    return {
        "id": node.node_id,
        "parent_id": node.parent_node_id,
        "type": node.type,
        "data": json.loads(node.data_json or "{}"),
        "create_time": node.create_time.ToJsonString(),
    }
