"""Follow-ups that take something off a page: a component, a filter, a top N."""

from collections.abc import Sequence
from dataclasses import replace

from tallytree_sqlgen.catalog.naming import singular_words
from tallytree_sqlgen.planning.asking import Asker
from tallytree_sqlgen.planning.drafts import Declined, Draft, Part
from tallytree_sqlgen.planning.editing.page import Page
from tallytree_sqlgen.planning.fields import fields_of, table_labelled_by
from tallytree_sqlgen.planning.filters import (
    blank_guards,
    filters_of,
    is_period,
    with_filters,
    without_comparison,
)
from tallytree_sqlgen.planning.page_words import pattern
from tallytree_sqlgen.planning.titles import scope_of
from tallytree_sqlgen.planning.wording import wording
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import all_of, conjuncts

_REMOVAL = r"(?:(?P<gentle><remove>)|<destroy>) (?P<what>.+)"
_FILTER = r"(?P<all><all> )?(?:<article> )?(?P<before>.*?) ?(?P<noun><filter>)(?P<after> .+)?"


def removal(text: str, page: Page, asker: Asker) -> list[Draft]:
    """None if the words are not about the page, as "remove all invoices" is not."""
    if pattern(r"(?:<preposition> )?<no_period>").fullmatch(text):
        return _without_filters("period", page, asker, every=True)
    if pattern(r"no <filter>|<filter>|unfiltered").fullmatch(text):
        return _without_filters("", page, asker, every=True)
    if found := pattern(r"(?:<preposition> )?<all> (?P<what>\w+(?: \w+)?)").fullmatch(text):
        # "All countries" lifts a filter on countries, but "all orders" none on the order date.
        tests = [test for _, test in filters_named(found["what"], page, asker)]
        if tests and all(isinstance(test, m.In | m.Not) for test in tests):
            return _without_filters(found["what"], page, asker, every=True)
    found = pattern("<keep> (?P<what>.*(?:<component>|the <charts>))").fullmatch(text)
    if found and (kept := page.named(found["what"])) and len(kept) < len(page.parts):
        return [page.edited([page.parts[n] for n in kept])]
    found = pattern(_REMOVAL).fullmatch(text)
    if found is None:
        return []
    what = found["what"]
    if named := pattern(_FILTER).fullmatch(what):
        name = pattern("<target_link>").sub(" ", f"{named['before']} {named['after'] or ''}")
        every = bool(named["all"] or name.strip()) or named["noun"].lower().endswith("s")
        return _without_filters(name.strip(), page, asker, every)
    if pattern(r"(?:<article> )?<period>").fullmatch(what):
        return _without_filters("period", page, asker, every=True)
    if pattern(r"(?:<article> )?<limit>").fullmatch(what):
        return [page.edited([_unranked(part) for part in page.parts])]
    if pattern(r"(?:<article> )?<comparison>").fullmatch(what):
        parts = list(page.parts)
        for n in page.planned:
            parts[n] = replace(parts[n], query=without_comparison(parts[n].plan))
        return [page.edited(parts)]
    return _without_components(what, bool(found["gentle"]), page, asker)


def filters_named(name: str, page: Page, asker: Asker) -> list[tuple[int, m.Predicate]]:
    """Each filter that the words name by its column or its value, and whose it is."""
    meant, found = set(singular_words(name)), []
    for n in page.planned:
        plan = page.parts[n].plan
        for test in filters_of(plan):
            words = scope_of([test], plan, asker.catalog, wording())
            for field in fields_of(test):
                words += [field.column, table_labelled_by(field, plan, asker.catalog) or ""]
            is_dates = pattern("<period>").fullmatch(name) and is_period(test, plan, asker.catalog)
            if is_dates or meant <= set(singular_words(" ".join(words))):
                found.append((n, test))
    return found


def _without_filters(name: str, page: Page, asker: Asker, every: bool) -> list[Draft]:
    say, found = asker.say, filters_named(name, page, asker)
    if not found:
        raise Declined("NOT_UNDERSTOOD", say("refusals.no_filter"))

    def without(dropped: Sequence[tuple[int, m.Predicate]], label: str = "") -> Draft:
        parts = list(page.parts)
        for n in page.planned:
            kept = [test for test in filters_of(parts[n].plan) if (n, test) not in dropped]
            parts[n] = replace(parts[n], query=with_filters(parts[n].plan, kept))
        return page.edited(parts, label)

    alike: dict[str, list[tuple[int, m.Predicate]]] = {}
    for n, test in found:
        said = "".join(scope_of([test], page.parts[n].plan, asker.catalog, say))
        alike.setdefault(said, []).append((n, test))
    if every or len(alike) == 1:
        return [without(found)]
    singly = [without(tests, say("choices.remove", what=text)) for text, tests in alike.items()]
    return [*singly, without(found, say("choices.no_filters"))]


def _unranked(part: Part) -> Part:
    if isinstance(plan := part.query, str):
        return part
    order = (m.Order(by=plan.top.by, descending=plan.top.descending),) if plan.top else ()
    where = all_of([test for test in conjuncts(plan.where) if test not in blank_guards(plan)])
    changed = part.changed(top=None, limit=None, order=plan.order or order, where=where)
    return replace(changed, title="") if plan.top or plan.limit else part


def _without_components(what: str, is_gentle: bool, page: Page, asker: Asker) -> list[Draft]:
    say, words = asker.say, set(singular_words(what))
    names_a_table = any(set(singular_words(t.name)) <= words for t in asker.catalog.tables)
    names_a_component = bool(pattern(r"<component>$|^(?:<article> )?<component> ").search(what))
    # "Drop the orders table" is about the data, and "drop the table" about the page.
    is_typed = bool(pattern("<charts>").search(what)) and not (names_a_table and "table" in words)
    targets = [page.named(piece) for piece in pattern(",| and ").split(what) if piece.strip()]
    found = page.named(what) or (sorted({n for ns in targets for n in ns}) if all(targets) else [])
    title = "<grouping>|<trend>|(?:<ordinals>|<last>)$" + "|<ranking>" * is_gentle
    is_title = bool(pattern(title).search(what))
    if not found:
        if names_a_component or (is_typed and not names_a_table and is_gentle):
            titles = say.quoted(page.shown, "comma")
            raise Declined("NOT_UNDERSTOOD", say("refusals.no_component", titles=titles))
        return []
    if not (names_a_component or is_typed or is_title or (is_gentle and not names_a_table)):
        return []
    every = len(targets) > 1 or pattern(r"^<all>|<components>$").search(what)
    drafts = []
    for gone in [found] if every or len(found) == 1 else [[n] for n in found]:
        kept = [part for n, part in enumerate(page.parts) if n not in gone]
        if not kept:
            raise Declined("NOT_UNDERSTOOD", say("refusals.last_component"))
        label = "" if gone == found else say("choices.remove", what=page.shown[gone[0]])
        drafts.append(page.edited(kept, label))
    return drafts
