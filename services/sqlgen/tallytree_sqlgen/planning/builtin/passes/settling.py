"""Settles the nouns that are left: each is measured, grouped by, listed, or only context."""

from dataclasses import replace

from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.mentions import COLUMNS, NOUNS, Mention, Misfit
from tallytree_sqlgen.planning.builtin.passes import shapes
from tallytree_sqlgen.planning.builtin.passes.aggregates import counted
from tallytree_sqlgen.planning.builtin.phrase import Phrase

_CONNECTIVES = ("and", "comma", "is", "preposition", "stop", "verb", "condition")
_LISTING = ("and", "comma")


def take_dates_asked_for(phrase: Phrase) -> None:
    """ "When" asks for a date, or only joins two clauses."""
    for word in phrase.each("when"):
        if phrase.earlier(word, *NOUNS, until=("stop", "and")) or any(
            "date" in m.target.words or m.kind == "time" for m in phrase.each(*COLUMNS)
        ):
            phrase.take(word)
        else:
            phrase.change(word, kind="grain", meaning="day")


def settle_nouns(phrase: Phrase) -> None:
    query = phrase.query
    for word in phrase.mentions:
        if not word.is_noun and word.kind not in (*_CONNECTIVES, "grain", "rows"):
            raise Misfit(word=word)
    query.conditions = [mention.meaning for mention in phrase.each("condition")]
    _require_one_question(phrase)
    _count_listed_tables(phrase)
    _pass_over_participles(phrase)
    _pass_over_owners(phrase)
    _doubt_strays(phrase)
    nouns = list(phrase.each(*NOUNS, "grain", "rows"))
    query.measures += _once([noun for noun in nouns if noun.is_measure])
    rest = _once([noun for noun in nouns if not noun.is_measure])
    query.columns = [noun for noun in rest if noun.kind != "table" or _is_shown(phrase, noun, rest)]
    query.context += [noun for noun in rest if noun not in query.columns]
    for shape in shapes.SHAPES:
        shape(phrase)
    is_figure = any(noun.kind in ("amount", "metric") for noun in (*query.measures, *query.columns))
    if (
        "how_much" in query.cues
        and not is_figure
        and not (query.ranking and query.ranking.by and query.ranking.by.is_measure)
        and not query.change
    ):
        raise Misfit('Say how much of what, as in "how much revenue".')


def _once(nouns: list[Mention]) -> list[Mention]:
    """A thing that is named twice is one thing, grouped by if either mention says so."""
    kept: dict[object, Mention] = {}
    for noun in nouns:
        key = (noun.target.place, noun.function, noun.outer, noun.grain)
        first = kept.setdefault(key, noun)
        if noun.marker and not first.marker:
            kept[key] = replace(first, marker=noun.marker, is_owner=noun.is_owner)
    return list(kept.values())


def _is_shown(phrase: Phrase, table: Mention, nouns: list[Mention]) -> bool:
    """A table is shown, by its rows' names, if it is grouped by, listed, or what is asked about."""
    ranking = phrase.query.ranking
    if table.marker or (ranking and ranking.subject and ranking.subject.start == table.start):
        return True
    if table.is_owner:
        return False
    place = next(m for m in phrase.mentions if m.start == table.start)
    if _is_listed(phrase, place):
        return True
    is_first = all(
        m.marker and m.kind != "table" for m in phrase.earlier(place, *NOUNS, "grain", "rows")
    )
    # "For shops in Oslo, show…" only sets the scene.
    return is_first and not (
        phrase.before(place, "preposition", past=("condition",))
        and len(nouns) + len(phrase.query.measures) > 1
    )


def _is_listed(phrase: Phrase, noun: Mention) -> bool:
    left, right = phrase.before(noun, *_LISTING), phrase.after(noun, "and")
    is_clause = phrase.before(noun, "preposition", "verb", "condition")
    return bool(
        (left and phrase.before(left, *NOUNS, "rows", past=_LISTING))
        or (right and not is_clause and phrase.after(right, *NOUNS, "rows"))
    )


def _count_listed_tables(phrase: Phrase) -> None:
    """ "Revenue and orders" counts the orders. "Customers and their revenue" lists the customers."""
    for table in phrase.each("table"):
        joint = phrase.before(table, *_LISTING)
        other = joint and phrase.before(joint, *NOUNS, past=_LISTING)
        is_free = table.plural and not (table.marker or table.function or table.is_owner)
        if is_free and other and (other.is_measure or other.kind == "amount") and not other.marker:
            phrase.change(table, function="count")
        elif (
            is_free
            and other
            and other.kind == "table"
            and other.plural
            and table.start == joint.end
            and joint.end - joint.start == 1
            and not any(phrase.each(*COLUMNS))
            and not (
                phrase.query.cues & {"list"}
                or other.marker
                or other.is_owner
                or phrase.earlier(other, "table")
            )
        ):
            phrase.change(table, function="count")
            phrase.change(other, function="count")
    groups = [m for m in phrase.each(*NOUNS, "grain") if m.marker]
    for table in phrase.each("table") if groups else ():
        joint = phrase.after(table, *_LISTING)
        other = joint and phrase.after(joint, "table", "metric", "amount", past=_LISTING)
        if (
            other
            and not other.marker
            and table.plural
            and not (table.marker or table.is_owner)
            and table.start < groups[0].start
        ):
            if not any(group.table == table.table and group.kind == "table" for group in groups):
                phrase.mentions[phrase.mentions.index(table)] = counted(table)


def _pass_over_participles(phrase: Phrase) -> None:
    """ "Songs released in each format" does not ask for the release date."""
    language = phrase.language
    for noun in phrase.each(*COLUMNS):
        word = noun.text.lower()
        is_verb = (
            " " not in word
            and (language.is_participle(word) or word in language.verbs)
            and noun.cost > Cost.NO_ENDING
        )
        if (
            is_verb
            and not (noun.is_measure or noun.marker or noun.is_tally)
            and phrase.earlier(noun, *NOUNS)
        ):
            is_last = (
                not phrase.later(noun, *NOUNS, "condition", "grain")
                and len(phrase.earlier(noun, *NOUNS)) < 2
            )
            if language.stem(word) in language.narrowing or (is_last and not phrase.query.sortings):
                raise Misfit(word=noun)
            if not phrase.before(noun, *_LISTING) and not phrase.query.cues & {"how_much"}:
                phrase.pass_over(noun)


def _pass_over_owners(phrase: Phrase) -> None:
    """ "The price of the cheapest plan" asks for the price, and not for the plan too."""
    for noun in phrase.each("attribute"):
        link = phrase.before(noun, "preposition:of")
        owned = link and phrase.before(link, *COLUMNS)
        if (
            owned
            and owned.function
            and noun.plural
            and owned.table == noun.table
            and not (noun.marker or noun.function)
        ):
            phrase.take(noun)  # "The average size of rooms", where a room is only a number.
        elif (
            owned
            and not (noun.marker or noun.function or owned.function)
            and owned.table == noun.table
        ):
            if owned.text.lower() in ("name", "names"):
                phrase.take(owned)
            elif phrase.query.ranking or phrase.after(
                noun, "condition", past=("preposition", "is")
            ):
                phrase.take(noun)


def _doubt_strays(phrase: Phrase) -> None:
    """A column after "with" or "whose" should have had a condition."""
    for noun in phrase.each(*COLUMNS):
        link = phrase.before(noun, "preposition:having", "is")
        is_described = link and phrase.before(link, "table", past=("preposition:having", "is"))
        if is_described and not (noun.is_measure or noun.marker or noun.is_tally):
            is_repeated = sum(m.same_as(noun) for m in phrase.each(*COLUMNS)) > 1
            phrase.query.cost += Cost.STRAY * (not is_repeated and "chart" not in phrase.query.cues)
    for noun in phrase.each("attribute"):
        # "Teams with players from Oslo" does not ask for the players.
        link = phrase.before(noun, "preposition:having", "verb", past=("preposition:plain",))
        is_described = (
            link
            and phrase.earlier(link, *NOUNS)
            and phrase.after(noun, "condition", past=("preposition", "is", "verb"))
        )
        if is_described and not (noun.is_measure or noun.marker):
            phrase.pass_over(noun)


def _require_one_question(phrase: Phrase) -> None:
    """Refuse to merge what is really two questions, each with its own groups or conditions."""
    nouns = list(phrase.each(*NOUNS, "grain", "condition"))
    for joint in phrase.each(*_LISTING):
        sides = [
            [m for m in nouns if (m.start < joint.start) == is_left] for is_left in (True, False)
        ]
        subjects = [{m.target.place for m in side if _is_counted(m)} for side in sides]
        scopes = [
            {
                (m.target.place, m.grain, m.text if m.kind == "condition" else "")
                for m in side
                if m.marker or m.kind == "condition"
            }
            for side in sides
        ]
        opens = phrase.after(joint, *NOUNS, past=("condition", *_LISTING))
        if opens and _is_counted(opens) and all(subjects) and all(scopes):
            if (
                subjects[0].isdisjoint(subjects[1])
                and scopes[0].isdisjoint(scopes[1])
                and not (sides[0][0].marker or phrase.query.cues & {"chart"})
            ):
                raise Misfit(
                    "That reads as several questions. Ask them one at a time.", is_final=True
                )


def _is_counted(noun: Mention) -> bool:
    return noun.is_measure or (
        noun.kind == "table" and noun.plural and not noun.marker and not noun.is_owner
    )
