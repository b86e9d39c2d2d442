"""What TALLYTREE_APPROVE names waits in a chain too. It can be approved or rejected, not edited."""

from typing import Any

from tallytree.errors import FailedPrecondition, TallytreeError
from tallytree_orchestrator.approvals.decisions import Decision
from tallytree_orchestrator.approvals.policy import CHAIN
from tallytree_orchestrator.approvals.wording import approval
from tallytree_orchestrator.chains.nodes.interface import Asking, Call
from tallytree_runtime.ids import derive_id


def ask_consent(description: str, within: str, kept: dict[str, Any], call: Call) -> Asking | None:
    """None if the node last asked about this same thing, so that a polling loop asks once."""
    subject = derive_id(description, within)
    if call.kept.get("consent") == subject:
        return None
    return Asking(approval(CHAIN, description, {}), kept | {"consent": subject})


def require_no_rejection(call: Call) -> None:
    """A rejection fails the run, so a node that goes on has had its last request approved."""
    if call.response and "consent" in call.kept:
        decision = Decision(**call.response)
        if decision.verdict == "rejected":
            raise rejected(decision)


def rejected(decision: Decision) -> TallytreeError:
    return FailedPrecondition("REJECTED", f"It was rejected. {decision.reason}".strip())
