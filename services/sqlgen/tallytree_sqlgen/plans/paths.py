"""Arithmetic on relationship paths, and walks over a plan's nodes."""

from collections.abc import Callable, Iterator, Sequence
from operator import is_not
from typing import Any, TypeVar

from tallytree_sqlgen.plans.model import (
    Aggregate,
    All,
    AnyOf,
    Arithmetic,
    During,
    Exists,
    Expression,
    Field,
    Hop,
    Node,
    Path,
    Plan,
    Predicate,
)

N = TypeVar("N", bound=Node)


class _PartsOfPlans(dict[type, bool]):
    """Walks are much of the work of compiling, and isinstance is slow for models."""

    def __missing__(self, kind: type) -> bool:
        return self.setdefault(kind, issubclass(kind, Node) and not issubclass(kind, Plan))


_IS_PART = _PartsOfPlans()


def backwards(path: Path) -> Path:
    return tuple(Hop(relationship=h.relationship, reverse=not h.reverse) for h in reversed(path))


def between(origin: Path, target: Path) -> Path:
    """The way from the end of `origin` to the end of `target`, which start at the same table."""
    shared = 0
    while shared < min(len(origin), len(target)) and origin[shared] == target[shared]:
        shared += 1
    return backwards(origin[shared:]) + target[shared:]


def is_to_one(path: Path) -> bool:
    return not any(hop.reverse for hop in path)


def walk(node: Node) -> Iterator[Node]:
    """This node and every one inside it, outermost first. Other plans are not entered."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        for value in reversed(node.__dict__.values()):
            if _IS_PART[type(value)]:
                pending.append(value)
            elif type(value) is tuple and value and _IS_PART[type(value[0])]:
                pending += reversed(value)


def period_tests(node: Node) -> list[During]:
    """Wherever they stand in it: in a filter, in a choice of several, or in a measure."""
    return [part for part in walk(node) if isinstance(part, During)]


def nodes_in(node: Node) -> Iterator[Node]:
    """The nodes right inside this one, except other plans."""
    for value in vars(node).values():
        yield from (p for p in (value if type(value) is tuple else (value,)) if _IS_PART[type(p)])


def substitute(node: N, change: Callable[[Node], Node | None]) -> N:
    """`node`, with each node inside for which `change` gives another replaced by that."""
    changed: dict[str, object] = {}
    for name, value in node.__dict__.items():
        if _IS_PART[type(value)]:
            if (new := change(value) or substitute(value, change)) is not value:
                changed[name] = new
        elif type(value) is tuple and value and _IS_PART[type(value[0])]:
            parts = tuple(change(part) or substitute(part, change) for part in value)
            if any(map(is_not, parts, value)):
                changed[name] = parts
    return node.model_copy(update=changed) if changed else node


def part_of(share: Expression) -> list[Predicate]:
    """What picks the part, where a measure is divided by itself with fewer conditions."""
    if not (isinstance(share, Arithmetic) and share.operator == "/"):
        return []
    top, bottom = share.left, share.right
    if not (isinstance(top, Aggregate) and isinstance(bottom, Aggregate)):
        return []
    is_same = top.model_copy(update={"where": bottom.where}) == bottom
    return [t for t in conjuncts(top.where) if is_same and t not in conjuncts(bottom.where)]


def map_paths(node: N, change: Callable[[Path], Path]) -> N:
    """A copy in which `change` has been applied to every path."""

    def copy(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(copy, value))
        return (
            map_paths(value, change)
            if isinstance(value, Node) and not isinstance(value, Plan)
            else value
        )

    fields = {name: copy(value) for name, value in vars(node).items()}
    if isinstance(node, Field | Exists):
        fields["path"] = change(node.path)
    elif isinstance(node, Aggregate):
        fields["root"] = change(node.root)
    return node.model_copy(update=fields)


def conjuncts(where: Predicate | None) -> list[Predicate]:
    """The conditions that must all hold."""
    if isinstance(where, All):
        return [inner for test in where.of for inner in conjuncts(test)]
    return [] if where is None else [where]


def all_of(tests: Sequence[Predicate]) -> Predicate | None:
    if len(tests) > 1:
        return All(of=tuple(tests))
    return tests[0] if tests else None


def any_of(tests: Sequence[Predicate]) -> Predicate:
    return tests[0] if len(tests) == 1 else AnyOf(of=tuple(tests))
