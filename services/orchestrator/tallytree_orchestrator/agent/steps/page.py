"""The steps that turn a proposal into rows and a stored page."""

from tallytree.common.v1.common_pb2 import QueryResult
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree.sqlgen.v1 import sqlgen_pb2
from tallytree_orchestrator.agent import replies
from tallytree_orchestrator.agent.state import Context, TurnState
from tallytree_orchestrator.runs import rows
from tallytree_runtime.ids import derive_id


async def preview(state: TurnState, context: Context) -> TurnState:
    context.begin("preview")
    planned = sqlgen_pb2.PlanResponse.FromString(state["planned"])
    answer, cut_at = pb.Answer(), {}
    for component in planned.proposal.components:
        result, count = await _show_rows(component, planned.source_id, context)
        answer.results.append(result)
        if result.truncated:
            cut_at[component.component_id] = count
    # The rows are in the events alone, so they must be stored before this step counts as done.
    await context.attempt.flush()
    return {"answer": answer.SerializeToString(), "cut_at": cut_at}


async def _show_rows(
    component: sqlgen_pb2.Component, source_id: str, context: Context
) -> tuple[QueryResult, int]:
    """Pass one component's rows on. Returns the result without them, and their number."""
    request = sqlgen_pb2.PreviewRequest(
        source=source_id,
        component=component,
        clock=context.turn.clock,
        max_rows=context.turn.max_rows,
    )
    head, count, title = None, 0, component.title
    async for response in context.peers.sqlgen.Preview(request):
        for part in rows.split(response.result):
            is_first = head is None
            if head is None:
                head = rows.without_rows(part)
                context.show(pb.DataContent(sql_result=head, description=title, replace=True))
            else:
                # Keeps only one part in memory, however large the result.
                await context.attempt.flush()
            context.show(pb.DataContent(preview_result=part, description=title, replace=is_first))
            count += len(part.rows)
    return head or QueryResult(component_id=component.component_id), count


async def build(state: TurnState, context: Context) -> TurnState:
    context.begin("build")
    planned = sqlgen_pb2.PlanResponse.FromString(state["planned"])
    request = sqlgen_pb2.BuildPageRequest(
        source=planned.source_id,
        proposal=planned.proposal,
        request_text=state["request"],
        clock=context.turn.clock,
        page_id=derive_id(context.attempt.run.run_id, "page"),
    )
    page = (await context.peers.sqlgen.BuildPage(request)).page
    context.show(
        pb.DataContent(page_schema_json=page.page_json, description=page.title, replace=True)
    )
    answer = pb.Answer.FromString(state["answer"])
    for result, artifact in zip(answer.results, page.artifacts, strict=True):
        result.artifact_id = artifact.artifact_id
    answer.MergeFrom(
        pb.Answer(
            status=pb.ANSWER_STATUS_ANSWERED,
            reply=_describe(planned, state),
            page_id=page.page_id,
            page_json=page.page_json,
            used_memory_ids=planned.used_memory_ids,
            planner=planned.proposal.planner,
        )
    )
    await context.attempt.flush()
    return {"answer": answer.SerializeToString()}


def _describe(planned: sqlgen_pb2.PlanResponse, state: TurnState) -> str:
    components, cut_at, recalled = planned.proposal.components, state["cut_at"], state["recalled"]
    return replies.lines(
        planned.proposal.title,
        *(component.reading for component in components),
        *(
            replies.TRUNCATED.format(title=component.title, count=cut_at[component.component_id])
            for component in components
            if component.component_id in cut_at
        ),
        *(
            replies.MEMORY_USED.format(fact=recalled[memory_id])
            for memory_id in planned.used_memory_ids
            if memory_id in recalled
        ),
    )
