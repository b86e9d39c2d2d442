"""What a meeting leaves behind: its transcript as an attachment, and its lines in memory."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from tallytree.errors import NotFound
from tallytree.memory.v1 import memory_pb2
from tallytree_orchestrator.attachments.files import File
from tallytree_orchestrator.attachments.store import Attachments
from tallytree_orchestrator.meetings.model import Meeting
from tallytree_orchestrator.runs.model import Run
from tallytree_runtime.identity import Principal
from tallytree_runtime.ids import derive_id
from tallytree_runtime.peers import Peers

# Of the longest lines, this many still fit one message.
_LINES_PER_CALL = 500


def meeting_id_of(meeting: Meeting) -> str:
    """The same for the same words and times, whatever the file is called."""
    return derive_id("meeting", hashlib.sha256(meeting.transcript.encode()).hexdigest())


def transcript_file(meeting: Meeting) -> File:
    return File("transcript.txt", meeting.transcript.encode())


async def read_transcript(
    attachments: Attachments, principal: Principal, node_data: Mapping[str, Any]
) -> str:
    """The lines of a `meeting` node. Empty for an imported node, whose file is elsewhere."""
    try:
        content = await attachments.read(principal, str(node_data.get("transcript_id", "")))
    except NotFound:
        return ""
    return content.decode(errors="replace")


async def remember_lines(peers: Peers, meeting: Meeting, run: Run, now: str) -> None:
    """Lines that are held already are left alone, so a second try finishes the first."""
    meeting_id = meeting_id_of(meeting)
    shared = {"meeting_id": meeting_id, "meeting": meeting.title}
    turns = [
        memory_pb2.Memory(
            memory_id=derive_id(meeting_id, place),
            text=line.said,
            kind=memory_pb2.MEMORY_KIND_TURN,
            metadata_json=json.dumps(
                shared | {"speaker": line.speaker, "clock": line.clock}, ensure_ascii=False
            ),
            time=meeting.started or now,
            source_graph_id=run.conversation_id,
            source_node_id=run.message_node_id,
        )
        for place, line in enumerate(meeting.lines)
    ]
    for start in range(0, len(turns), _LINES_PER_CALL):
        request = memory_pb2.AddMemoriesRequest(memories=turns[start : start + _LINES_PER_CALL])
        await peers.memory.AddMemories(request)
