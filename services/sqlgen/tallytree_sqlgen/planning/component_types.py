"""Which kinds of component can show a plan's result. component_types.yaml describes them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import yaml

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.planning.fields import column_of, is_timeline, visible
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import walk

_Shape = Mapping[str, int | list[int]]


@dataclass(frozen=True)
class ComponentType:
    name: str
    use: str
    needs: Sequence[_Shape]
    suits: Sequence[_Shape] = ()


@cache
def component_types() -> tuple[ComponentType, ...]:
    text = (files(__package__) / "component_types.yaml").read_text(encoding="utf-8")
    return tuple(ComponentType(name, **entry) for name, entry in yaml.safe_load(text).items())


def charts_for(plan: m.Plan, catalog: Catalog) -> list[str]:
    """The types that can show a plan's result, the most natural first."""
    facts = _measure_up(visible(plan), catalog)
    usable = [kind for kind in component_types() if _has_one_of(kind.needs, facts)]
    return [kind.name for kind in sorted(usable, key=lambda k: not _has_one_of(k.suits, facts))]


def _measure_up(plan: m.Plan, catalog: Catalog) -> dict[str, int]:
    shown = (*plan.dimensions, *plan.details)
    shares = [any(isinstance(node, m.Share) for node in walk(x)) for x in plan.measures]
    return {
        "groups": len(plan.dimensions),
        "measures": len(plan.measures),
        "columns": len(plan.details),
        "numbers": len(plan.measures) + sum(_is_number(d, plan, catalog) for d in shown),
        "timeline": any(map(is_timeline, plan.dimensions)),
        "ranked": plan.top is not None,
        "per_group": bool(plan.top and plan.top.per),
        "shares": bool(shares) and all(shares),
        "binned": any(dimension.bin_width for dimension in plan.dimensions),
    }


def _is_number(shown: m.Dimension, plan: m.Plan, catalog: Catalog) -> bool:
    if shown.grain or isinstance(shown.of, m.Concat):
        return False
    column = column_of(shown.of, plan, catalog)
    is_read_as_one = isinstance(shown.of, m.Field) and shown.of.as_number
    return column is None or column.is_numeric or is_read_as_one


def _has_one_of(shapes: Sequence[_Shape], facts: Mapping[str, int]) -> bool:
    return any(
        all(
            wanted[0] <= facts[fact] <= wanted[1]
            if isinstance(wanted, list)
            else facts[fact] == wanted
            for fact, wanted in shape.items()
        )
        for shape in shapes
    )
