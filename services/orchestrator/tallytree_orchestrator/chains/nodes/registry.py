"""What carries out each type of node."""

from collections.abc import Awaitable, Callable
from typing import Any

from tallytree_orchestrator.chains.format.parts import Node
from tallytree_orchestrator.chains.nodes import basic, memory
from tallytree_orchestrator.chains.nodes.consent import require_no_rejection
from tallytree_orchestrator.chains.nodes.custom import custom
from tallytree_orchestrator.chains.nodes.interface import Asking, Call, Done
from tallytree_orchestrator.chains.nodes.llm import llm
from tallytree_orchestrator.chains.nodes.page import page
from tallytree_orchestrator.chains.nodes.query import query

_BY_TYPE: dict[str, Callable[[Any, Call], Awaitable[Done | Asking]]] = {
    "start": basic.start,
    "end": basic.end,
    "llm": llm,
    "code": basic.code,
    "page": page,
    "query": query,
    "recall": memory.recall,
    "remember": memory.remember,
    "approval": basic.approve,
}


async def carry_out(node: Node, call: Call) -> Done | Asking:
    require_no_rejection(call)
    return await _BY_TYPE.get(node.type, custom)(node, call)
