"""One of everything that a user can own, each with `SECRET` in it."""

from types import SimpleNamespace

from tallytree.memory.v1 import memory_pb2
from tallytree.orchestrator.v1 import orchestrator_pb2
from tallytree.sqlgen.v1 import sqlgen_pb2

SECRET = "okapi"
CSV = f"keeper,day,weight\n{SECRET},2024-01-01,3\nyak,2024-01-02,4\nyak,2024-01-03,5\n".encode()
# A source of every user's, so that Ann's page is guarded by more than its data.
SHARED = "weights"
QUESTION = "total weight by keeper"
CHAIN = """
name: {name}
nodes: [{{id: start, type: start}}, {{id: done, type: end, message: done}}]
edges: [{{from: start, to: done}}]
"""


async def acquire(client):
    """Store them as this client's user, and return their ids."""
    header = {"file_name": f"{SECRET}.csv", "size_bytes": len(CSV)}
    parts = [
        sqlgen_pb2.UploadSourceRequest(header=header),
        sqlgen_pb2.UploadSourceRequest(chunk=CSV),
    ]
    source = (await client.sqlgen.UploadSource(parts)).source.source_id
    layer = sqlgen_pb2.SetSemanticLayerRequest(source=source, yaml=f"# {SECRET}\nversion: 1\n")
    await client.sqlgen.SetSemanticLayer(layer)

    page = await client.ask(QUESTION, source=SHARED, conversation_alias=SECRET)
    waiting = await client.ask(QUESTION, source=source, review=True)
    meeting = await client.ask(
        "/meet", attachments=[("notes.txt", f"[0:05] Ann: {SECRET}".encode())]
    )
    assert (page.status, waiting.status, meeting.status) == ("answered", "asked", "answered")
    plan = await client.sqlgen.Plan(sqlgen_pb2.PlanRequest(text=QUESTION, source=source))

    fact = {"text": f"My favourite animal is the {SECRET}"}
    forgotten = {"text": "I live in Oslo", "source_node_id": page.node_id}
    added = await client.memory.AddMemories(
        memory_pb2.AddMemoriesRequest(memories=[fact, forgotten])
    )
    memory, gone = (memory.memory_id for memory in added.memories)
    await client.memory.ForgetMemories(memory_pb2.ForgetMemoriesRequest(memory_ids=[gone]))

    chain = orchestrator_pb2.PutChainRequest(text=CHAIN.format(name=SECRET))
    await client.orchestrator.PutChain(chain)
    return SimpleNamespace(
        source=source,
        proposal=plan.proposal,
        page=page.page_id,
        filter=next(each["id"] for each in page.page["filters"] if each["type"] == "select"),
        graph=page.conversation_id,
        node=page.node_id,
        run=page.run_id,
        waiting_run=waiting.run_id,
        attachment=meeting.attachments[0].attachment_id,
        memory=memory,
        chain=SECRET,
    )
