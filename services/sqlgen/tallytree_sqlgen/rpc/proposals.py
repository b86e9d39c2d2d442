"""Components, proposals and a planner's decisions, to and from messages."""

from tallytree.errors import InvalidArgument
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_sqlgen.planning import outcomes
from tallytree_sqlgen.plans.parsing import parse_plan

# These keep a stored page, with its SQL and layout, within what a default client accepts.
MAX_COMPONENT_BYTES = 100_000
MAX_PROPOSAL_BYTES = 500_000


def component_from_proto(component: pb.Component) -> outcomes.Component:
    chart = component.chart or "table"
    if component.ByteSize() > MAX_COMPONENT_BYTES:
        problem = f"A component holds up to {MAX_COMPONENT_BYTES // 1000} kB. Make it shorter."
    elif chart not in outcomes.CHARTS:
        problem = f"There is no chart {chart[:40]!r}. Choose from {', '.join(outcomes.CHARTS)}."
    elif component.WhichOneof("query") is None:
        problem = "A component needs a query: give plan_json or sql."
    else:
        query = component.sql if component.HasField("sql") else parse_plan(component.plan_json)
        return outcomes.Component(
            component.component_id, component.title, chart, query, component.reading
        )
    raise InvalidArgument("INVALID_COMPONENT", problem)


def component_to_proto(component: outcomes.Component) -> pb.Component:
    message = pb.Component(
        component_id=component.component_id,
        title=component.title,
        chart=component.chart,
        reading=component.reading,
    )
    if isinstance(component.query, str):
        message.sql = component.query
    else:
        message.plan_json = component.query.model_dump_json()
    return message


def proposal_from_proto(proposal: pb.Proposal) -> outcomes.Proposal:
    if proposal.ByteSize() > MAX_PROPOSAL_BYTES:
        raise InvalidArgument(
            "INVALID_PROPOSAL",
            f"A proposal holds up to {MAX_PROPOSAL_BYTES // 1000} kB. Split it into two pages.",
        )
    components = tuple(map(component_from_proto, proposal.components))
    return outcomes.Proposal(
        proposal.title, components, proposal.planner, proposal.language or "en"
    )


def proposal_to_proto(proposal: outcomes.Proposal) -> pb.Proposal:
    return pb.Proposal(
        title=proposal.title,
        components=map(component_to_proto, proposal.components),
        planner=proposal.planner,
        language=proposal.language,
    )


def decision_to_proto(decision: outcomes.Decision, source_id: str) -> pb.PlanResponse:
    response = pb.PlanResponse(
        source_id=source_id,
        notes=decision.notes,
        suggestions=decision.suggestions,
        language=decision.language,
        explanation=decision.explanation,
        extraction=pb.Extraction(**vars(decision.extraction)) if decision.extraction else None,
    )
    match decision.outcome:
        case outcomes.Proposal() as proposal:
            response.proposal.CopyFrom(proposal_to_proto(proposal))
            response.used_memory_ids.extend(proposal.used_memory_ids)
        case outcomes.Clarification(question, choices):
            offered = [
                pb.Choice(label=choice.label, proposal=proposal_to_proto(choice.proposal))
                for choice in choices
            ]
            response.clarification.CopyFrom(pb.Clarification(question=question, choices=offered))
            used = (memory for choice in choices for memory in choice.proposal.used_memory_ids)
            response.used_memory_ids.extend(dict.fromkeys(used))
        case outcomes.Refusal(reason, message, words):
            response.refusal.CopyFrom(
                pb.Refusal(reason=reason, message=message, unknown_words=words)
            )
        case outcomes.NotAboutData():
            response.not_about_data.SetInParent()
    return response
