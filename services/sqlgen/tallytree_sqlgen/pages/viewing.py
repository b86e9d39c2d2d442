"""A shared page as one of its viewers sees it.

What was stored was made with its owner's rights: the SQL holds their row rules, and a reading may
quote their memories or their part of the data. So a viewer's page is drafted anew from the queries.
"""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from tallytree.errors import InvalidArgument, PermissionDenied
from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.pages.captions import plan_reading
from tallytree_sqlgen.pages.drafting import draft_page
from tallytree_sqlgen.pages.layout import language_of
from tallytree_sqlgen.pages.model import Page
from tallytree_sqlgen.planning.outcomes import Proposal
from tallytree_sqlgen.queries import prepare


def page_for_viewer(page: Page, catalog: Catalog, now: datetime) -> Page:
    language, components = language_of(page.page_json), []
    for component in (artifact.component for artifact in page.artifacts):
        # The refusal is not passed on: it would name what is hidden.
        with suppress(InvalidArgument):
            query, plan = prepare(component.query, catalog, now), component.query
            reading = (
                "" if isinstance(plan, str) else plan_reading(plan, query, catalog, now, language)
            )
            components.append(replace(component, reading=reading))
    if not components:
        raise PermissionDenied(
            "PAGE_RESTRICTED",
            "Every part of this page needs data that you can't see, or that has gone. "
            f"Ask its owner, {page.owner}.",
        )
    proposal = Proposal(page.title, tuple(components), "", language)
    # The title stands in for the request, which was the owner's own message.
    drafted = draft_page(page.page_id, page.source_id, proposal, page.title, catalog, now)
    return replace(
        page,
        page_json=drafted.page_json,
        artifacts=drafted.artifacts,
        omitted_components=len(page.artifacts) - len(components),
    )
