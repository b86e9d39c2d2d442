"""The mentions of a reading that have no role yet."""

from collections.abc import Iterable, Iterator

from tallytree_sqlgen.planning.builtin.mentions import Mention


class Phrase:
    """Passes find a mention, look at its neighbours, and take those that they explain."""

    def __init__(self, mentions: Iterable[Mention]) -> None:
        self.mentions = list(mentions)

    def each(self, *kinds: str) -> Iterator[Mention]:
        """The mentions of these kinds, skipping those that are taken on the way."""
        for mention in list(self.mentions):
            if mention.kind in kinds and mention in self.mentions:
                yield mention

    def before(self, mention: Mention, *kinds: str, past: tuple[str, ...] = ()) -> Mention | None:
        """The neighbour on the left, looking past some kinds, if it is of one of `kinds`."""
        earlier = (m for m in reversed(self.mentions) if m.start < mention.start)
        return _first(earlier, kinds, past)

    def after(self, mention: Mention, *kinds: str, past: tuple[str, ...] = ()) -> Mention | None:
        return _first((m for m in self.mentions if m.start > mention.start), kinds, past)

    def take(self, *mentions: Mention | None) -> None:
        self.mentions = [mention for mention in self.mentions if mention not in mentions]

    def take_through(self, first: Mention, last: Mention) -> None:
        self.mentions = [m for m in self.mentions if not first.start <= m.start <= last.start]

    def swap(self, old: Mention, new: Mention) -> Mention:
        self.mentions[self.mentions.index(old)] = new
        return new


def _first(
    mentions: Iterable[Mention], kinds: tuple[str, ...], past: tuple[str, ...]
) -> Mention | None:
    found = next((mention for mention in mentions if mention.kind not in past), None)
    return found if found and found.kind in kinds else None
