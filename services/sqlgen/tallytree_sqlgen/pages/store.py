"""Pages and artifacts in the store. Nothing here updates a row."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import sqlalchemy as sa
from google.protobuf import json_format

from tallytree.common.v1.common_pb2 import Value
from tallytree.values import from_value, to_value
from tallytree_runtime.identity import Principal
from tallytree_runtime.paging import Paged, Paging
from tallytree_runtime.storage.ownership import owned_by
from tallytree_runtime.storage.prepared import Prepared
from tallytree_sqlgen.pages.filters.targets import Target
from tallytree_sqlgen.pages.model import Artifact, Page, Sharing
from tallytree_sqlgen.pages.shares import read_sharing, shared_with
from tallytree_sqlgen.planning.outcomes import Component
from tallytree_sqlgen.plans.parsing import parse_plan
from tallytree_sqlgen.recent import Recent
from tallytree_sqlgen.tables import artifacts, pages

_FIELDS = ("page_id", "source_id", "title", "page_json", "created_at")
_PAGES = sa.select(*(pages.c[name] for name in _FIELDS), pages.c.subject.label("owner"))
_KEY = ("tenant", "subject", "page_id")
_PAGE = Prepared(_PAGES.where(*(pages.c[name] == sa.bindparam(name) for name in _KEY)))
_ARTIFACTS = Prepared(
    artifacts.select()
    .where(*(artifacts.c[name] == sa.bindparam(name) for name in _KEY))
    .order_by(artifacts.c.position)
)
_INSERT_PAGE, _INSERT_ARTIFACTS = Prepared(pages.insert()), Prepared(artifacts.insert())
# A page's artifacts never change, and one that takes a deleted page's id has another time. The
# budget is in characters.
_READ = Recent[Page](budget=2_000_000)


def insert_page(connection: sa.Connection, principal: Principal, page: Page) -> None:
    _INSERT_PAGE.run(connection, principal.key | {f: getattr(page, f) for f in _FIELDS})
    rows = [
        {**principal.key, "page_id": page.page_id, "position": position, **_row(artifact)}
        for position, artifact in enumerate(page.artifacts)
    ]
    _INSERT_ARTIFACTS.run(connection, *rows)


def find_page(connection: sa.Connection, principal: Principal, page_id: str) -> Page | None:
    key = principal.key | {"page_id": page_id}
    page = _PAGE.first(connection, key)
    if page is None:
        return None
    version = principal.tenant, *page
    if known := _READ.find(version):
        return known
    rows = _ARTIFACTS.rows(connection, key)
    size = sum(len(cell) for row in (page, *rows) for cell in row if isinstance(cell, str))
    return _READ.keep(version, Page(**page._asdict(), artifacts=tuple(map(_artifact, rows))), size)


def delete_page(connection: sa.Connection, principal: Principal, page_id: str) -> bool:
    """Its artifacts go with it. False if there is no such page."""
    removal = pages.delete().where(owned_by(pages, principal), pages.c.page_id == page_id)
    return connection.execute(removal).rowcount > 0


def list_pages(
    connection: sa.Connection, principal: Principal, paging: Paging, shared_on: Sequence[str]
) -> Paged[Page]:
    """The user's own, and those that are shared with them on one of the sources `shared_on`."""
    wanted = owned_by(pages, principal)
    if shared_on:
        wanted |= shared_with(principal) & pages.c.source_id.in_(shared_on)
    query = _PAGES.where(wanted).order_by(pages.c.created_at.desc(), pages.c.page_id.desc())
    if after := paging.after(int, str):
        query = query.where(sa.tuple_(pages.c.created_at, pages.c.page_id) < after)
    found = [Page(**row) for row in connection.execute(query.limit(paging.size + 1)).mappings()]
    sharing = read_sharing(connection, principal, [page.page_id for page in found])

    def as_listed(page: Page) -> Page:
        if page.owner == principal.subject:
            return replace(page, sharing=sharing.get(page.page_id, Sharing()))
        # Its layout was made with its owner's rights.
        return replace(page, page_json="")

    return paging.cut(
        list(map(as_listed, found)),
        key=lambda page: (page.created_at, page.page_id),
        weight=lambda page: len((page.title + page.page_json).encode()),
    )


def _row(artifact: Artifact) -> dict[str, str | None]:
    component, query = artifact.component, artifact.component.query
    # As typed cells, because plain JSON can't tell a decimal or a date from text.
    parameters = {
        name: json_format.MessageToDict(to_value(value))
        for name, value in artifact.parameters.items()
    }
    fields = {
        name: field.model_dump(mode="json") for name, field in artifact.filter_targets.items()
    }
    return {
        "artifact_id": artifact.artifact_id,
        "component_id": component.component_id,
        "title": component.title,
        "chart": component.chart,
        "reading": component.reading,
        "plan_json": None if isinstance(query, str) else query.model_dump_json(),
        "written_sql": query if isinstance(query, str) else None,
        "shown_sql": artifact.shown_sql,
        "parameters_json": json.dumps(parameters),
        "filter_fields_json": json.dumps(fields),
        "request_text": artifact.request_text,
        "catalog_fingerprint": artifact.catalog_fingerprint,
    }


def _artifact(row: sa.Row[Any]) -> Artifact:
    query = row.written_sql if row.plan_json is None else parse_plan(row.plan_json)
    return Artifact(
        artifact_id=row.artifact_id,
        component=Component(row.component_id, row.title, row.chart, query, row.reading),
        shown_sql=row.shown_sql,
        parameters={
            name: from_value(json_format.ParseDict(value, Value()))
            for name, value in json.loads(row.parameters_json).items()
        },
        filter_targets={
            name: Target.model_validate(field)
            for name, field in json.loads(row.filter_fields_json).items()
        },
        request_text=row.request_text,
        catalog_fingerprint=row.catalog_fingerprint,
    )
