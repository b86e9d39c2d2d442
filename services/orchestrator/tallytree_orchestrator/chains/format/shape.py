"""Checks how a chain's nodes are connected."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from tallytree_orchestrator.chains.format.problems import Problems, did_you_mean

# An edge's two ends, by its position in the list of edges.
Links = Mapping[int, tuple[str, str]]

_NAMED_IN_A_CYCLE = 10
_MOST_CYCLES = 20


def check_shape(
    positions: Mapping[str, int], types: Mapping[str, str], links: Links, problems: Problems
) -> None:
    sound: dict[tuple[str, str], int] = {}
    for index, (source, target) in links.items():
        for key, end in (("from", source), ("to", target)):
            if end not in positions and not problems.is_full:
                message = f"There is no node {end!r}.{did_you_mean(end, positions)}"
                problems.add("UNKNOWN_NODE", message, ("edges", index, key))
        if source not in positions or target not in positions:
            continue
        if sound.setdefault((source, target), index) != index:
            message = f"An edge from {source!r} to {target!r} exists. Join their conditions in one."
            problems.add("DUPLICATE_EDGE", message, ("edges", index))
        if types[source] == "end" or types[target] == "start":
            message = "No edge may leave an end node, or lead to the start node."
            problems.add("INVALID_EDGE", message, ("edges", index))

    starts = [node for node, kind in types.items() if kind == "start"]
    if not starts:
        problems.add("START_NODE", "A chain needs a node of type start.", ("nodes",))
    for extra in starts[1:]:
        message = f"A chain has one start node, and {starts[0]!r} came first."
        problems.add("START_NODE", message, ("nodes", positions[extra]))
    reached = reachable(starts, successors_of(sound))
    for node, position in positions.items():
        if starts and node not in reached:
            message = f"No path of edges leads from the start to {node!r}."
            problems.add("UNREACHABLE_NODE", message, ("nodes", position))
    _check_cycles(sound, problems)


def successors_of(links: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    successors = defaultdict(list)
    for source, target in links:
        successors[source].append(target)
    return successors


def reachable(origins: Sequence[str], successors: Mapping[str, Sequence[str]]) -> set[str]:
    reached, frontier = set(origins), list(origins)
    while frontier:
        fresh = set(successors.get(frontier.pop(), ())) - reached
        reached |= fresh
        frontier += fresh
    return reached


def _check_cycles(links: dict[tuple[str, str], int], problems: Problems) -> None:
    """Each is reported at its last edge, which is then left out in order to find the next."""
    for _ in range(_MOST_CYCLES):
        try:
            TopologicalSorter(successors_of((to, from_) for from_, to in links)).prepare()
            return
        except CycleError as found:
            cycle = found.args[1]
        closing = max(pairwise(cycle), key=links.__getitem__)
        way = " → ".join(cycle[:_NAMED_IN_A_CYCLE] + ["…"] * (len(cycle) > _NAMED_IN_A_CYCLE))
        message = f"These edges form a cycle: {way}. To repeat a node, give it a loop."
        problems.add("CYCLE", message, ("edges", links.pop(closing)))
