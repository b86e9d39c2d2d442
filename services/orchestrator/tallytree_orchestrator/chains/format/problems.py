"""Mistakes in a chain's text, each with its place."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import islice

from tallytree.errors import InvalidArgument, TallytreeError
from tallytree.orchestrator.v1 import orchestrator_pb2 as pb

Path = tuple[str | int, ...]
# A line and a column, from 1.
Place = tuple[int, int]

_MOST_PROBLEMS = 200
_QUOTED_PROBLEMS = 5
_COMPARED = 200
_MESSAGE_CHARACTERS = 500


@dataclass
class Problems:
    places: dict[Path, Place] = field(default_factory=dict)
    # By their position in the list of nodes.
    node_ids: dict[int, str] = field(default_factory=dict)
    _found: list[pb.ChainProblem] = field(default_factory=list)

    @property
    def is_full(self) -> bool:
        return len(self._found) >= _MOST_PROBLEMS

    def add(self, reason: str, message: str, path: Path = (), place: Place | None = None) -> None:
        if self.is_full:
            return
        line, column = place or self.place_of(path)
        position = path[1] if len(path) > 1 and path[0] == "nodes" else None
        spelled = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
        problem = pb.ChainProblem(
            reason=reason,
            message=message[:_MESSAGE_CHARACTERS],
            line=line,
            column=column,
            path=spelled.removeprefix(".")[:_MESSAGE_CHARACTERS],
            node=self.node_ids.get(position, "") if isinstance(position, int) else "",
        )
        self._found.append(problem)

    def place_of(self, path: Path) -> Place:
        """What is missing is placed at what should hold it."""
        while path and path not in self.places:
            path = path[:-1]
        return self.places.get(path, (1, 1))

    def in_order(self) -> list[pb.ChainProblem]:
        return sorted(self._found, key=lambda problem: (problem.line, problem.column))


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append, or nothing."""
    # Comparing is slow, and a long chain may have many mistakes.
    near = get_close_matches(word[:64], list(islice(known, _COMPARED)), n=1)
    return f" Did you mean {near[0]!r}?" if near else ""


def invalid_chain(problems: list[pb.ChainProblem]) -> TallytreeError:
    quoted = [f"Line {p.line}: {p.message}" for p in problems[:_QUOTED_PROBLEMS]]
    if len(problems) > len(quoted):
        quoted.append("`tallytree chain validate` lists the rest.")
    return InvalidArgument("INVALID_CHAIN", " ".join(["The chain is not valid.", *quoted]))
