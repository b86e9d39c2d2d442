"""A page while it is put together, before it has titles and readings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from tallytree_sqlgen.planning.outcomes import Refusal
from tallytree_sqlgen.plans.model import Plan

MAX_COMPONENTS = 24


class Declined(Exception):
    """Carries a refusal that is in the user's language already."""

    def __init__(self, reason: str, message: str, unknown_words: Sequence[str] = ()) -> None:
        super().__init__(reason)
        self.refusal = Refusal(reason, message, tuple(unknown_words))


@dataclass(frozen=True)
class Part:
    query: Plan | str
    # What is left empty is derived from the plan, or from the part's place on the page.
    chart: str | None = None
    title: str = ""
    component_id: str = ""
    # Said after the reading of a plan. For SQL, it is the whole reading.
    remarks: str = ""
    is_exact: bool = True
    # Set where this is one of several readings, or a guess, so that the user has to confirm it.
    label: str = ""

    @property
    def plan(self) -> Plan:
        assert isinstance(self.query, Plan)
        return self.query

    def changed(self, **fields: Any) -> Self:
        return replace(self, query=self.plan.model_copy(update=fields))


@dataclass(frozen=True)
class Draft:
    parts: tuple[Part, ...]
    # Without the filters that all parts share, which are added to it.
    title: str = ""
    theme: str = ""
    notes: tuple[str, ...] = ()
    # As in Part.
    label: str = ""
    is_exact: bool = True
