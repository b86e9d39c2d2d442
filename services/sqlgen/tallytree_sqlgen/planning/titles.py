"""Titles, made from a plan's labels."""

import re
from collections.abc import Iterator, Sequence

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.catalog.naming import name_words
from tallytree_sqlgen.planning.fields import (
    bare_name,
    is_earlier_value,
    is_timeline,
    visible,
)
from tallytree_sqlgen.planning.inflection import as_many
from tallytree_sqlgen.planning.period_names import period_name
from tallytree_sqlgen.planning.wording import Wording, capitalised, within_a_sentence, wording
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import conjuncts, part_of

_MOST_LISTED = 4


def title_for(plan: m.Plan, catalog: Catalog, language: str = "en") -> str:
    say = wording(language)
    scope = scope_of(conjuncts(plan.where), plan, catalog, say)
    return say.listed([heading_for(plan, say), *scope], "comma")


def heading_for(plan: m.Plan, say: Wording) -> str:
    """A title without its filters."""
    plan = plan if plan.top and len(plan.dimensions) == len(plan.measures) == 1 else visible(plan)
    measures = [measure for measure in plan.measures if not is_earlier_value(measure, plan)]
    shown = measures or plan.details or plan.dimensions
    what = _rates_label(measures, say) or say.listed(map(label_of, shown))
    if len(plan.details) > _MOST_LISTED:
        what = " ".join(name_words(plan.source))
    groups, top = plan.dimensions if plan.measures else (), plan.top
    end = "top" if top and top.descending else "bottom"
    if top and top.count > 1 and len(groups) == len(measures) == 1:
        things = label_of(groups[0])
        if named := _plural(things) if say.language == "en" else say.declined(things, "by"):
            return capitalised(say(f"titles.{end}_of", count=top.count, things=named, what=what))
    if len(groups) == 1 and is_timeline(groups[0]):
        unit = label_of(groups[0])
        what = say("titles.over_time", what=what, unit=say.declined(unit, "by") or unit)
    elif groups:
        what = _by(what, [label_of(group) for group in groups], say)
    ranking = [say(f"titles.{end}", count=top.count)] if top else []
    return say.listed([capitalised(what), *ranking], "comma")


def label_of(output: m.Dimension | m.Measure) -> str:
    return within_a_sentence(output.label or output.name.replace("_", " "))


def scope_of(
    tests: Sequence[m.Predicate], plan: m.Plan, catalog: Catalog, say: Wording
) -> list[str]:
    """Filters of `plan`, as far as they fit in a title. The reading has them in full."""
    return list(dict.fromkeys(_scope(tests, plan, catalog, say)))


def rate_label(share: m.Expression, whole: str, say: Wording) -> str | None:
    """ "Oslo as a share of revenue". The part is no filter, so a title has it only this way."""
    names = [_texts(test, say) for test in part_of(share)]
    if not names or not all(names):
        return None
    return say("labels.rate", part=say.listed(names), of=whole)


def _rates_label(measures: Sequence[m.Measure], say: Wording) -> str | None:
    """Names one part once: "Oslo as a share of revenue and orders"."""
    form = rate_label(measures[0].of, "\0", say) if len(measures) > 1 else None
    if form is None:
        return None
    before, after = map(re.escape, form.split("\0", 1))
    found = [re.fullmatch(f"{before}(.+){after}", x.label, re.IGNORECASE) for x in measures]
    wholes = [match[1] for match in found if match]
    return form.replace("\0", say.listed(wholes)) if all(found) else None


def _texts(test: m.Predicate, say: Wording) -> str:
    """Empty unless the test is for some texts."""
    if isinstance(test, m.In) and all(isinstance(v.value, str) for v in test.values):
        return say.listed((str(v.value) for v in test.values), "or")
    return ""


def _plural(label: str) -> str:
    return " ".join(as_many(tuple(label.split())) or ())


def _by(what: str, groups: Sequence[str], say: Wording) -> str:
    """A language with cases declines the groups, or quotes them where it does not know how."""
    declined = [say.declined(group, "by") for group in groups]
    if None in declined:
        return say("titles.by_quoted", what=what, groups=say.quoted(groups, "and"))
    return say("titles.by", what=what, groups=say.listed(filter(None, declined)))


def _scope(
    tests: Sequence[m.Predicate], plan: m.Plan, catalog: Catalog, say: Wording
) -> Iterator[str]:
    for test in tests:
        match test:
            case m.In(values=values) if all(isinstance(v.value, str) for v in values):
                yield _texts(test, say)
            case m.Not(of=m.In(values=values)):
                yield say("titles.except", values=say.listed(str(v.value) for v in values))
            case m.Compare(left=m.Field() as field, right=m.Constant(value=value)):
                words = name_words(bare_name(field, plan, catalog))
                is_year = words == ("year",) and test.operator == "="
                said = f"{' '.join(words)} {test.operator} {value}"
                yield str(value) if is_year else said
            case m.During(period=period):
                yield period_name(period, say)
            case m.AnyOf(of=parts) if all(isinstance(part, m.During) for part in parts):
                yield say.listed(_scope(parts, plan, catalog, say))
            case m.Not(of=m.During(period=period)):
                yield say("titles.except", values=period_name(period, say))
            case m.Not(of=m.IsNull()):
                pass
            case _:
                yield say("titles.filtered")
