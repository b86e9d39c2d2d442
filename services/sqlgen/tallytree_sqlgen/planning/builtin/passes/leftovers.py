"""Deals with nouns that stand where nothing is asked for."""

from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.mentions import COLUMNS, LISTING, NOUNS, Misfit
from tallytree_sqlgen.planning.builtin.phrase import Phrase


def pass_over_participles(phrase: Phrase) -> None:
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
            and not any(other.same_as(noun) for other in phrase.earlier(noun, *COLUMNS))
            and not (noun.is_measure or noun.marker or noun.is_tally)
            and phrase.earlier(noun, *NOUNS)
        ):
            is_last = (
                not phrase.later(noun, *NOUNS, "condition", "grain")
                and len(phrase.earlier(noun, *NOUNS)) < 2
            )
            if language.stem(word) in language.narrowing or (is_last and not phrase.query.sortings):
                raise Misfit(word=noun)
            if not phrase.before(noun, *LISTING) and not phrase.query.cues & {"how_much"}:
                phrase.pass_over(noun)


def pass_over_owners(phrase: Phrase) -> None:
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


def doubt_strays(phrase: Phrase) -> None:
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
        is_tested = (
            link
            and phrase.earlier(link, *NOUNS)
            and phrase.after(noun, "condition", past=("preposition", "is", "verb"))
        )
        if is_tested and not (noun.is_measure or noun.marker):
            phrase.pass_over(noun)
