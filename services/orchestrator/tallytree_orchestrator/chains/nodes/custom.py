"""Types of node that installed packages register. Each is a `Tool`."""

import json

import pydantic
import pydantic_core

from tallytree.errors import FailedPrecondition, InvalidArgument
from tallytree.tools import ToolContext
from tallytree_orchestrator.approvals.wording import describe_arguments
from tallytree_orchestrator.chains.format.nodes import CustomNode
from tallytree_orchestrator.chains.nodes.consent import ask_consent
from tallytree_orchestrator.chains.nodes.interface import Asking, Call, Done
from tallytree_orchestrator.language.phrasebook import lines
from tallytree_orchestrator.tools.arguments import first_problem
from tallytree_orchestrator.tools.custom import call_custom_tool
from tallytree_runtime.clock import resolve_clock
from tallytree_runtime.ids import derive_id


async def custom(node: CustomNode, call: Call) -> Done | Asking:
    context, principal = call.context, call.context.attempt.run.principal
    tool = context.equipment.custom_nodes.get(node.type)
    if tool is None:
        raise FailedPrecondition("UNKNOWN_TYPE", f"The type {node.type!r} is not installed here.")
    values = call.kept["arguments"] if call.response else await call.values(node.arguments)
    try:
        arguments = tool.arguments.model_validate_json(json.dumps(values))
    except pydantic.ValidationError as invalid:
        why = f"Its arguments are not valid: {first_problem(invalid)}."
        raise InvalidArgument("INVALID_ARGUMENTS", why) from None
    if context.pauses(tool.name):
        heading = context.phrase("approve_tool", name=tool.name)
        description = lines(heading, describe_arguments(values))
        if asking := ask_consent(description, call.call_id, {"arguments": values}, call):
            return asking
    about = ToolContext(
        tenant=principal.tenant,
        user=principal.subject,
        now=resolve_clock(context.turn.clock, None),
        source_id=context.turn.source_id,
        call_id=call.call_id,
    )

    async def carry_out() -> str:
        seconds = context.settings.call_timeout_seconds
        result = await call_custom_tool(tool, arguments, about, seconds)
        return pydantic_core.to_json(result, inf_nan_mode="null").decode()

    action_id = derive_id(call.call_id, call.attempt)
    result = await context.attempt.once(action_id, carry_out, repeatable=tool.repeatable)
    if result is None:
        raise FailedPrecondition(
            "NODE_INTERRUPTED",
            "The server stopped while it ran. It may have had its effect, so it was not repeated.",
        )
    output = json.loads(result)
    return Done(output if isinstance(output, dict) else {"result": output})
