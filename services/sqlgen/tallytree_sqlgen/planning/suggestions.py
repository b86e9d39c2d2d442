"""Questions that a source can answer, for a user who does not know what to ask."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from weakref import WeakKeyDictionary

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.composing import plan_page
from tallytree_sqlgen.planning.labels import local_word
from tallytree_sqlgen.planning.outcomes import Proposal, Request
from tallytree_sqlgen.planning.themes.names import many_of, one_of
from tallytree_sqlgen.planning.wording import wording

_WANTED = 3
_TRIED = 24

_known: WeakKeyDictionary[Catalog, dict[str, tuple[str, ...]]] = WeakKeyDictionary()


def suggest_questions(request: Request) -> tuple[str, ...]:
    """In the request's language. Each one has been planned, so it is known to work."""

    def works(text: str) -> bool:
        return isinstance(plan_page(replace(request, text=text, previous=())).outcome, Proposal)

    known = _known.setdefault(request.catalog, {})
    if request.language not in known:
        drafts = islice(_drafts(request.catalog, request.language), _TRIED)
        known[request.language] = tuple(islice(filter(works, drafts), _WANTED))
    if not known[request.language] and request.language != "en":
        return suggest_questions(replace(request, language="en"))
    return known[request.language]


def _drafts(catalog: Catalog, language: str) -> Iterator[str]:
    say = wording(language)

    def word(name: str, plural: bool = False) -> str:
        if language != "en":
            return local_word(name, language)
        return " ".join(many_of(name) if plural else one_of(name))

    def after_by(name: str, plural: bool = False) -> str:
        return say.declined(word(name, plural), "by") or word(name, plural)

    for metric in catalog.metrics[:1]:
        what = word(metric.name)
        yield say("suggestions.by_month", what=what)
        parents = [link.target for link in catalog.relationships if link.table == metric.table]
        for name in [name for name in parents if catalog.table(name).label_columns][:1]:
            yield say("suggestions.top", things=after_by(name, plural=True), what=what)
        yield say("suggestions.overview", what=what)
    for table in sorted(catalog.tables, key=lambda table: -table.row_count):
        rows = word(table.name, plural=True)
        counted = say("labels.count", of=rows) if language == "zh" else rows
        categories = [c for c in table.columns if c.role == "category" and c.type == "text"]
        for column in [c for c in categories if 1 < c.distinct_count <= 50][:1]:
            yield say("suggestions.by", what=counted, group=after_by(column.name))
        if any(column.role == "time" for column in table.columns):
            yield say("suggestions.by_month", what=counted)
            yield say("suggestions.overview", what=rows)
    for table in catalog.tables:
        yield say("suggestions.count", things=word(table.name, plural=True))
