"""Runs a saved page's queries with filter values."""

from collections.abc import Sequence
from itertools import groupby
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import Field

from tallytree.errors import FailedPrecondition, InvalidArgument, NotFound, TallytreeError
from tallytree.metadata import USER_KEY
from tallytree.page_runs import sql_mode_of
from tallytree.results import join_parts
from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_gateway.backends import Services
from tallytree_gateway.dependencies import Caller, Configuration
from tallytree_gateway.errors import Failure, headers_of, status_of
from tallytree_gateway.exact_json import ExactJsonRoute
from tallytree_gateway.shapes.common import Asker, MaxRows, RequestTime, Rows, Shape, clock_of
from tallytree_gateway.shapes.filters import read_values

router = APIRouter(tags=["Pages"], route_class=ExactJsonRoute)


class ArtifactQuery(Shape):
    artifact_id: str
    """From the page's `dataSources`."""
    form_values: dict[str, Any] | None = None
    """Page-wide values by filter id: a value, a list, `{"start_date", "end_date"}`,
    `{"min", "max"}` or `{"unrestricted": true}`. A blank one is left out."""
    local_values: dict[str, Any] | None = None
    """This component's own values, which win."""


class PageQueryRequest(Shape):
    page_id: str
    queries: Annotated[list[ArtifactQuery], Field(min_length=1, max_length=24)]
    request_time: RequestTime = None
    max_rows: MaxRows = None
    extra_params: Asker | None = None


class ArtifactResult(Rows):
    sql_mode: Literal["original", "rebuild", "generate_json"]
    """No value reached the query, its plan was compiled again, or a model wrote it again."""
    title: str
    reading: str
    """How the query that ran reads, with its dates and values."""
    unapplied_filter_ids: list[str]
    """Page-wide values that this component has no field for. Show that beside its rows."""


class PageData(Shape):
    page_id: str
    results: dict[str, ArtifactResult]
    """By artifact id."""


class PageQueryResponse(Shape):
    success: bool
    error: str | None = None
    """What could not be done, why, and what to try."""
    reason: str | None = None
    """Stable, such as `PAGE_NOT_FOUND`."""
    data: PageData | None = None


@router.post(
    "/api/function-page/query",
    summary="Query a saved page",
    responses={
        400: {"model": PageQueryResponse, "description": "Unknown, or it can't take the values."},
        "4XX": {"model": PageQueryResponse | Failure, "description": "Refused."},
        "5XX": {"model": PageQueryResponse | Failure, "description": "Failed."},
    },
)
async def query_page(
    body: PageQueryRequest,
    request: Request,
    response: Response,
    caller: Caller,
    settings: Configuration,
) -> PageQueryResponse:
    """Runs on today's data. Only a component that was written as SQL needs a model."""
    user = body.extra_params.user_id if body.extra_params else None
    # A front end may name its user when it asks for a page, and no one when it queries it.
    names_no_one = not (user or caller.token or USER_KEY in request.headers)
    results: dict[str, ArtifactResult] = {}
    try:
        for call in _calls(body, settings.time_zone):
            call.as_owner = names_no_one
            results |= await _run(caller.named(user), call)
    except TallytreeError as error:
        is_refusal = isinstance(error, InvalidArgument | NotFound | FailedPrecondition)
        response.status_code = 400 if is_refusal else status_of(error)
        response.headers.update(headers_of(error))
        return PageQueryResponse(success=False, error=error.message, reason=error.reason)
    return PageQueryResponse(success=True, data=PageData(page_id=body.page_id, results=results))


def _calls(body: PageQueryRequest, default_zone: str | None) -> list[pb.QueryPageRequest]:
    """One call for each run of queries with the same page-wide values: as a rule, one."""
    clock = clock_of(body.request_time, None, default_zone)
    return [
        pb.QueryPageRequest(
            page_id=body.page_id,
            values=values,
            clock=clock,
            max_rows=body.max_rows or 0,
            queries=[
                pb.ArtifactQuery(
                    artifact_id=q.artifact_id, local_values=read_values(q.local_values)
                )
                for q in queries
            ],
        )
        for values, queries in groupby(
            _distinct(body.queries), lambda q: read_values(q.form_values)
        )
    ]


def _distinct(queries: Sequence[ArtifactQuery]) -> list[ArtifactQuery]:
    by_id: dict[str, ArtifactQuery] = {}
    for query in queries:
        if by_id.setdefault(query.artifact_id, query) != query:
            raise InvalidArgument(
                "CONFLICTING_QUERIES",
                "An artifact is asked for twice with different values, and has room for one "
                "result. Send two requests.",
            )
    return list(by_id.values())


async def _run(caller: Services, call: pb.QueryPageRequest) -> dict[str, ArtifactResult]:
    responses, results = [part async for part in caller.sqlgen.QueryPage(call)], {}
    for _, group in groupby(responses, lambda part: part.result.component_id):
        head, *rest = group
        result = join_parts(part.result for part in (head, *rest)).to_json() | {
            "sql_mode": sql_mode_of(head),
            "title": head.title,
            "reading": head.reading,
            "unapplied_filter_ids": list(head.unapplied_filter_ids),
        }
        results[head.result.artifact_id] = ArtifactResult(**result)
    return results
