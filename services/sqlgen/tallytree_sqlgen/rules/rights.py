"""What a source's rules leave to one user."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation

from tallytree.errors import PermissionDenied
from tallytree_runtime.identity import OPERATOR, Principal
from tallytree_sqlgen.catalog.model import NO_ROWS
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import substitute, walk
from tallytree_sqlgen.rules.model import Claim, RowRule, Rules

_MOST_DIGITS = 18


@dataclass(frozen=True)
class Rights:
    """Equal for users who see the same, so it is a key for caches."""

    # Each table whose own rules limit its rows, with the condition that they must meet.
    rows: tuple[tuple[str, m.Predicate], ...]
    hidden_tables: frozenset[str]
    hidden_columns: frozenset[tuple[str, str]]


def rights_of(principal: Principal, rules: Rules) -> Rights | None:
    """None for a user from whom nothing is kept. The operator can change the rules, so is one."""
    if OPERATOR in principal.roles:
        return None
    limits = ((table, _limit(own, principal)) for table, own in rules.rows.items())
    rights = Rights(
        tuple((table, limit) for table, limit in limits if limit),
        frozenset(name for name, who in rules.tables.items() if not who.includes(principal)),
        frozenset(name for name, who in rules.columns.items() if not who.includes(principal)),
    )
    return rights if any(vars(rights).values()) else None


def _limit(rules: tuple[RowRule, ...], principal: Principal) -> m.Predicate | None:
    conditions = [rule.where for rule in rules if rule.audience.includes(principal)]
    if None in conditions:
        return None
    given = tuple(filter(None, (_filled_in(where, principal) for where in conditions if where)))
    return m.AnyOf(of=given) if given[1:] else given[0] if given else NO_ROWS


def _filled_in(where: m.Predicate, principal: Principal) -> m.Predicate | None:
    """None if the user lacks an attribute. The whole rule then gives nothing, even under a not."""
    claims = {node: _values(node, principal) for node in walk(where) if isinstance(node, Claim)}
    if not all(claims.values()):
        return None
    return substitute(m.All(of=(where,)), lambda node: _compared(node, claims)).of[0]


def _compared(node: m.Node, claims: Mapping[Claim, tuple[m.Constant, ...]]) -> m.Node | None:
    if not (isinstance(node, m.Compare) and isinstance(node.right, Claim)):
        return None
    if node.operator == "=":
        return m.In(of=node.left, values=claims[node.right])
    each = tuple(node.model_copy(update={"right": value}) for value in claims[node.right])
    return m.All(of=each) if node.operator == "!=" else m.AnyOf(of=each)


def _values(claim: Claim, principal: Principal) -> tuple[m.Constant, ...]:
    held = sorted(value for name, value in principal.attributes if name == claim.value and value)
    texts = [principal.subject] if claim.is_name else held
    return tuple(_number(t, claim) if claim.is_number else m.Constant(value=t) for t in texts)


def _number(text: str, claim: Claim) -> m.Constant:
    try:
        number = Decimal(text)
    except InvalidOperation:
        number = Decimal("NaN")
    if not number.is_finite() or abs(number.adjusted()) >= _MOST_DIGITS:
        what = "name" if claim.is_name else f"attribute {claim.value!r}"
        raise PermissionDenied(
            "RULE_NOT_APPLICABLE",
            f"An access rule needs your {what} to be a number, and it is {text[:40]!r}. "
            "Ask the server's operator.",
        )
    if number == int(number):
        return m.Constant(value=int(number))
    return m.Constant(value=f"{number:f}", type="decimal")
