"""Questions that a source can answer, for a user who does not know what to ask."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from weakref import WeakKeyDictionary

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.builtin.language import english
from tallytree_sqlgen.planning.builtin.search import plan_builtin
from tallytree_sqlgen.planning.outcomes import Proposal, Request

_WANTED = 3
_TRIED = 24

_known: WeakKeyDictionary[Catalog, tuple[str, ...]] = WeakKeyDictionary()


def suggest_questions(request: Request) -> tuple[str, ...]:
    """Each one has been planned, so it is known to work."""

    def works(text: str) -> bool:
        asked = replace(request, text=text, previous=())
        return isinstance(plan_builtin(asked).outcome, Proposal)

    if request.catalog not in _known:
        drafts = islice(_drafts(request.catalog), _TRIED)
        _known[request.catalog] = tuple(islice(filter(works, drafts), _WANTED))
    return _known[request.catalog]


def _drafts(catalog: Catalog) -> Iterator[str]:
    language = english()

    def say(name: str, plural: bool = False) -> str:
        *first, last = language.words_of(name) or (name,)
        return " ".join([*first, language.plural(language.singular(last)) if plural else last])

    for metric in catalog.metrics[:1]:
        yield f"{say(metric.name)} by month"
        parents = [link.target for link in catalog.relationships if link.table == metric.table]
        for name in [name for name in parents if catalog.table(name).label_columns][:1]:
            yield f"top 5 {say(name, plural=True)} by {say(metric.name)}"
    for table in sorted(catalog.tables, key=lambda table: -table.row_count):
        rows = say(table.name, plural=True)
        categories = [c for c in table.columns if c.role == "category" and c.type == "text"]
        for column in [c for c in categories if 1 < c.distinct_count <= 50][:1]:
            yield f"{rows} by {say(column.name)}"
        if any(column.role == "time" for column in table.columns):
            yield f"{rows} by month"
    for table in catalog.tables:
        yield f"number of {say(table.name, plural=True)}"
