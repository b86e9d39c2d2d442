"""The mentions of a reading that have no role yet."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from typing import Any

from tallytree_sqlgen.catalog.model import Catalog, Column
from tallytree_sqlgen.planning.builtin.language import Language
from tallytree_sqlgen.planning.builtin.mentions import Mention
from tallytree_sqlgen.planning.builtin.query import Condition, Query
from tallytree_sqlgen.planning.builtin.schema import column_of, is_step

Kinds = tuple[str, ...]


class Phrase:
    """Passes find a mention, look at its neighbours, and take those that they explain.

    A kind may name a meaning too, as "preposition:of" does.
    """

    def __init__(
        self,
        mentions: Iterable[Mention],
        catalog: Catalog,
        language: Language,
        has_page: bool,
        today: date,
    ) -> None:
        self.mentions = list(mentions)
        self.catalog = catalog
        self.language = language
        # There is an earlier page that it may be about.
        self.has_page = has_page
        self.today = today
        self.query = Query()

    def each(self, *kinds: str) -> Iterator[Mention]:
        """The mentions of these kinds, skipping those that are taken on the way."""
        for mention in [m for m in self.mentions if is_of(m, kinds)]:
            if mention in self.mentions:
                yield mention

    def first(self, *kinds: str) -> Mention | None:
        return next(self.each(*kinds), None)

    def before(self, mention: Mention, *kinds: str, past: Kinds = ()) -> Mention | None:
        """The neighbour on the left, looking past some kinds, if it is of one of `kinds`."""
        return _first((m for m in reversed(self.mentions) if m.start < mention.start), kinds, past)

    def after(self, mention: Mention, *kinds: str, past: Kinds = ()) -> Mention | None:
        return _first((m for m in self.mentions if m.start > mention.start), kinds, past)

    def earlier(self, mention: Mention, *kinds: str, until: Kinds = ()) -> list[Mention]:
        """Those of these kinds on the left, nearest first, as far as one of the kinds `until`."""
        return _all((m for m in reversed(self.mentions) if m.start < mention.start), kinds, until)

    def later(self, mention: Mention, *kinds: str, until: Kinds = ()) -> list[Mention]:
        return _all((m for m in self.mentions if m.start > mention.start), kinds, until)

    def between(self, first: Mention, last: Mention) -> list[Mention]:
        return [m for m in self.mentions if first.start < m.start < last.start]

    def take(self, *mentions: Mention | None) -> None:
        self.mentions = [mention for mention in self.mentions if mention not in mentions]

    def pass_over(self, *mentions: Mention | None) -> None:
        self.query.passed_over += filter(None, mentions)
        self.take(*mentions)

    def insert_before(self, mention: Mention, kind: str, meaning: Any = None) -> None:
        """Adds what no word says, half a step back so that it stands between its neighbours."""
        unsaid = Mention(mention.start - 0.5, mention.start, "", kind, meaning)  # type: ignore[arg-type]
        self.mentions.insert(self.mentions.index(mention), unsaid)

    def change(self, old: Mention, **changes: Any) -> Mention:
        new = self.mentions[self.mentions.index(old)] = replace(old, **changes)
        return new

    def settle(self, place: Mention, condition: Condition, *used: Mention | None) -> Mention:
        """Puts a condition in a mention's place, where later passes can negate or combine it."""
        self.take(*(mention for mention in used if mention is not place))
        return self.change(place, kind="condition", meaning=condition, target=condition.noun.target)

    def is_step(self, mention: Mention) -> bool:
        return is_step(mention, self.catalog, self.language)

    def column(self, mention: Mention) -> Column:
        return column_of(mention.target, self.catalog)


def is_of(mention: Mention, kinds: Kinds) -> bool:
    meaning = mention.meaning
    return mention.kind in kinds or (type(meaning) is str and f"{mention.kind}:{meaning}" in kinds)


def _first(mentions: Iterable[Mention], kinds: Kinds, past: Kinds) -> Mention | None:
    for mention in mentions:
        if is_of(mention, kinds):
            return mention
        if not is_of(mention, past):
            break
    return None


def _all(mentions: Iterable[Mention], kinds: Kinds, until: Kinds) -> list[Mention]:
    found = []
    for mention in mentions:
        if is_of(mention, until):
            break
        if is_of(mention, kinds):
            found.append(mention)
    return found
