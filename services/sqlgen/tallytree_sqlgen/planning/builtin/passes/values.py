"""Finds the conditions on texts and on periods."""

from dataclasses import replace

from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.mentions import COLUMNS, Mention, Misfit
from tallytree_sqlgen.planning.builtin.phrase import Phrase
from tallytree_sqlgen.planning.builtin.query import (
    Blank,
    Combined,
    Contains,
    Position,
    Values,
    Within,
)
from tallytree_sqlgen.planning.builtin.schema import is_year, labels_of, truth_values

_LINKS = ("is", "preposition", "not", "comparison:=", "comparison:!=", "verb", "both", "group:by")
_JOINTS = ("and", "or", "comma", "versus:against")


def take_likes(phrase: Phrase) -> None:
    for text in phrase.each("text"):
        word = phrase.before(text, "like", past=("letters", "preposition"))
        letters = phrase.before(text, "letters")
        is_inside = phrase.after(text, "attribute", past=("preposition:plain",)) and phrase.after(
            text, "preposition"
        )
        verb = phrase.before(text, "preposition:having")
        if not (word or letters or is_inside or (verb and verb.text in ("has", "have", "having"))):
            raise Misfit(word=text)
        texts, last = [text], text
        while (joint := phrase.after(last, "or")) and (
            other := phrase.after(joint, "text", past=("letters",))
        ):
            texts, last = [*texts, other], other
        opening = word or letters or text
        # "The letter D in their name", or "whose name contains D".
        inside = phrase.after(last, "preposition:plain")
        noun = inside and phrase.after(inside, "attribute")
        noun = noun or phrase.before(
            opening, "attribute", "table", past=("is", "not", "preposition", "vague")
        )
        if noun is None:
            raise Misfit(word=text)
        # "In a city whose name contains…"
        named = phrase.before(noun, "attribute", past=("preposition:having",))
        if named and noun.text.lower() == "name" and phrase.before(noun, "preposition:having"):
            phrase.take(noun)
            noun = named
        used = [word, letters, *phrase.between(text, last), *texts]
        if noun.target.column is None:
            labels = labels_of(phrase.catalog.table(noun.table), phrase.language)
            if not labels:
                raise Misfit(word=text)
            columns = [replace(noun, target=replace(noun.target, column=c)) for c in labels]
        else:
            columns = [noun]
        is_shown = noun.kind == "table" or (noun.start < text.start and _is_asked_for(phrase, noun))
        position: Position = word.meaning if word else "anywhere"
        tests = tuple(Contains(c, tuple(t.meaning for t in texts), position) for c in columns)
        phrase.settle(
            text,
            tests[0] if len(tests) == 1 else Combined("or", tests),
            *used,
            None if is_shown else noun,
        )
    for word in phrase.each("letters"):
        raise Misfit(word=word)


def _is_asked_for(phrase: Phrase, noun: Mention) -> bool:
    """The request's first noun is what it asks for, also if it has a condition."""
    return not phrase.earlier(noun, "table", "metric", "rows", *COLUMNS, "aggregate", "preposition")


def take_values(phrase: Phrase) -> None:
    for value in phrase.each("value"):
        values, joint, last = list(value.target.values), "", value
        used: list[Mention] = []
        while other := _next_value(phrase, last):
            between = phrase.between(last, other)
            joint = next(
                (m.kind for m in reversed(between) if m.kind in ("and", "or", "versus")), joint
            )
            values, used, last = [*values, *other.target.values], [*used, *between, other], other
        both = phrase.before(value, "both", past=(*_LINKS, "table", *COLUMNS))
        if both and joint == "and":
            joint, used = "both", [*used, both]
        left = phrase.before(value, *COLUMNS, past=_LINKS)
        right = phrase.after(last, *COLUMNS)
        # "King beds", where the column is the bed type.
        is_its_word = (
            right
            and right.table == value.table
            and phrase.language.singular(right.text.lower())
            in phrase.language.words_of(value.target.column or "")
        )
        if right and right.start == last.end and (right.same_as(value) or is_its_word):
            used.append(right)
        elif left and left.same_as(value) and not _keeps_its_role(phrase, left, value, len(values)):
            used.append(left)
        condition = Values(value, tuple(dict.fromkeys(values)), joint)
        sign = phrase.before(value, "comparison:=", "comparison:!=")
        negated = sign and sign.meaning == "!="
        phrase.settle(value, Combined("not", (condition,)) if negated else condition, sign, *used)


def _keeps_its_role(phrase: Phrase, column: Mention, value: Mention, values: int) -> bool:
    """ "By category except toys" still has categories to be split by."""
    is_excluded = phrase.before(value, "not", "comparison:!=", past=("is", "preposition"))
    is_grouped = phrase.before(column, "group") and (
        values > 1 or is_excluded or phrase.after(column, "preposition")
    )
    return bool(column.function or is_grouped or phrase.before(column, "aggregate"))


def _next_value(phrase: Phrase, value: Mention) -> Mention | None:
    """Another value of the same column, in a list: "in Oslo or the city of Cork"."""
    joint = phrase.after(value, *_JOINTS)
    other = joint and phrase.after(
        joint, "value", past=(*_JOINTS, "preposition", "attribute", "is")
    )
    if not other or not other.same_as(value) or (other.way != value.way and other.way):
        return None
    named = (m for m in phrase.between(value, other) if m.kind == "attribute")
    return other if all(noun.same_as(value) for noun in named) else None


def take_periods(phrase: Phrase) -> None:
    for period in phrase.each("period"):
        periods, joint, last = [period.meaning], "", period
        used: list[Mention] = []
        while (word := phrase.after(last, *_JOINTS)) and (
            other := phrase.after(word, "period", past=(*_JOINTS, "preposition"))
        ):
            if any(_is_open(p.meaning) for p in (last, other)) and word.kind != "or":
                break  # "After January and before March" must both hold.
            between = phrase.between(last, other)
            joint = next(
                (m.kind for m in reversed(between) if m.kind in ("and", "or", "versus")), joint
            )
            periods, used, last = [*periods, other.meaning], [*used, *between, other], other
        if joint == "and" and (both := phrase.before(period, "both", past=("preposition",))):
            joint, used = "both", [*used, both]
        noun = _dated(phrase, period)
        if (
            noun
            and noun.kind != "table"
            and not noun.function
            and not phrase.before(noun, "group", "bin")
        ):
            used += [] if _is_asked_for(phrase, noun) and noun.plural else [noun]
        phrase.settle(period, Within(noun or period, tuple(periods), joint), *used)


def require_one_period(phrase: Phrase) -> None:
    """Two periods that must both hold were meant in some other way, such as side by side."""
    tests = [m.meaning for m in phrase.each("condition") if isinstance(m.meaning, Within)]
    closed = [test.noun.target.column for test in tests if not any(map(_is_open, test.periods))]
    if len(set(closed)) < len(closed):
        raise Misfit(
            'I can\'t combine those periods. Name two of one kind, as in "May vs June".',
            is_final=True,
        )


def _is_open(period: object) -> bool:
    return None in (getattr(period, "first", 0), getattr(period, "last", 0))


def _dated(phrase: Phrase, period: Mention) -> Mention | None:
    """The column or the table that a period is about, if the request says."""
    left = phrase.before(period, *COLUMNS, "table", "condition", past=(*_LINKS, "and"))
    if left and left.kind == "condition":
        earlier = left.meaning
        if isinstance(earlier, Within) and earlier.noun.table:
            return earlier.noun
        left = phrase.before(left, "time", past=(*_LINKS, "condition"))
    if left is None or (left.kind == "table" and phrase.before(left, "group")):
        return None
    if left.kind in ("time", "table") or (
        left.target.column and is_year(phrase.column(left), phrase.language)
    ):
        return left
    return None


def take_blanks(phrase: Phrase) -> None:
    for word in phrase.each("blank"):
        noun = phrase.before(word, *COLUMNS, past=("is", "not")) or phrase.after(word, *COLUMNS)
        if noun is None:
            raise Misfit(word=word)
        phrase.settle(word, Blank(noun), noun)


def take_flags(phrase: Phrase) -> None:
    """A yes-or-no column where a condition would stand means yes: "orders that are paid"."""
    for noun in phrase.each("attribute", "amount"):
        if noun.function or not noun.target.column:
            continue
        yes = truth_values(phrase.column(noun), phrase.language)
        table = phrase.after(noun, "table", past=("condition",))
        is_adjective = table and not phrase.before(noun, "group")
        link = phrase.before(noun, "is", "not", "without", "preposition:having", "verb", "table")
        if yes and (is_adjective or (link and phrase.earlier(noun, "table"))):
            phrase.settle(noun, Values(noun, yes))
        elif not yes and (word := phrase.before(noun, "without")):
            phrase.settle(word, Blank(noun), noun)
        elif _is_had(phrase, noun):
            phrase.settle(noun, Combined("not", (Blank(noun),)))
    for noun in phrase.each("time"):
        if word := phrase.before(noun, "without"):
            phrase.settle(word, Blank(noun), noun)
            phrase.query.cost += Cost.LOOSE_END * (noun.cost > Cost.STEM)


def _is_had(phrase: Phrase, noun: Mention) -> bool:
    """ "Who has a fax" asks where the column is filled."""
    verb = phrase.before(noun, "preposition:having")
    is_verb = (
        verb
        and verb.text.lower() in ("has", "have", "having")
        and phrase.before(verb, "table", past=("preposition",))
    )
    is_last = not phrase.later(
        noun, *COLUMNS, "table", "condition", "superlative", until=("stop", "group")
    )
    return bool(is_verb and is_last and not noun.plural and phrase.column(noun).has_nulls)
