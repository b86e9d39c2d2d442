"""The nodes that search the user's memories, and add one."""

from tallytree.memory.v1 import memory_pb2
from tallytree_orchestrator.chains.format.nodes import RecallNode, RememberNode
from tallytree_orchestrator.chains.nodes.interface import Call, Done
from tallytree_orchestrator.language.phrasebook import lines
from tallytree_orchestrator.memory import lookup
from tallytree_runtime.ids import derive_id


async def recall(node: RecallNode, call: Call) -> Done:
    found: list[memory_pb2.Memory] = []
    if not call.context.turn.skip_memory:
        query = await call.text(node.query)
        matches = await lookup.search(call.context.equipment, query, top_k=node.top_k)
        found = [memory for memory in matches if memory.kind != memory_pb2.MEMORY_KIND_EXAMPLE]
    output = {
        "memories": [{"id": memory.memory_id, "text": lookup.quoted(memory)} for memory in found],
        "text": lines(*map(lookup.quoted, found)),
    }
    return Done(output, kept={"memory_ids": [memory.memory_id for memory in found]})


async def remember(node: RememberNode, call: Call) -> Done:
    context, run, text = call.context, call.context.attempt.run, await call.text(node.text)
    if context.turn.skip_memory:
        return Done({"id": "", "text": text})
    fact = memory_pb2.Memory(
        text=text, source_graph_id=run.conversation_id, source_node_id=run.message_node_id
    )
    # A template may come out differently on a later try, and a request id takes one payload.
    request = memory_pb2.AddMemoriesRequest(
        memories=[fact], request_id=derive_id(call.call_id, text)
    )
    added = await context.peers.memory.AddMemories(
        request, timeout=lookup.patiently(context.equipment)
    )
    held = added.memories[0]
    return Done({"id": held.memory_id, "text": held.text}, kept={"memory_ids": [held.memory_id]})
