"""The third stage, and the approvals of a plan and of its SQL. Nothing here runs a query."""

import json

from tallytree.sqlgen.v1 import sqlgen_pb2
from tallytree_orchestrator.agent import proposals
from tallytree_orchestrator.agent.state import Context, TurnState, declined, planned_in, replying
from tallytree_orchestrator.agent.steps.pausing import asked, asking, decision_on, response_to
from tallytree_orchestrator.approvals.decisions import Decision
from tallytree_orchestrator.approvals.policy import PLAN, SQL
from tallytree_orchestrator.approvals.wording import approval, describe_arguments
from tallytree_orchestrator.language.phrasebook import lines


def choose(planned: sqlgen_pb2.PlanResponse, option: int) -> None:
    chosen = planned.clarification.choices[option].proposal.SerializeToString()
    planned.proposal.ParseFromString(chosen)


async def heed_choice(state: TurnState, context: Context) -> TurnState:
    planned = planned_in(state)
    choose(planned, response_to(asked(state)[0].input_id, context)["option"])
    update = TurnState(planned=planned.SerializeToString())
    return update | await confirm(state | update, context)


async def confirm(state: TurnState, context: Context) -> TurnState:
    """Say what will be shown, and go to the first pause that the policy wants, if any."""
    proposal, phrase = planned_in(state).proposal, context.phrase
    titles = [component.title for component in proposal.components]
    context.begin("confirm", phrase.naming("will_show", titles))
    if not context.pauses(PLAN):
        return await _on_to_sql(state, context)
    description = lines(
        phrase("approve_plan", title=proposal.title),
        *(f"  {c.component_id} {c.title} ({c.chart}): {c.reading}" for c in proposal.components),
    )
    pending = approval(PLAN, description, proposals.plan_arguments(proposal))
    return asking(state, context, [pending], then="heed_plan")


async def heed_plan(state: TurnState, context: Context) -> TurnState:
    decision, planned = decision_on(asked(state)[0].input_id, context), planned_in(state)
    if decision.verdict == "rejected":
        return _after_rejection(decision, "the_plan", state, context)
    proposals.edit_plan(planned.proposal, decision.arguments, context.phrase)
    update = TurnState(planned=planned.SerializeToString(), is_confirmed=True)
    return update | await _on_to_sql(state | update, context)


async def heed_sql(state: TurnState, context: Context) -> TurnState:
    (pending,), planned = asked(state), planned_in(state)
    decision, shown = decision_on(pending.input_id, context), pending.approval.arguments_json
    if decision.verdict == "rejected":
        return _after_rejection(decision, "the_sql", state, context)
    agreed = json.loads(shown)
    edited = proposals.edit_sql(planned.proposal, agreed, decision.arguments, context.phrase)
    update = TurnState(planned=planned.SerializeToString(), is_confirmed=True)
    # The schema may have changed during the pause, and the SQL with it.
    current = await proposals.checked_sql(planned, context.peers, context.turn)
    if any(sql != agreed[name] for name, sql in current.items() if name not in edited):
        return update | await _on_to_sql(state | update, context)
    return update | {"next": "preview"}


async def _on_to_sql(state: TurnState, context: Context) -> TurnState:
    if not context.pauses(SQL):
        return {"next": "preview"}
    context.begin("preview", context.phrase("checking_sql"))
    statements = await proposals.checked_sql(planned_in(state), context.peers, context.turn)
    description = lines(context.phrase("approve_sql"), describe_arguments(statements))
    return asking(state, context, [approval(SQL, description, statements)], then="heed_sql")


def _after_rejection(
    decision: Decision, what: str, state: TurnState, context: Context
) -> TurnState:
    if decision.reason:
        return {"next": "plan", "wishes": [*state["wishes"], decision.reason]}
    return replying(declined("REJECTED", context.phrase("rejected", action=context.phrase(what))))
