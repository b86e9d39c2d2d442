"""The source that a message is about when it names none."""

from tallytree.errors import TallytreeError
from tallytree.sqlgen.v1.sqlgen_pb2 import GetSourceRequest
from tallytree_runtime.peers import Peers


async def default_source(peers: Peers) -> str:
    """Its id. Empty if there is none to be had."""
    try:
        return str((await peers.sqlgen.GetSource(GetSourceRequest())).source.source_id)
    except TallytreeError:
        return ""
