"""The last two stages, which turn a proposal into rows and a stored page."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator

from tallytree.common.v1.common_pb2 import QueryResult
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb
from tallytree.sqlgen.v1 import sqlgen_pb2
from tallytree_orchestrator.agent.chat import rounds
from tallytree_orchestrator.agent.state import Context, TurnState, answered, planned_in, replying
from tallytree_orchestrator.language.phrasebook import Phrasebook, lines
from tallytree_orchestrator.runs import rows
from tallytree_runtime.ids import derive_id

# How many queries run ahead of the one that is being reported. Their rows wait in memory.
_AHEAD = 3

_Parts = AsyncIterable[sqlgen_pb2.PreviewResponse]


async def preview(state: TurnState, context: Context) -> TurnState:
    context.begin("preview", context.phrase("fetching"))
    planned = planned_in(state)
    components, page, cut_at = planned.proposal.components, pb.Answer(), {}
    ahead: dict[int, asyncio.Task[list[sqlgen_pb2.PreviewResponse]]] = {}

    def fetch(index: int) -> _Parts:
        request = sqlgen_pb2.PreviewRequest(
            source=planned.source_id,
            component=components[index],
            clock=context.turn.clock,
            max_rows=context.turn.max_rows,
        )
        return context.peers.sqlgen.Preview(request)

    async def fetch_whole(index: int) -> list[sqlgen_pb2.PreviewResponse]:
        return [part async for part in fetch(index)]

    async def fetched(index: int) -> AsyncIterator[sqlgen_pb2.PreviewResponse]:
        for part in await ahead.pop(index):
            yield part

    try:
        for index, component in enumerate(components):
            for later in range(index + 1, min(index + 1 + _AHEAD, len(components))):
                if later not in ahead:
                    ahead[later] = asyncio.create_task(fetch_whole(later))
            result, count = await _show_rows(
                component, (fetched if index else fetch)(index), context
            )
            page.results.append(result)
            if result.truncated:
                cut_at[component.component_id] = count
    finally:
        for task in ahead.values():
            task.cancel()
        await asyncio.gather(*ahead.values(), return_exceptions=True)
    return {"next": "build", "page": page.SerializeToString(), "cut_at": cut_at}


async def _show_rows(
    component: sqlgen_pb2.Component, responses: _Parts, context: Context
) -> tuple[QueryResult, int]:
    """Pass one component's rows on. Returns the result without them, and their number."""
    head, count, title = None, 0, component.title
    async for response in responses:
        for part in rows.split(response.result):
            is_first = head is None
            if head is None:
                head = rows.without_rows(part)
                context.show(pb.DataContent(sql_result=head, description=title, replace=True))
            else:
                # Keeps only one part in the batch, however large the result.
                await context.attempt.flush()
            context.show(pb.DataContent(preview_result=part, description=title, replace=is_first))
            count += len(part.rows)
    return head or QueryResult(component_id=component.component_id), count


async def build(state: TurnState, context: Context) -> TurnState:
    context.begin("build", context.phrase("building"))
    planned = planned_in(state)
    request = sqlgen_pb2.BuildPageRequest(
        source=planned.source_id,
        proposal=planned.proposal,
        request_text="; ".join(state["wishes"]),
        clock=context.turn.clock,
        page_id=derive_id(context.attempt.run.run_id, "page"),
    )
    page = (await context.peers.sqlgen.BuildPage(request)).page
    context.show(
        pb.DataContent(page_schema_json=page.page_json, description=page.title, replace=True)
    )
    built = pb.Answer(
        reply=_describe(planned, page, state, context.phrase),
        page_id=page.page_id,
        page_json=page.page_json,
        results=pb.Answer.FromString(state["page"]).results,
        used_memory_ids=planned.used_memory_ids,
        planner=planned.proposal.planner,
    )
    for result, artifact in zip(built.results, page.artifacts, strict=True):
        result.artifact_id = artifact.artifact_id
    update = TurnState(page=built.SerializeToString())
    if rounds.is_calling(state):
        return update | rounds.returning(state, {"shown_to_user": built.reply})
    return update | replying(answered(""))


def _describe(
    planned: sqlgen_pb2.PlanResponse, page: sqlgen_pb2.Page, state: TurnState, phrase: Phrasebook
) -> str:
    # As stored, since only those readings say that an edited query is restricted.
    components = [artifact.component for artifact in page.artifacts]
    cut_at, recalled = state["cut_at"], state["recalled"]
    return lines(
        planned.proposal.title,
        *(
            f"- {each.title}: {each.reading}"
            if len(components) > 1 and each.reading
            else each.reading
            for each in components
        ),
        *(
            phrase("truncated", title=component.title, count=cut_at[component.component_id])
            for component in components
            if component.component_id in cut_at
        ),
        *(
            phrase("memory_used", fact=recalled[memory_id])
            for memory_id in planned.used_memory_ids
            if memory_id in recalled
        ),
    )
