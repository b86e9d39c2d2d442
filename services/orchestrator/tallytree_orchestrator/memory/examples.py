"""Pages that the user approved or corrected, kept as examples for later requests."""

import json
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from google.protobuf import json_format

from tallytree.memory.v1.memory_pb2 import MEMORY_KIND_EXAMPLE, AddMemoriesRequest, Memory
from tallytree.sqlgen.v1.sqlgen_pb2 import Example, PlanResponse, Proposal
from tallytree_orchestrator.agent.sources import default_source
from tallytree_orchestrator.agent.state import Context
from tallytree_orchestrator.memory import lookup
from tallytree_runtime.ids import derive_id

_OFFERED = 3
_METADATA_BYTES = 16 * 1024


@dataclass(frozen=True)
class Found:
    example: Example
    # The facts that its plan was made from.
    fact_ids: list[str]


async def find(context: Context, text: str, source_id: str, facts: Collection[str]) -> list[Found]:
    """Leaves out a plan that came of a fact which has been corrected or forgotten since."""
    equipment, found = context.equipment, []
    source_id = source_id or await default_source(context.peers)
    for memory in await lookup.search(
        equipment, text, MEMORY_KIND_EXAMPLE, top_k=_OFFERED, source_id=source_id
    ):
        metadata = lookup.metadata_of(memory)
        # The user may have edited or imported it.
        with suppress(json_format.ParseError, KeyError, TypeError):
            proposal = json_format.ParseDict(metadata["proposal"], Proposal(), True)
            fact_ids = list(metadata.get("fact_ids", ()))
            if proposal.components and all(id_ in facts for id_ in fact_ids):
                example = Example(memory_id=memory.memory_id, text=memory.text, proposal=proposal)
                found.append(Found(example, fact_ids))
    return found


async def keep(context: Context, text: str, planned: PlanResponse, fact_ids: list[str]) -> None:
    metadata = {
        "source_id": planned.source_id,
        "proposal": json_format.MessageToDict(planned.proposal),
    } | ({"fact_ids": fact_ids} if fact_ids else {})
    spelled, run = json.dumps(metadata, ensure_ascii=False), context.attempt.run
    if len(spelled.encode()) > _METADATA_BYTES:
        return
    example = Memory(
        text=text,
        kind=MEMORY_KIND_EXAMPLE,
        metadata_json=spelled,
        source_graph_id=run.conversation_id,
        source_node_id=run.message_node_id,
    )
    request = AddMemoriesRequest(memories=[example], request_id=derive_id(run.run_id, "example"))
    await context.peers.memory.AddMemories(request, timeout=lookup.quickly(context.equipment))


def reading_of(planned: PlanResponse) -> str:
    """Equal for two responses that propose the same queries."""
    proposals = [planned.proposal, *(choice.proposal for choice in planned.clarification.choices)]
    return derive_id(*(c.plan_json or c.sql for each in proposals for c in each.components))
