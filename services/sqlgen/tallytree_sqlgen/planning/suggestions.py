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

_TRIES_FOR_EACH = 8
_QUESTION_WORDS = ("откуда", "куда", "来自哪里")

_known: WeakKeyDictionary[Catalog, dict[tuple[str, int], tuple[str, ...]]] = WeakKeyDictionary()


def suggest_questions(request: Request, count: int = 3) -> tuple[str, ...]:
    """In the request's language. Each one has been planned, so it is known to work."""

    def works(text: str) -> bool:
        return isinstance(plan_page(replace(request, text=text, previous=())).outcome, Proposal)

    known, key = _known.setdefault(request.catalog, {}), (request.language, count)
    if key not in known:
        drafts = islice(_drafts(request.catalog, request.language), _TRIES_FOR_EACH * count)
        known[key] = tuple(islice(filter(works, dict.fromkeys(drafts)), count))
    if not known[key] and request.language != "en":
        return suggest_questions(replace(request, language="en"), count)
    return known[key]


def _drafts(catalog: Catalog, language: str) -> Iterator[str]:
    say = wording(language)

    def word(name: str, plural: bool = False) -> str:
        if language != "en":
            return local_word(name, language)
        return " ".join(many_of(name) if plural else one_of(name))

    def after_by(name: str, plural: bool = False) -> str | None:
        """None for a word whose case is not known, or that is a question itself."""
        said = word(name, plural)
        return None if said in _QUESTION_WORDS else say.declined(said, "by")

    def counted(table: str) -> str:
        rows = word(table, plural=True)
        if language == "zh":
            return say("labels.count", of=rows)
        if language == "ru":
            return f"количество {of}" if (of := say.declined(rows, "of")) else ""
        return say("suggestions.count", things=rows)

    for metric in catalog.metrics[:1]:
        what = word(metric.name)
        yield say("suggestions.by_month", what=what)
        parents = [link.target for link in catalog.relationships if link.table == metric.table]
        for name in [name for name in parents if catalog.table(name).label_columns][:1]:
            if things := after_by(name, plural=True):
                yield say("suggestions.top", things=things, what=what)
        yield say("suggestions.overview", what=what)
    for table in sorted(catalog.tables, key=lambda table: -table.row_count):
        texts = (c for c in table.columns if c.role == "category" and c.type == "text")
        categories = (c for c in texts if 1 < c.distinct_count <= 50)
        named = (after_by(table.bare_name(c.name)) for c in categories)
        groups = list(filter(None, named))
        numbers = [c for c in table.columns if c.role == "measure"]
        measures = [table.bare_name(c.name) for c in numbers[:2]]
        for name, group in zip(measures, groups, strict=False):
            yield say("suggestions.by", what=local_word(name, language), group=group)
        is_dated = any(column.role == "time" for column in table.columns)
        if rows := counted(table.name):
            for group in groups[:1]:
                yield say("suggestions.by", what=rows, group=group)
            if is_dated:
                yield say("suggestions.by_month", what=rows)
        if is_dated:
            yield say("suggestions.overview", what=word(table.name, plural=True))
    for table in catalog.tables:
        yield say("suggestions.count", things=word(table.name, plural=True))
