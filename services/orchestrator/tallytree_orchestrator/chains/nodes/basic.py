"""The start, end, code and approval nodes."""

from tallytree_orchestrator.approvals.decisions import Decision
from tallytree_orchestrator.approvals.policy import CHAIN
from tallytree_orchestrator.approvals.wording import approval, describe_arguments
from tallytree_orchestrator.chains.format.nodes import ApprovalNode, CodeNode, EndNode, StartNode
from tallytree_orchestrator.chains.nodes.consent import rejected
from tallytree_orchestrator.chains.nodes.interface import Asking, Call, Done
from tallytree_orchestrator.language.phrasebook import lines
from tallytree_orchestrator.sandbox.outcome import code_failed


async def start(node: StartNode, call: Call) -> Done:
    return Done(call.scope.input)


async def end(node: EndNode, call: Call) -> Done:
    return Done(await call.values(node.outputs), kept={"message": await call.text(node.message)})


async def code(node: CodeNode, call: Call) -> Done:
    keep = "memory" if "memory" in node.code else ""
    outcome = await call.interpreters.run(node.language, node.code, call.scope, keep)
    if not isinstance(outcome.value, dict | None):
        example = "{'n': 1}" if node.language == "python" else "({n: 1})"
        raise code_failed(f"its last expression must be a mapping, such as {example}.")
    if not isinstance(outcome.kept, dict | None):
        raise code_failed("`memory` must stay a mapping.")
    return Done(outcome.value or {}, outcome.kept)


async def approve(node: ApprovalNode, call: Call) -> Done | Asking:
    if not call.response:
        arguments = await call.values(node.arguments)
        description = lines(await call.text(node.message), describe_arguments(arguments))
        return Asking(approval(CHAIN, description, arguments), {"arguments": arguments})
    decision = Decision(**call.response)
    is_rejected = decision.verdict == "rejected"
    if is_rejected and node.if_rejected == "fail":
        raise rejected(decision)
    output = {
        "approved": not is_rejected,
        "reason": decision.reason,
        "arguments": call.kept["arguments"] | decision.arguments,
    }
    vetoes = is_rejected and node.if_rejected == "skip"
    notes = [call.context.phrase("chain.rejected", node=node.id)] if vetoes else []
    return Done(output, kept={"notes": notes}, vetoes=vetoes)
