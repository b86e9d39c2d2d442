"""The node that builds a page from words, or saves a draft. It asks or fails, and never guesses."""

from collections.abc import Mapping
from typing import Any

from tallytree.errors import FailedPrecondition, TallytreeError
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree.sqlgen.v1 import sqlgen_pb2
from tallytree_orchestrator.agent.proposals import checked_sql
from tallytree_orchestrator.agent.steps.confirming import choose
from tallytree_orchestrator.approvals.policy import PLAN, SQL
from tallytree_orchestrator.approvals.wording import describe_arguments
from tallytree_orchestrator.chains.format.nodes import PageNode
from tallytree_orchestrator.chains.nodes.consent import ask_consent
from tallytree_orchestrator.chains.nodes.interface import Asking, Call, Done
from tallytree_orchestrator.chains.nodes.query import fetch, table_of
from tallytree_orchestrator.chains.packing import pack, unpack
from tallytree_orchestrator.language.phrasebook import lines
from tallytree_orchestrator.memory.lookup import facts_about


async def page(node: PageNode, call: Call) -> Done | Asking:
    if node.draft:
        draft = call.kept_by.get(node.draft)
        if draft is None:
            raise FailedPrecondition(
                "NO_DRAFT", f"{node.draft!r} has built no page, so there is nothing to save."
            )
        request, planned = draft["request"], unpack(draft["planned"], sqlgen_pb2.PlanResponse)
        shown = unpack(draft["page"], pb.Answer)
    else:
        if call.response:
            request = call.kept["request"]
            planned = unpack(call.kept["planned"], sqlgen_pb2.PlanResponse)
            if "option" in call.response:
                choose(planned, call.response["option"])
        else:
            request = await call.text(node.request or "")
            planned = await _plan(request, await call.source(node.source), call)
        so_far = {"request": request, "planned": pack(planned)}
        if planned.HasField("clarification"):
            return _ask_which(node, planned, so_far)
        review = await _to_review(planned, call)
        if review and (asking := ask_consent(review, planned.source_id, so_far, call)):
            return asking
        shown = pb.Answer(planner=planned.proposal.planner)
        for component in planned.proposal.components:
            shown.results.append(await fetch(component, planned.source_id, node.max_rows, call))

    planned.proposal.title = await call.text(node.title) or planned.proposal.title
    output = _describe(planned.proposal, shown)
    if node.save:
        await _save(request, planned, shown, call)
    kept = {
        "request": request,
        "planned": pack(planned),
        "page": pack(shown),
        "notes": [*planned.notes, *_notes_on_cuts(output, call)],
        "memory_ids": list(planned.used_memory_ids),
    }
    return Done(output | {"page_id": shown.page_id}, kept=kept)


async def _plan(text: str, source: str, call: Call) -> sqlgen_pb2.PlanResponse:
    """A proposal or a clarification."""
    context, facts, notes = call.context, {}, []
    try:
        if not context.turn.skip_memory:
            facts = await facts_about(text, context.equipment)
    except TallytreeError:
        notes.append(context.phrase("memory_down"))
    request = sqlgen_pb2.PlanRequest(text=text, source=source, clock=context.turn.clock)
    for memory_id, fact in facts.items():
        request.facts.add(memory_id=memory_id, text=fact)
    planned = await context.peers.sqlgen.Plan(request)
    if planned.WhichOneof("outcome") not in ("proposal", "clarification"):
        why = planned.refusal.message or f"{text[:200]!r} is not a question for this data."
        raise FailedPrecondition(planned.refusal.reason or "NOT_UNDERSTOOD", why)
    used = (facts[id_] for id_ in planned.used_memory_ids if id_ in facts)
    planned.notes.extend([*notes, *(context.phrase("memory_used", fact=fact) for fact in used)])
    return planned


def _ask_which(node: PageNode, planned: sqlgen_pb2.PlanResponse, kept: dict[str, Any]) -> Asking:
    text = planned.clarification.question
    options = [choice.label for choice in planned.clarification.choices]
    if node.if_ambiguous == "fail":
        raise FailedPrecondition(
            "AMBIGUOUS_REQUEST", f"{text} Say which in the node's request: {'; '.join(options)}."
        )
    return Asking(pb.PendingInput(question=pb.Question(text=text, options=options)), kept)


async def _to_review(planned: sqlgen_pb2.PlanResponse, call: Call) -> str:
    """The plan, its SQL, both or nothing, as the policy has it."""
    context, parts = call.context, []
    if context.pauses(PLAN):
        parts.append(context.phrase("approve_plan", title=planned.proposal.title))
        parts += (f"  {c.title} ({c.chart}): {c.reading}" for c in planned.proposal.components)
    if context.pauses(SQL):
        statements = await checked_sql(planned, context.peers, context.turn)
        parts += [context.phrase("approve_sql"), describe_arguments(statements)]
    return lines(*parts)


async def _save(text: str, planned: sqlgen_pb2.PlanResponse, shown: pb.Answer, call: Call) -> None:
    request = sqlgen_pb2.BuildPageRequest(
        source=planned.source_id,
        proposal=planned.proposal,
        request_text=text,
        clock=call.context.turn.clock,
        page_id=call.call_id,
    )
    saved = (await call.context.peers.sqlgen.BuildPage(request)).page
    shown.page_id, shown.page_json = saved.page_id, saved.page_json
    for result, artifact in zip(shown.results, saved.artifacts, strict=True):
        result.artifact_id = artifact.artifact_id


def _describe(proposal: sqlgen_pb2.Proposal, shown: pb.Answer) -> dict[str, Any]:
    components = [
        {"id": part.component_id, "title": part.title, "chart": part.chart, "reading": part.reading}
        | table_of(result)
        | {"truncated": result.truncated}
        for part, result in zip(proposal.components, shown.results, strict=True)
    ]
    first = {key: components[0][key] for key in ("columns", "rows", "truncated", "restricted")}
    return {"title": proposal.title, **first, "components": components}


def _notes_on_cuts(output: Mapping[str, Any], call: Call) -> list[str]:
    return [
        call.context.phrase("truncated", title=part["title"], count=len(part["rows"]))
        for part in output["components"]
        if part["truncated"]
    ]
