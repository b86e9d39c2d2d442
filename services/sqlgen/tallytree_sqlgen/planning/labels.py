"""What a plan's outputs are called in the user's language. Their names stay as they are."""

from typing import TypeVar

from tallytree_sqlgen.catalog.model import Catalog
from tallytree_sqlgen.catalog.naming import name_words
from tallytree_sqlgen.planning.fields import (
    bare_name,
    is_earlier_value,
    metric_of,
    table_at,
    table_labelled_by,
)
from tallytree_sqlgen.planning.titles import label_of, rate_label
from tallytree_sqlgen.planning.translation.names import local_name
from tallytree_sqlgen.planning.wording import Wording, capitalised, within_a_sentence, wording
from tallytree_sqlgen.plans import model as m
from tallytree_sqlgen.plans.paths import part_of

Output = TypeVar("Output", m.Dimension, m.Measure)


def local_word(name: str, language: str) -> str:
    known = local_name(name, language) if language != "en" else name
    return " ".join(name_words(name)) if known == name else within_a_sentence(known)


def subject_name(plan: m.Plan, catalog: Catalog, language: str) -> str:
    """What a plan is about: "revenue", or "flights" rather than their number."""
    first = relabelled(plan, catalog, language).measures[0]
    if isinstance(first.of, m.Aggregate) and first.of.of is None and language != "en":
        table = table_at(first.of.root, plan, catalog)
        return local_word(table.name if table else plan.source, language)
    return label_of(first).removeprefix("number of ").removesuffix(" records")


def relabelled(plan: m.Plan, catalog: Catalog, language: str) -> m.Plan:
    labeller = _Labeller(plan, catalog, wording(language))
    return plan.model_copy(
        update={
            "dimensions": tuple(map(labeller.labelled, plan.dimensions)),
            "details": tuple(map(labeller.labelled, plan.details)),
            "measures": tuple(map(labeller.labelled, plan.measures)),
        }
    )


class _Labeller:
    def __init__(self, plan: m.Plan, catalog: Catalog, say: Wording) -> None:
        self._plan = plan
        self._catalog = catalog
        self._say = say

    def labelled(self, output: Output) -> Output:
        return output.model_copy(update={"label": capitalised(self._label(output))})

    def _label(self, output: m.Dimension | m.Measure) -> str:
        if isinstance(output, m.Measure) and is_earlier_value(output, self._plan):
            current = next(x for x in self._plan.measures if f"{x.name}_previous" == output.name)
            return self._say("labels.previous", of=self._label(current))
        if self._say.language == "en":
            is_foreign = output.name.isascii() and not output.label.isascii()
            return output.name.replace("_", " ") if is_foreign else label_of(output)
        if isinstance(output, m.Dimension) and output.grain:
            return self._say(f"grains.{output.grain}")
        if isinstance(output, m.Dimension):
            return self._group(output)
        return self._value(output.of) or self._word(output.name)

    def _word(self, name: str) -> str:
        return local_word(name, self._say.language)

    def _column(self, field: m.Field) -> str:
        return bare_name(field, self._plan, self._catalog)

    def _group(self, dimension: m.Dimension) -> str:
        """The name says most, as in "origin airport", if all of it can be translated."""
        field = dimension.of.parts[0] if isinstance(dimension.of, m.Concat) else dimension.of
        names = [dimension.name]
        if isinstance(field, m.Field):
            table = table_labelled_by(field, self._plan, self._catalog)
            names.append(table if table and not self._plan.details else self._column(field))
        words = [self._word(name) for name in names]
        local = (word for word in words if not any("a" <= letter <= "z" for letter in word))
        return next(local, words[0])

    def _number_of(self, function: str, things: str) -> str:
        declined = self._say.declined(things, "of")
        if declined is None:
            return self._say(f"labels.{function}_apart", of=things)
        return self._say(f"labels.{function}", of=declined)

    def _value(self, node: m.Expression) -> str | None:
        say = self._say
        if metric := metric_of(node, self._plan, self._catalog):
            return self._word(metric.name)
        match node:
            case m.Aggregate(of=None, where=None):
                table = table_at(node.root, self._plan, self._catalog)
                return self._number_of("count", self._word(table.name if table else "rows"))
            case m.Aggregate(of=m.Field() as field, where=None):
                column = self._column(field)
                words = name_words(column)
                counted = "_".join(words[:-1]) if words[1:] and words[-1] == "id" else column
                if node.function == "count_distinct":
                    return self._number_of(node.function, self._word(counted))
                return say(f"labels.{node.function}", of=self._word(counted))
            case m.Share() if of := self._value(node.of):
                return say("labels.share", of=of)
            case m.Shift() if of := self._value(node.of):
                return say("labels.previous", of=of)
            case m.Arithmetic() if part_of(node) and (of := self._value(node.right)):
                return rate_label(node, of, say)
            case m.Arithmetic(operator="/", right=m.Aggregate(of=None, where=None) as rows):
                table = table_at(rows.root, self._plan, self._catalog)
                if table and (of := self._value(node.left)):
                    return say("labels.per", of=of, row=self._word(table.name))
        return None
