"""Finds the groups that exist even though they have nothing to measure."""

from collections.abc import Iterator, Sequence

from tallytree_sqlgen.compiler.context import Context, invalid
from tallytree_sqlgen.compiler.grouping import Relation, group_root
from tallytree_sqlgen.compiler.joins import Step, steps
from tallytree_sqlgen.compiler.terms import Term
from tallytree_sqlgen.plans.model import Aggregate, All, AnyOf, Exists, Field, Not, Path, Predicate
from tallytree_sqlgen.plans.paths import all_of, conjuncts, walk


def every_group(
    context: Context, keys: Sequence[Term], aggregates: Sequence[Aggregate], where: Predicate | None
) -> Relation:
    """The groups of the dimensions' own table, without the filters on what is measured."""

    def crossing(origin: Path, target: Path) -> Step | None:
        return next((step for step in steps(context, origin, target) if step.to_many), None)

    paths = [node.path for key in keys for node in walk(key.of) if isinstance(node, Field)]
    root = next((p for p in paths if not any(crossing(p, other) for other in paths)), None)
    if root is None:
        raise invalid(
            "Can't keep empty groups: no one table lists every combination of these dimensions. "
            "Group by the columns of one table."
        )
    measured = {crossing(root, aggregate.root) for aggregate in aggregates} - {None}
    kept = [
        test
        for test in conjuncts(where)
        if not any(crossing(root, path) in measured for path in _subjects(test))
    ]
    return group_root(context, root, keys, [], all_of(kept))


def _subjects(test: Predicate) -> Iterator[Path]:
    """The tables whose rows `test` is about."""
    match test:
        case All() | AnyOf():
            for part in test.of:
                yield from _subjects(part)
        case Not():
            yield from _subjects(test.of)
        case Exists(path=path):
            yield path[: max((n for n, hop in enumerate(path) if hop.reverse), default=0)]
        case _:
            yield from (node.path for node in walk(test) if isinstance(node, Field))
