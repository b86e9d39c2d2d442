"""Puts Chinese in English order: small phrases first, then the clauses around them."""

from tallytree_sqlgen.planning.translation.chinese import (
    arranging,
    clauses,
    conditions,
    figures,
    links,
)

PASSES = (*figures.PASSES, *conditions.PASSES, *arranging.PASSES, *links.PASSES, clauses.order)
