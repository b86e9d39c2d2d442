"""Finds the conditions that compare a number."""

from dataclasses import replace
from decimal import Decimal

from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.mentions import COLUMNS, NOUNS, Mention, Misfit
from tallytree_sqlgen.planning.builtin.passes.aggregates import counted
from tallytree_sqlgen.planning.builtin.phrase import Phrase
from tallytree_sqlgen.planning.builtin.query import Bounds, Condition, Values
from tallytree_sqlgen.planning.builtin.schema import holds_numbers, key_of
from tallytree_sqlgen.plans.model import Comparison, Function

_NUMBERS = ("number", "duration", "times")
_HOUR_IN_MINUTES, _WEEK_IN_MINUTES = 60, 10_080
_LINKS = ("is", "not", "preposition", "verb")
_Limits = list[tuple[Comparison, Decimal | Mention]]


def take_comparisons(phrase: Phrase) -> None:
    for word in phrase.each("comparison"):
        if number := phrase.after(word, *_NUMBERS):
            _compare_with_number(phrase, word, number)
        else:
            _compare_with_data(phrase, word)
    for number in phrase.each(*_NUMBERS):
        if phrase.after(number, "bound", past=NOUNS) or _range_end(
            phrase, number, "preposition:to", "comma"
        ):
            _compare_with_number(phrase, None, number)
        elif not phrase.before(number, "rank", "superlative") and not phrase.after(
            number, "rank", "superlative", "commonest"
        ):
            _equate(phrase, number)


def _range_end(phrase: Phrase, number: Mention, *joints: str) -> Mention | None:
    joint = phrase.after(number, *joints)
    return joint and phrase.after(joint, number.kind) if joint and joint.text != "," else None


def _compare_with_number(phrase: Phrase, word: Mention | None, number: Mention) -> None:
    used, last = [word, number], number
    limits: _Limits
    if word and word.meaning != "between":
        limits = [(word.meaning, number.meaning)]
    elif upper := _range_end(phrase, number, "and", "preposition:to", "comma"):
        low, high = sorted((number.meaning, upper.meaning))
        limits, last = [(">=", low), ("<=", high)], upper
        used += [upper, *phrase.between(number, upper)]
    elif not word and (bound := phrase.after(number, "bound", past=NOUNS)):
        limits = [(bound.meaning, number.meaning)]
        used.append(bound)
    else:
        raise Misfit(word=word)
    phrase.take(*(m for m in used if m is not number))
    noun = _compared(phrase, word, number, last)
    if number.kind == "duration":
        limits = [(sign, _in_own_unit(phrase, noun, amount)) for sign, amount in limits]
    _settle(phrase, number, noun, limits)


def _compared(phrase: Phrase, word: Mention | None, number: Mention, last: Mention) -> Mention:
    """The noun after the number, or the one before it, or the one that was compared last."""
    if word and word.table:
        if (named := phrase.before(number, "amount", past=_LINKS)) and named.same_as(word):
            _used(phrase, named, named)
        return replace(word, kind="amount")  # "Older than 30".
    left = phrase.before(number, *NOUNS, "rows", "aggregate:count", past=_LINKS)
    right = phrase.after(number, *NOUNS, "rows", past=("distinct", "condition"))
    if number.kind == "times":
        table = right or left
        if table and table.kind == "table" and phrase.earlier(table, *NOUNS):
            return _used(phrase, table, counted(table))
        return replace(number, kind="rows", function="count")
    is_left_free = (
        left
        and left.kind != "table"
        and not phrase.before(left, "group")
        and _is_number(phrase, left)
    )
    if (
        right
        and right.start - last.end < 3
        and not (is_left_free and phrase.earlier(left or right, *NOUNS) and right.kind == "table")
    ):
        phrase.take(*(m for m in phrase.between(number, right) if m.kind == "distinct"))
        if right.kind in ("table", "rows") or (
            right.kind == "attribute"
            and right.target.column
            and (phrase.column(right).role == "id" or not _is_number(phrase, right))
        ):
            function: Function = "count_distinct" if right.kind == "attribute" else "count"
            return _used(phrase, right, replace(right, function=function))
        return _used(phrase, right, right)
    if left and left.kind == "aggregate":
        return _used(phrase, left, replace(left, kind="rows", function="count"))
    if left and _is_comparable(phrase, left):
        return _used(phrase, left, left)
    earlier = phrase.before(number, "condition", past=(*_LINKS, "and", "or"))
    if earlier and isinstance(earlier.meaning, Bounds):
        return earlier.meaning.noun
    # "The price of the products is over 10".
    owned = left and left.is_owner and phrase.before(left, "amount", past=("preposition",))
    if owned and phrase.earlier(owned, *NOUNS):
        return _used(phrase, owned, owned)
    raise Misfit(f'Say what is compared with {number.text}, as in "with a total over 100".')


def _used(phrase: Phrase, mention: Mention, noun: Mention) -> Mention:
    """A compared noun is not shown too, unless nothing else is asked for."""
    narrows_page = phrase.has_page and "refine" in phrase.query.cues
    earlier = phrase.earlier(mention, *NOUNS, "rows", "aggregate")
    if narrows_page or earlier or phrase.later(mention, *NOUNS):
        phrase.take(mention)
    return noun


def _is_comparable(phrase: Phrase, noun: Mention) -> bool:
    """In "how many people over 30" it is not the count that is over 30."""
    is_asked_for = noun.function == "count" and not phrase.earlier(noun, *NOUNS)
    return _is_number(phrase, noun) and not is_asked_for


def _is_number(phrase: Phrase, noun: Mention) -> bool:
    if noun.is_measure:
        return True
    column = phrase.column(noun) if noun.target.column else None
    return bool(column and (column.is_numeric or holds_numbers(column)))


def _in_own_unit(phrase: Phrase, noun: Mention, seconds: Decimal | Mention) -> Decimal:
    language = phrase.language
    words = map(language.singular, language.words_of(noun.target.column or ""))
    unit = next((language.durations[word] for word in words if word in language.durations), None)
    most = phrase.column(noun).maximum if noun.target.column else None
    if (
        unit is None
        and isinstance(most, int | float)
        and _HOUR_IN_MINUTES <= most <= _WEEK_IN_MINUTES
    ):
        unit = language.durations["minute"]
        phrase.query.notes.append(
            f'The data gives no unit for "{noun.text}", so it is taken as minutes.'
        )
    if unit is None or not isinstance(seconds, Decimal):
        raise Misfit(f'The data does not say what unit "{noun.text}" is in. Give a bare number.')
    return seconds / Decimal(str(unit))


def _compare_with_data(phrase: Phrase, word: Mention) -> None:
    """ "Above the average", "less than the lowest price", "cost over budget"."""
    if phrase.after(word, "all", "condition") or phrase.after(
        word, "condition", past=("table", "preposition:of")
    ):
        _compare_with_rows(phrase, word)
        return
    extreme = phrase.after(word, "superlative")
    other = phrase.after(extreme or word, "aggregate", *COLUMNS, "metric", "table")
    if other is None or word.meaning == "between" or (other.kind == "table" and not other.function):
        raise Misfit(word=word)
    left = phrase.before(word, *NOUNS, past=_LINKS)
    noun = left if left and _is_comparable(phrase, left) else None
    if word.table:
        noun = replace(word, kind="amount")
    function: Function | None = ("max" if extreme.meaning == "high" else "min") if extreme else None
    if other.kind == "aggregate":
        if noun is None:
            raise Misfit(word=word)
        operand = replace(noun, function=other.meaning)
        if noun.is_measure:
            operand = replace(noun, outer=other.meaning)
    elif function or other.is_measure:
        operand = replace(other, function=function or other.function)
        bare = replace(other, function=other.function if other.outer else None, outer=None)
        if noun is None or (noun.kind == "table" and other.kind != "table"):
            noun = bare
    elif noun and noun.cost + other.cost <= Cost.NO_MODIFIER and word.text.lower() != "over":
        operand = other
    else:
        raise Misfit(word=word)
    phrase.take(extreme, other)
    if left and noun is left:
        _used(phrase, left, left)
    # "The average of all products".
    link = phrase.after(word, "preposition:of", "preposition:plain", "group:by")
    among = (
        _rows_meant(phrase, word, keeps=link.meaning != "of") if link and operand.is_measure else ()
    )
    _settle(phrase, word, noun, [(word.meaning, operand)], among)


def _compare_with_rows(phrase: Phrase, word: Mention) -> None:
    """ "Older than Ada", "heavier than any parcel from Lima"."""
    left = phrase.before(word, "amount", "time", past=_LINKS)
    noun = replace(word, kind="amount") if word.table else left
    every = phrase.after(word, "all")
    if noun is None or noun.is_measure or word.meaning not in ("<", ">", "<=", ">="):
        raise Misfit(word=word)
    is_highest = (word.meaning[0] == ">") != bool(every and every.meaning == "any")
    if every and every.meaning == "any":
        phrase.query.notes.append('Took "any" as "at least one".')
    phrase.take(every, left if left and left.same_as(noun) else None)
    among = _rows_meant(phrase, word, keeps=False)
    if not among:
        raise Misfit(word=word)
    _settle(
        phrase,
        word,
        noun,
        [(word.meaning, replace(noun, function="max" if is_highest else "min"))],
        among,
    )


def _rows_meant(phrase: Phrase, word: Mention, keeps: bool) -> tuple[Condition, ...]:
    """The conditions that follow a comparison's other side. With `keeps`, they hold for both."""
    ends = ("stop", "comma", "and", "or", "sort", "direction", "group:each", "group:split", "not")
    rest = phrase.later(word, "condition", "table", "comparison", "number", until=ends)
    if any(m.kind in ("comparison", "number") for m in rest):
        raise Misfit(
            "Comparing with rows that a comparison of their own picks needs a language model."
        )
    phrase.take(*(m for m in rest if m.kind == "table" or not keeps))
    return tuple(m.meaning for m in rest if m.kind == "condition")


def _equate(phrase: Phrase, number: Mention) -> None:
    """ "4 doors", "grade 4", "order 17", "with 2 orders"."""
    left = phrase.before(
        number, *COLUMNS, "table", past=("is", "not", "preposition:of", "preposition:plain")
    )
    right = phrase.after(number, "amount", "table")
    right = right if right and right.start == number.end else None
    earlier = phrase.before(number, "condition", past=("or", "comma"))
    if number.kind == "duration":
        raise Misfit(word=number)
    if number.kind == "times" or (
        right
        and right.kind == "table"
        and phrase.before(number, "preposition:having")
        and phrase.earlier(number, *NOUNS)
    ):
        _settle(phrase, number, _compared(phrase, None, number, number), [("=", number.meaning)])
    elif (
        right
        and right.kind == "amount"
        and not right.function
        and (phrase.earlier(number, *NOUNS) or not right.plural)
    ):
        _settle(phrase, number, _used(phrase, right, right), [("=", number.meaning)])
    elif left and left.target.column and not left.function:
        if _is_number(phrase, left):
            # "Total in 2024" is about the year.
            phrase.query.cost += Cost.LOOSE_END * (
                left.kind == "amount" and not phrase.before(number, "is")
            )
            _settle(phrase, number, _used(phrase, left, left), [("=", number.meaning)])
        elif number.text in phrase.column(left).values:
            phrase.settle(number, Values(left, (number.text,)), left)
    elif left and left.kind == "table" and left.end == number.start and not left.plural:
        key = key_of(phrase.catalog.table(left.table))
        if len(key) == 1:
            noun = replace(left, kind="attribute", target=replace(left.target, column=key[0]))
            _settle(phrase, number, noun, [("=", number.meaning)])
    elif earlier and isinstance(earlier.meaning, Bounds) and phrase.before(number, "or"):
        _settle(phrase, number, earlier.meaning.noun, [("=", number.meaning)])


def _settle(
    phrase: Phrase,
    place: Mention,
    noun: Mention,
    limits: _Limits,
    among: tuple[Condition, ...] = (),
) -> None:
    subject = None
    if noun.is_measure:
        others = [
            m
            for m in phrase.earlier(place, "table", "attribute", "grain")
            if not m.same_as(noun) or not m.table
        ]
        tables = [m for m in others if m.kind == "table" and m.table != noun.table]
        columns = [m for m in others if m.kind != "table"]
        subject = next(iter(tables[::-1] or columns[::-1] or others), None)
        if noun.kind == "rows" and not noun.table:
            subject = next(iter(columns[::-1] or tables[::-1]), None)
    phrase.settle(place, Bounds(noun, tuple(limits), subject, among))
