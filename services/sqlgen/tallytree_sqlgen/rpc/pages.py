"""Pages and filter values, to and from messages."""

from collections.abc import Mapping

from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree.values import to_value
from tallytree_runtime.clock import to_timestamp
from tallytree_sqlgen.pages.date_filter import read_dates
from tallytree_sqlgen.pages.model import Artifact, Page
from tallytree_sqlgen.pages.requery import Values
from tallytree_sqlgen.rpc.proposals import component_to_proto


def page_to_proto(page: Page) -> pb.Page:
    return pb.Page(
        page_id=page.page_id,
        title=page.title,
        source_id=page.source_id,
        page_json=page.page_json,
        artifacts=map(_artifact, page.artifacts),
        create_time=to_timestamp(page.created_at),
    )


def values_from_proto(values: Mapping[str, pb.FilterValue]) -> Values:
    return {
        filter_id: read_dates(value.date_range.start_date, value.date_range.end_date)
        for filter_id, value in values.items()
    }


def _artifact(artifact: Artifact) -> pb.Artifact:
    return pb.Artifact(
        artifact_id=artifact.artifact_id,
        component=component_to_proto(artifact.component),
        sql=artifact.shown_sql,
        parameters={name: to_value(value) for name, value in artifact.parameters.items()},
        request_text=artifact.request_text,
        catalog_fingerprint=artifact.catalog_fingerprint,
    )
