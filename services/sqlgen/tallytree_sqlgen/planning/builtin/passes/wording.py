"""Takes the words that say how to show a result, and those that may be passed over."""

from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.mentions import COLUMNS, NOUNS, Mention, Misfit
from tallytree_sqlgen.planning.builtin.phrase import Phrase

_THINGS = (*NOUNS, "value", "text", "number", "grain", "comparison", "superlative", "rows")


def take_charts(phrase: Phrase) -> None:
    query = phrase.query
    for word in phrase.each("chart"):
        query.cues.add("chart")
        if word.meaning != "any":
            query.chart = word.meaning
        # "With a bar chart", "using a pie".
        lead = phrase.before(word, "preposition", "group:by", "verb", "group:split")
        phrase.take(word, lead if lead and word.start - lead.end < 2 else None)
        if link := phrase.after(word, "preposition:of", "preposition:to"):
            phrase.take(link if link.start == word.end else None)


def take_cues(phrase: Phrase) -> None:
    for word in phrase.each("refine", "list", "spread", "how_much", "details"):
        phrase.query.cues.add(word.kind)
        phrase.take(word)
    # "My orders by month" is about all orders. "Revenue in my region" is not about all regions.
    for word in phrase.each("mine"):
        if phrase.before(word, "preposition", "group", *NOUNS):
            raise Misfit(
                f'Without a language model I can\'t tell what "{word.text}" covers. Name it.'
            )
        phrase.take(word)
    for word in phrase.each("all"):
        nouns = list(phrase.each(*NOUNS))
        if (
            phrase.has_page
            and len(nouns) == 1
            and len(phrase.mentions) == 2
            and "list" not in phrase.query.cues
        ):
            phrase.query.dropped += nouns  # "All countries".
            phrase.take(*nouns)
        elif (marker := phrase.before(word, "group:by")) and phrase.after(word, "table"):
            phrase.change(marker, kind="preposition", meaning="plain")  # "Across all shops".
        elif phrase.before(word, "comparison", "than"):
            continue  # "Older than any of them".
        phrase.take(word)


def join_comparisons(phrase: Phrase) -> None:
    """ "A higher price than" is "a price higher than"."""
    for word in phrase.each("degree"):
        than = phrase.after(word, "than", past=(*NOUNS, "aggregate", "preposition:of"))
        if than is None:
            raise Misfit(word=word)
        phrase.take(word)
        phrase.change(than, kind="comparison", meaning=word.meaning)


def take_ways(phrase: Phrase) -> None:
    """ "From" and "arriving" say which of two links leads to what follows them."""
    for word in phrase.each("way", "preposition:from", "preposition:to"):
        for thing in phrase.later(
            word, "value", *NOUNS, until=("stop", "way", "preposition:from", "preposition:to")
        ):
            phrase.change(thing, way=word.meaning)
    verbs = list(phrase.each("way"))
    if len({verb.meaning for verb in verbs}) == 1:
        phrase.query.way = verbs[0].meaning
    for verb in verbs:
        if not any(_has_ways(phrase, m) for m in phrase.mentions if m.table):
            raise Misfit(word=verb)
        # "Arrived in May" is about a date, if there is one of that name.
        phrase.query.cost += Cost.STRAY * bool(
            phrase.after(verb, "period", "group", past=("preposition",))
        )
        phrase.change(verb, kind="preposition", meaning="plain")


def _has_ways(phrase: Phrase, mention: Mention) -> bool:
    words = {
        w
        for c in phrase.catalog.table(mention.table).columns
        for w in phrase.language.words_of(c.name)
    }
    return any(known & words for known in phrase.language.directions.values())


def pass_over_words(phrase: Phrase) -> None:
    """A verb may only join two things, and a vague noun may only lean on a real one."""
    for word in phrase.each("vague"):
        beside = (*COLUMNS, "value", "grain")
        left, right = (
            phrase.before(word, *beside),
            phrase.after(word, *beside, past=("preposition:of",)),
        )
        if not (right or (left and left.end == word.start)):
            raise Misfit(word=word)
        phrase.pass_over(word)
        if right and not left:
            phrase.take(phrase.after(word, "preposition:of"))
    for word in phrase.each("member"):
        left = phrase.before(word, "table")
        if not left or left.end != word.start:
            raise Misfit(word=word)
        phrase.pass_over(word)
    for word in phrase.each("verb", "guess"):
        if not _joins(phrase, word):
            raise Misfit(word=word)
        phrase.query.passed_over.append(word)
        # "Made by Acme" names no group.
        by = phrase.after(word, "group:by")
        if by and not phrase.after(by, *COLUMNS, "grain", "distinct"):
            phrase.take(by)
        phrase.change(word, kind="verb")


def _joins(phrase: Phrase, verb: Mention) -> bool:
    left = phrase.earlier(verb, *_THINGS, "aggregate", until=("stop",))
    right = phrase.later(verb, *_THINGS, "period", "group", until=("stop",))
    nouns = [m for m in left if m.is_noun]
    if not nouns and phrase.after(verb, "table", past=("preposition:of", "value")):
        return False  # "Paid orders" and "score of orders" turn on that word.
    if not phrase.language.is_participle(verb.text.lower().split()[0]):
        # In "number of orders" and "for books" the word is a noun.
        nominal = (
            "aggregate",
            "group",
            "preposition:of",
            "preposition:plain",
            "preposition:from",
            "superlative",
        )
        if phrase.before(verb, *nominal) or (
            verb.plural and not left and not phrase.before(verb, "preposition:having")
        ):
            return False
    if verb.kind == "verb":
        is_amid = (
            len({m.target.place for m in left if m.is_noun or (m.kind == "value" and left[0] is m)})
            > 1
        )
        # "Which orders were not paid" turns on its verb.
        is_denied = phrase.before(verb, "not", past=("is",)) and not right
        return bool(right or is_amid or phrase.first("period")) and not is_denied
    if not nouns:
        return False
    if not right:
        return len({noun.table for noun in nouns}) > 1 and not phrase.before(verb, "not")
    other = next((m for m in right if m.kind != "group"), right[0])
    is_elsewhere = bool(other.table) and other.table != nouns[0].table
    return is_elsewhere or other.kind in ("value", "comparison", "superlative", "number")
