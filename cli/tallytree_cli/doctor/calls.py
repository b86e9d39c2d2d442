"""Checks that go through the services, as the caller: stores, sources, memory and the model."""

from contextlib import suppress

from tallytree import Client
from tallytree.chains import Chain
from tallytree.errors import TallytreeError
from tallytree.graphstore.v1 import graphstore_pb2 as graphstore
from tallytree.memory.v1 import memory_pb2 as memory
from tallytree.orchestrator.v1 import orchestrator_pb2 as orchestrator
from tallytree.sqlgen.v1 import sqlgen_pb2 as sqlgen
from tallytree_cli.doctor.findings import Verdict, failed, ok, skipped
from tallytree_cli.doctor.outside import MODEL_ADVICE, MODEL_PROMPT, NO_MODEL


def check_store_through(client: Client, service: str) -> Verdict:
    match service:
        case "orchestrator":
            client.orchestrator.ListRuns(orchestrator.ListRunsRequest(page_size=1))
        case "graphstore":
            client.graphstore.ListGraphs(graphstore.ListGraphsRequest(page_size=1))
        case "memory":
            client.memory.ListMemories(memory.ListMemoriesRequest(page_size=1))
        case "sqlgen":
            client.sqlgen.ListPages(sqlgen.ListPagesRequest(page_size=1))
    return ok("Its service can read it.")


def check_source(client: Client, source: sqlgen.Source) -> Verdict:
    # A catalog may be cached, so only a query shows that the database still answers.
    query = sqlgen.Component(sql="SELECT 1 AS doctor")
    list(client.sqlgen.Preview(sqlgen.PreviewRequest(source=source.source_id, component=query)))
    return ok(f"{source.location} answers a query.")


def advice_for_source(source: sqlgen.Source) -> str:
    if source.shared:
        return f"Mend {source.location}, or take it out of the server's --data or TALLYTREE_DATA."
    return f"Mend {source.location} or add it again, or drop it with `tallytree source remove`."


def check_embedding(client: Client) -> Verdict:
    reply = client.memory.Embed(memory.EmbedRequest(texts=["doctor"]))
    return ok(f"{reply.model} gives vectors of {len(reply.vectors[0].values)} numbers.")


def check_index(client: Client) -> Verdict:
    list(client.memory.IndexMemories(memory.IndexMemoriesRequest()))
    return ok("It holds all your memories.")


def check_servers_model(client: Client, graphs: Client, seconds: float) -> Verdict:
    """Only the orchestrator knows its model, so it is given a chain, which is deleted again."""
    chain = Chain("doctor").add_node("start", "start").add_node("ask", "llm", prompt=MODEL_PROMPT)
    chain.add_node("done", "end", message="Done.").add_path("start", "ask", "done")
    request = orchestrator.RunChainRequest(text=chain.text)
    conversation, verdict = "", ok("It answers the orchestrator.")
    try:
        for event in client.orchestrator.RunChain(request, timeout=seconds):
            conversation = conversation or event.context_snapshot.conversation_id
            problem = (
                event.node_ended.problem if event.HasField("node_ended") else event.error.problem
            )
            if problem.reason == "MODEL_NOT_SET":
                verdict = skipped(NO_MODEL)
            elif problem.reason and verdict.status == "ok":
                verdict = failed(problem.reason, problem.message, MODEL_ADVICE)
    finally:
        if conversation:
            with suppress(TallytreeError):
                runs = orchestrator.DeleteRunsRequest(conversation_id=conversation)
                client.orchestrator.DeleteRuns(runs)
                graphs.graphstore.DeleteGraph(graphstore.DeleteGraphRequest(graph_id=conversation))
    return verdict
