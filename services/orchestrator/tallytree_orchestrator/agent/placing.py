"""Finds where a message belongs: its data source, and the branch that it continues."""

from functools import partial

from tallytree.errors import NotFound
from tallytree.graphstore.v1 import graphstore_pb2
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree.sqlgen.v1 import sqlgen_pb2
from tallytree_orchestrator.agent.branch import Branch
from tallytree_orchestrator.agent.transcript import title_of
from tallytree_orchestrator.commands.parsing import parse_command
from tallytree_runtime.peers import Peers


async def find_source(peers: Peers, source: str) -> str:
    if not source:
        return ""
    found = await peers.sqlgen.GetSource(sqlgen_pb2.GetSourceRequest(source=source))
    return found.source.source_id


async def find_branch(peers: Peers, request: pb.AskRequest) -> Branch:
    """The branch to continue. It has no conversation id if the run is to create one."""
    graphstore, alias = peers.graphstore, request.conversation_alias
    if request.conversation_id or alias:
        try:
            branch = await _read_enough(peers, request)
            return Branch(branch.conversation_id) if request.from_start else branch
        except NotFound as unknown:
            if not alias or unknown.reason != "GRAPH_NOT_FOUND":
                raise
    if request.parent_node_id:
        raise NotFound(
            "NODE_NOT_FOUND",
            "A new conversation has no node to continue from. Name the conversation that "
            "holds the parent.",
        )
    if alias:
        # Only graphstore can settle which of two first messages gives the alias its id.
        saved = await graphstore.SaveChanges(
            graphstore_pb2.SaveChangesRequest(
                alias=alias, create_if_missing=True, title=title_of(request.text)
            )
        )
        return Branch(saved.graph.graph_id)
    # Nothing to read, but a message that could not be saved is refused, not accepted.
    await graphstore.ListGraphs(graphstore_pb2.ListGraphsRequest(page_size=1))
    return Branch()


async def _read_enough(peers: Peers, request: pb.AskRequest) -> Branch:
    """A run's reply carries the source and the page forward, and leaves nothing to respond to.

    Only a command looks further back than that, for the user's language.
    """
    read = partial(
        Branch.read,
        peers,
        graph_id=request.conversation_id,
        alias=request.conversation_alias,
        leaf_node_id=request.parent_node_id,
    )
    if not parse_command(request.text):
        end = await read(max_nodes=1)
        if all(leaf.type == "assistant" and leaf.field("run_id") for leaf in end.nodes):
            return end
    return await read()
