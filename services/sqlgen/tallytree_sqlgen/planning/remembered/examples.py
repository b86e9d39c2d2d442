"""A page that the user approved or corrected answers the same request the next time."""

import re
from dataclasses import replace

from tallytree_sqlgen.planning.drafts import Part
from tallytree_sqlgen.planning.outcomes import Component, Proposal, Request
from tallytree_sqlgen.planning.presentation import present
from tallytree_sqlgen.planning.remembered.words import languages
from tallytree_sqlgen.queries import prepare


def confirmed_page(request: Request) -> Proposal | None:
    """Only for the same words: "revenue in May" is very like "revenue in June".

    Raises InvalidArgument if the page no longer fits the data.
    """
    example = next((e for e in request.examples if _words(e.text) == _words(request.text)), None)
    if example is None:
        return None
    proposal = example.proposal
    remark = languages().get(proposal.language, languages()["en"]).confirmed

    def today(old: Component) -> Component:
        if isinstance(old.query, str):
            prepare(old.query, request.catalog, request.now)
        else:
            part = Part(old.query, old.chart, old.title, old.component_id)
            old = present(part, replace(request, language=proposal.language))
        return replace(old, reading=f"{old.reading.removesuffix(remark).strip()} {remark}")

    components = tuple(map(today, proposal.components))
    return replace(proposal, components=components, used_memory_ids=(example.memory_id,))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,?!。，？！]+", text.casefold().rstrip(". "))
