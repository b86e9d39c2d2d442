"""A source's access rules, as its semantic layer states them. docs/rules.md describes them."""

from collections.abc import Mapping
from dataclasses import dataclass

from tallytree_runtime.identity import Principal
from tallytree_sqlgen.catalog.model import Catalog, Relationship
from tallytree_sqlgen.plans.model import Constant, Predicate


class Claim(Constant):
    """Stands in a rule for the viewer's values of the attribute `value`, or for their name."""

    is_name: bool = False
    is_number: bool = False


@dataclass(frozen=True)
class Audience:
    """Those with one of the roles or names, if any are given, who have all the attributes."""

    roles: tuple[str, ...] = ()
    users: tuple[str, ...] = ()
    # Each name, with the values of which one will do.
    attributes: tuple[tuple[str, tuple[str, ...]], ...] = ()

    def includes(self, principal: Principal) -> bool:
        is_named = principal.subject in self.users or not principal.roles.isdisjoint(self.roles)
        return (is_named or not (self.roles or self.users)) and all(
            any((name, value) in principal.attributes for value in values)
            for name, values in self.attributes
        )


@dataclass(frozen=True)
class RowRule:
    audience: Audience
    # None gives every row.
    where: Predicate | None


@dataclass(frozen=True, eq=False)
class Rules:
    # With every table and column, hidden or not.
    whole: Catalog
    # By table. A user sees the rows that any of its rules gives them.
    rows: Mapping[str, tuple[RowRule, ...]]
    # The tables that do not take on the limits of those that they refer to.
    independent: frozenset[str]
    # Undeclared joins that a limit may have to pass down. Their tables are closed instead.
    loose: tuple[Relationship, ...]
    tables: Mapping[str, Audience]
    # By table and column.
    columns: Mapping[tuple[str, str], Audience]
