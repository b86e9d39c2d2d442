"""Titles, made from a plan's labels."""

from collections.abc import Iterator, Sequence

from tallytree_sqlgen.catalog.naming import name_words
from tallytree_sqlgen.planning.fields import is_earlier_value
from tallytree_sqlgen.planning.period_names import period_name
from tallytree_sqlgen.planning.wording import Wording, capitalised, within_a_sentence, wording
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import conjuncts


def title_for(plan: m.Plan, language: str = "en") -> str:
    say = wording(language)
    measures = [measure for measure in plan.measures if not is_earlier_value(measure, plan)]
    title = say.listed(map(label_of, measures or plan.details or plan.dimensions))
    if plan.measures and plan.dimensions:
        title = say("titles.by", what=title, groups=say.listed(map(label_of, plan.dimensions)))
    scope = scope_of(conjuncts(plan.where), say)
    if plan.top:
        scope.append(
            say("titles.top" if plan.top.descending else "titles.bottom", count=plan.top.count)
        )
    return say.listed([capitalised(title), *scope], "comma")


def label_of(output: m.Dimension | m.Measure) -> str:
    return within_a_sentence(output.label or output.name.replace("_", " "))


def scope_of(tests: Sequence[m.Predicate], say: Wording) -> list[str]:
    """The filters that fit in a title. The reading has them all."""
    return list(dict.fromkeys(_scope(tests, say)))


def _scope(tests: Sequence[m.Predicate], say: Wording) -> Iterator[str]:
    for test in tests:
        match test:
            case m.In(values=values) if all(isinstance(v.value, str) for v in values):
                yield say.listed((str(value.value) for value in values), "or")
            case m.Not(of=m.In(values=values)):
                yield say("titles.except", values=say.listed(str(v.value) for v in values))
            case m.Compare(left=m.Field(column=column), right=m.Constant(value=value)):
                yield f"{' '.join(name_words(column))} {test.operator} {value}"
            case m.During(period=period):
                yield period_name(period, say)
            case m.Not(of=m.IsNull()):
                pass
            case _:
                yield say("titles.filtered")
