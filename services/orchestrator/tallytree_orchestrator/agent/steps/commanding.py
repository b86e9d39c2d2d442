"""The step that carries out a command, in place of all the others."""

import json

from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree_orchestrator.agent.state import Context, TurnState, answered, declined, replying
from tallytree_orchestrator.commands.interface import Call, Outcome, refusing
from tallytree_orchestrator.commands.parsing import nearest, parse_command


async def command(state: TurnState, context: Context) -> TurnState:
    context.begin("command")
    outcome = await _carry_out(context)
    answer: pb.Answer = (
        declined(outcome.refusal, outcome.reply) if outcome.refusal else answered(outcome.reply)
    )
    answer.used_memory_ids.extend(outcome.memory_ids)
    answer.attachments.extend(outcome.attachments)
    node = {"type": outcome.node_type, "data": dict(outcome.data)}
    return replying(answer) | {"reply_node": json.dumps(node)}


async def _carry_out(context: Context) -> Outcome:
    run, known, phrase = context.attempt.run, context.equipment.commands, context.phrase
    typed = parse_command(run.text)
    if typed and typed.name not in known:
        near = nearest(typed.name, known)
        advice = (
            phrase("nearest_command", name=near)
            if near
            else phrase.naming("all_commands", [f"/{name}" for name in known])
        )
        return refusing("UNKNOWN_COMMAND", f"{phrase('unknown_command', name=typed.name)} {advice}")
    if typed is None or context.turn.has_unwanted_files:
        takers = [f"/{name}" for name, each in known.items() if each.takes_attachments]
        return refusing("ATTACHMENT_NOT_USED", phrase.naming("unwanted_files", takers))
    token = context.equipment.meeting_tokens.get(run.run_id, "")
    call = Call(typed.argument, context, tuple(context.turn.attachment_ids), token)
    return await known[typed.name].carry_out(call)
