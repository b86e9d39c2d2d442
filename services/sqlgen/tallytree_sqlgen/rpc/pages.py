"""Pages and filter values, to and from messages."""

from collections.abc import AsyncIterator, Mapping

from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree.values import from_value, to_value
from tallytree_runtime.clock import to_timestamp
from tallytree_runtime.identity import current_principal
from tallytree_sqlgen.pages.filters.values import (
    Unrestricted,
    Value,
    invalid_value,
    read_dates,
    read_numbers,
    read_selection,
)
from tallytree_sqlgen.pages.live import Answered
from tallytree_sqlgen.pages.model import Artifact, Page
from tallytree_sqlgen.pages.requery import Values
from tallytree_sqlgen.rpc.proposals import component_to_proto
from tallytree_sqlgen.rpc.results import result_parts

_MODES = {
    "original": pb.SQL_MODE_ORIGINAL,
    "rebuild": pb.SQL_MODE_REBUILD,
    "generate_json": pb.SQL_MODE_GENERATE_JSON,
}


def page_to_proto(page: Page) -> pb.Page:
    is_own = page.owner == current_principal().subject
    sharing = pb.Sharing(everyone=page.sharing.everyone, users=page.sharing.users)
    return pb.Page(
        page_id=page.page_id,
        title=page.title,
        source_id=page.source_id,
        page_json=page.page_json,
        artifacts=map(_artifact, page.artifacts),
        create_time=to_timestamp(page.created_at),
        owner=page.owner,
        owned=is_own,
        sharing=sharing if is_own else None,
        omitted_components=page.omitted_components,
    )


def values_from_proto(values: Mapping[str, pb.FilterValue]) -> Values:
    try:
        return {filter_id: _value(value) for filter_id, value in values.items()}
    except (ArithmeticError, ValueError):
        raise invalid_value("A filter's value is not the decimal or date that it says.") from None


async def answered_parts(answered: Answered) -> AsyncIterator[pb.QueryPageResponse]:
    artifact, query = answered.requery.artifact, answered.requery.query
    response = _heading(answered)
    async for part in result_parts(artifact.component, query, answered.rows, artifact.artifact_id):
        response.result.CopyFrom(part)
        yield response
        response = pb.QueryPageResponse(
            sql_mode=response.sql_mode, unapplied_filter_ids=response.unapplied_filter_ids
        )


def _heading(answered: Answered) -> pb.QueryPageResponse:
    """A component's first part, but for its result."""
    one = answered.requery
    days = None
    if one.days:
        days = pb.DateRange(start_date=str(one.days.start or ""), end_date=str(one.days.last or ""))
    return pb.QueryPageResponse(
        sql_mode=_MODES[one.mode],
        unapplied_filter_ids=one.unapplied,
        reading=one.reading,
        title=one.title,
        date_range=days,
        page_title=answered.page_title,
    )


def _value(value: pb.FilterValue) -> Value | None:
    match value.WhichOneof("kind"):
        case "date_range":
            return read_dates(value.date_range.start_date, value.date_range.end_date)
        case "select":
            return read_selection(list(map(from_value, value.select.values)))
        case "number_range":
            return read_numbers(
                from_value(value.number_range.min), from_value(value.number_range.max)
            )
        case "unrestricted":
            return Unrestricted()
    return None


def _artifact(artifact: Artifact) -> pb.Artifact:
    return pb.Artifact(
        artifact_id=artifact.artifact_id,
        component=component_to_proto(artifact.component),
        sql=artifact.shown_sql,
        parameters={name: to_value(value) for name, value in artifact.parameters.items()},
        request_text=artifact.request_text,
        catalog_fingerprint=artifact.catalog_fingerprint,
    )
