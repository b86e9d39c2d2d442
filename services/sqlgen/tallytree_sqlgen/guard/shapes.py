"""Admits the compiler's trees. One that differs from another only in its values has its verdict."""

import weakref
from collections.abc import Mapping

from sqlglot import exp

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.guard.gate import Admitted, admit
from tallytree_sqlgen.recent import Recent

# In parts of a shape. A chart's query has about a thousand.
_ADMITTED = Recent[Admitted](budget=300_000)


def admit_compiled(tree: exp.Expr, parameters: Mapping[str, object], catalog: Catalog) -> Admitted:
    """Like `admit`. Not for written SQL, whose text also depends on its nodes' annotations."""
    shape = shape_of(tree)
    key = weakref.ref(catalog), shape, tuple(parameters), tuple(map(type, parameters.values()))
    return _ADMITTED.find(key) or _ADMITTED.keep(key, admit(tree, parameters, catalog), len(shape))


def shape_of(tree: exp.Expr) -> tuple[object, ...]:
    """The whole tree, spelt out. sqlglot compares trees by a hash, and overlooks some case."""
    shape: list[object] = []
    pending: list[object] = [tree]
    for part in pending:
        if isinstance(part, exp.Expr):
            shape += type(part), len(part.args), *part.args
            pending += part.args.values()
        elif isinstance(part, list):
            shape += list, len(part)
            pending += part
        else:
            shape += type(part), part
    return tuple(shape)
