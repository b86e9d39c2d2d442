"""Which steps and tools wait for the user's approval."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

from tallytree.errors import InvalidArgument

PLAN, SQL, CHAIN, NONE = "plan", "sql", "chain", "none"
RESERVED_NAMES = (PLAN, SQL, CHAIN, NONE)


@dataclass(frozen=True)
class Policy:
    actions: frozenset[str]

    @classmethod
    def read(cls, setting: Collection[str], tools: Collection[str]) -> Self:
        """A mistyped name is an error: ignoring it would let its action run unasked."""
        names, known = {name.lower() for name in setting}, [PLAN, SQL, *tools]
        if names == {NONE}:
            return cls(frozenset())
        if not names or not names.issubset(known):
            wrong = min(names.difference(known), default="")
            raise InvalidArgument(
                "INVALID_SETTING",
                f"TALLYTREE_APPROVE is not valid: {wrong!r} is not a step or an installed tool. "
                f"Give none by itself, or some of: {', '.join(known)}.",
            )
        return cls(frozenset(names))

    def pauses(self, action: str, *, review: bool) -> bool:
        actions = self.actions | {PLAN, SQL} if review else self.actions
        # SQL is SQL, whoever wrote it.
        return action in actions or (action == "query" and SQL in actions)
