"""Turns a proposal into a page that is ready to store, or refuses all of it."""

import re
from dataclasses import replace
from datetime import datetime

from tallytree.errors import InvalidArgument
from tallytree_runtime.clock import now_micros
from tallytree_runtime.ids import derive_id
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.pages.captions import with_notes
from tallytree_sqlgen.pages.filters.choosing import choose_filters
from tallytree_sqlgen.pages.layout import page_json
from tallytree_sqlgen.pages.model import Artifact, Page
from tallytree_sqlgen.planning.outcomes import Component, Proposal
from tallytree_sqlgen.queries import Query, prepare

MAX_COMPONENTS = 24
_COMPONENT_ID = re.compile(r"[\w-]{1,64}", re.ASCII)
_LANGUAGE = re.compile(r"[a-z]{2,3}(-\w{2,8}){0,3}", re.ASCII)


def draft_page(
    page_id: str,
    source_id: str,
    proposal: Proposal,
    request_text: str,
    catalog: Catalog,
    now: datetime,
) -> Page:
    components = [
        replace(component, component_id=component.component_id or f"c{number}")
        for number, component in enumerate(proposal.components, start=1)
    ]
    _check(components, proposal.language)
    queries = [prepare(component.query, catalog, now) for component in components]
    components = [
        replace(c, reading=with_notes(c.reading, _notes(c, query), proposal.language))
        for c, query in zip(components, queries, strict=True)
    ]
    filters = choose_filters(components, catalog, now.date(), proposal.language)
    artifacts = tuple(
        Artifact(
            artifact_id=derive_id("artifact", page_id, component.component_id),
            component=component,
            shown_sql=query.shown_sql,
            parameters=query.shown_parameters,
            filter_targets={
                offered.filter_id: offered.targets[component.component_id]
                for offered in filters
                if component.component_id in offered.targets
            },
            request_text=request_text,
            catalog_fingerprint=catalog.fingerprint,
        )
        for component, query in zip(components, queries, strict=True)
    )
    title = proposal.title or components[0].title or request_text
    layout = page_json(page_id, title, proposal.language, artifacts, filters, catalog)
    return Page(page_id, source_id, title, layout, now_micros(), artifacts)


def _notes(component: Component, query: Query) -> tuple[str, ...]:
    return query.notes if isinstance(component.query, str) else (query.restriction,)


def _check(components: list[Component], language: str) -> None:
    ids = [component.component_id for component in components]
    if not 1 <= len(ids) <= MAX_COMPONENTS:
        problem = f"A page has 1 to {MAX_COMPONENTS} components, not {len(ids)}."
    elif len(set(ids)) < len(ids) or not all(map(_COMPONENT_ID.fullmatch, ids)):
        problem = "Give each component an id of its own, such as c1: up to 64 letters and digits."
    elif not _LANGUAGE.fullmatch(language):
        problem = f"{language[:40]!r} is not a language code, such as en or zh-Hans."
    else:
        return
    raise InvalidArgument("INVALID_PROPOSAL", problem)
