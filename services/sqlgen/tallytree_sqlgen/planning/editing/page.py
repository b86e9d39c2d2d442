"""The page that a follow-up edits, and how words point at its components."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.catalog.naming import singular_words
from tallytree_sqlgen.planning.drafts import Draft, Part
from tallytree_sqlgen.planning.fields import is_timeline
from tallytree_sqlgen.planning.filters import filters_of
from tallytree_sqlgen.planning.finishing import shared_scope, subject_of
from tallytree_sqlgen.planning.outcomes import Component, Request
from tallytree_sqlgen.planning.page_words import chart_named, pattern, position_named
from tallytree_sqlgen.planning.titles import heading_for, scope_of
from tallytree_sqlgen.planning.wording import Wording, wording
from tallytree_sqlgen.plans.model import Plan


@dataclass(frozen=True)
class Page:
    parts: tuple[Part, ...]
    # Empty if it says no more than the components do.
    title: str
    # The components' titles, as the user sees them.
    shown: tuple[str, ...]

    @property
    def planned(self) -> list[int]:
        return [n for n, part in enumerate(self.parts) if isinstance(part.query, Plan)]

    def edited(self, parts: Sequence[Part], label: str = "", notes: Sequence[str] = ()) -> Draft:
        is_exact = all(part.is_exact for part in parts)
        return Draft(tuple(parts), self.title, notes=tuple(notes), label=label, is_exact=is_exact)

    def named(self, words: str) -> list[int]:
        """The components that words such as "second chart", "pie" or "country chart" point at."""
        words = pattern(r"^(?:<all> )?(?:<article> )?").sub("", words.strip())
        numbered = pattern(r"(?:<component>|<charts>) (?:number |no\.? |#)?(\w+)").fullmatch(words)
        if numbered and position_named(numbered[1]) is not None:
            words = f"{numbered[1]} {words.split()[0]}"
        first, _, rest = words.partition(" ")
        position = position_named(first)
        found = self._described(words if position is None else rest)
        return found if position is None else found[position:][:1]

    def _described(self, words: str) -> list[int]:
        everything = range(len(self.parts))
        if by_id := [n for n in everything if self.parts[n].component_id == words.lower()]:
            return by_id
        if kind := chart_named(pattern(" <component>$").sub("", words)):
            return [n for n in everything if self.parts[n].chart == kind]
        if pattern("<drawing>").fullmatch(words):
            return [n for n in everything if self.parts[n].chart != "kpi"] or list(everything)
        if not words or pattern("<component>").fullmatch(words):
            return list(everything)
        if noun := pattern(r"^(?:<charts>|<component>)\b| (?:<charts>|<component>)$").search(words):
            kind = chart_named(noun[0].strip())
        meant = set(singular_words(pattern("<component>|<charts>|<target_link>").sub(" ", words)))
        own = {n: self._words_of(n) for n in everything if kind in (None, self.parts[n].chart)}
        found = [n for n in own if meant and meant <= own[n]]
        # "The revenue" is the figure with that title, and not each chart of revenue.
        return [n for n in found if meant == set(singular_words(self.shown[n]))] or found

    def _words_of(self, index: int) -> set[str]:
        words, plan = self.shown[index], self.parts[index].query
        if isinstance(plan, Plan):
            words += "".join(f" {dimension.name}" for dimension in plan.dimensions)
            words += "".join(f" {measure.name}" for measure in plan.measures)
            words += " trend time timeline" * any(map(is_timeline, plan.dimensions))
            words += f" top {plan.top.count} ranking" if plan.top else ""
        return set(singular_words(words))


def page_of(request: Request) -> Page:
    """`request.language` is still that of the page."""
    say, catalog, components = wording(request.language), request.catalog, request.previous
    shared = shared_scope([c.query for c in components], catalog, say) if components[1:] else []
    parts = tuple(_part(component, shared, catalog, say) for component in components)
    title = _without_scope(request.previous_title, shared, say) if len(parts) > 1 else ""
    shown = tuple(component.title for component in components)
    return Page(parts, "" if title == subject_of(parts, say) else title, shown)


def untitled(page: Page) -> Page:
    """For a follow-up in another language, in which the titles have to be made anew."""
    parts = (replace(p, title="") if isinstance(p.query, Plan) else p for p in page.parts)
    return replace(page, parts=tuple(parts), title="")


def _part(component: Component, shared: Sequence[str], catalog: Catalog, say: Wording) -> Part:
    plan = component.query
    if isinstance(plan, str):
        return Part(
            plan, component.chart, component.title, component.component_id, component.reading
        )
    scope = scope_of(filters_of(plan), plan, catalog, say)
    title = _without_scope(component.title, [text for text in scope if text not in shared], say)
    is_own = title != heading_for(plan, say) and not any(text in title for text in scope)
    return Part(plan, component.chart, title if is_own else "", component.component_id)


def _without_scope(title: str, scope: Sequence[str], say: Wording) -> str:
    """Empty for a title that words its filters in its own way, since it would go out of date."""
    ending = say.listed(["", *scope], "comma")
    return title.removesuffix(ending) if title.endswith(ending) else ""
