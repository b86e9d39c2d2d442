"""Cuts a request into mentions in each way that explains every word, cheapest first."""

from collections import defaultdict
from dataclasses import dataclass

from tallytree_sqlgen.planning.builtin.linking import Links
from tallytree_sqlgen.planning.builtin.mentions import Mention

_BEAM = 48


@dataclass(frozen=True)
class Reading:
    mentions: tuple[Mention, ...] = ()
    cost: float = 0.0


def readings(links: Links) -> list[Reading]:
    ending: dict[int, list[Mention]] = defaultdict(list)
    for mention in links.mentions:
        ending[mention.end].append(mention)
    best = [[Reading()]]
    for end in range(1, len(links.tokens) + 1):
        longer = {
            (*earlier.mentions, *[mention] * (mention.kind != "filler")): earlier.cost
            + mention.cost
            for mention in ending[end]
            for earlier in best[mention.start]
        }
        ranked = sorted(longer.items(), key=lambda item: item[1])[:_BEAM]
        best.append([Reading(mentions, cost) for mentions, cost in ranked])
    return best[-1]
