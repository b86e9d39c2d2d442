"""Links each span of a request to everything that it may mean."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.language import Language
from tallytree_sqlgen.planning.builtin.links.dates import PeriodFinder
from tallytree_sqlgen.planning.builtin.links.spans import Spans
from tallytree_sqlgen.planning.builtin.links.things import ThingFinder
from tallytree_sqlgen.planning.builtin.links.typos import mend
from tallytree_sqlgen.planning.builtin.mentions import Mention
from tallytree_sqlgen.planning.builtin.tokens import Token, normalise, tokenize, whole_words
from tallytree_sqlgen.planning.builtin.vocabulary import Vocabulary

_NUMBER = re.compile(r"-?[0-9,]{0,24}\.?[0-9]{1,18}")
_SMALL = ("preposition", "and", "or", "is")
# Where a word has several meanings, these are the less likely.
_SECOND_MEANINGS = {"filler": 0.1, "axis": 0.05, "sort": 0.05, "like": 0.05, "drop": 0.05}


@dataclass(frozen=True)
class Links:
    text: str
    tokens: list[Token]
    mentions: list[Mention]
    # The request was too long, and only its start was linked.
    is_cut: bool = False

    def unknown(self, guesses: bool = True) -> list[Token]:
        """The tokens that nothing explains, or nothing but a guess."""
        firm = (m for m in self.mentions if guesses or m.kind not in ("guess", "text"))
        known = _covered(firm)
        return [token for n, token in enumerate(self.tokens) if n not in known]

    def unknown_phrases(self, guesses: bool = True) -> list[str]:
        spans: list[tuple[int, int]] = []
        for token in self.unknown(guesses):
            start, end = whole_words(self.text, token.start, token.end)
            joins = spans and not self.text[spans[-1][1] : start].strip(" -_")
            spans.append((spans.pop()[0] if joins else start, end))
        return list(dict.fromkeys(self.text[start:end] for start, end in spans))


def link(text: str, vocabulary: Vocabulary, language: Language, today: date, limit: int) -> Links:
    text = normalise(text)
    every = tokenize(text)
    tokens = every[:limit]

    def attempt(mended: Mapping[Token, str]) -> Links:
        spans = Spans(text, tokens, tuple(mended.get(t, t.key) for t in tokens), language)
        return Links(text, tokens, _mentions(spans, vocabulary, today), len(every) > limit)

    links = attempt({})
    unknown = [token for token in links.unknown(guesses=False) if token.quotation is None]
    mended = {token: word for token in unknown if (word := mend(token.key, vocabulary, language))}
    return attempt(mended) if mended else links


def _mentions(spans: Spans, vocabulary: Vocabulary, today: date) -> list[Mention]:
    periods = PeriodFinder(spans.keys, spans.language, today)
    words: list[Mention] = []
    for start in range(len(spans.keys)):
        words += [*_keywords(spans, start), *_numbers(spans, start)]
        words += [spans.mention(start, end, "period", p) for end, p in periods.at(start)]
    passable = list(_passable(spans))
    things = ThingFinder(spans, vocabulary, words, _covered(passable)).find()
    # What the data has a word for is never passed over.
    firm = {(t.start, t.end) for t in things if t.cost <= Cost.RARE_VALUE and t.plural}
    passable = [word for word in passable if (word.start, word.end) not in firm]
    found = [*_doubted(words, things), *things, *passable, *_texts(spans, words)]
    found = [mention for mention in found if spans.is_whole(mention)]
    return found + list(_guessed_verbs(spans, _covered(m for m in found if m.kind != "text")))


def _keywords(spans: Spans, start: int) -> Iterator[Mention]:
    if spans.keys[start] in (",", "-", "–", "—"):
        yield spans.mention(start, start + 1, "comma")
    for end, (kind, meaning) in spans.language.keywords.at(spans.keys, start):
        is_inside = start > 0 and spans.keys[start - 1] in spans.language.before_nouns
        if (
            kind == "filler"
            and is_inside
            and spans.language.stem(spans.keys[start]) in spans.language.narrowing
        ):
            continue  # "Number of return orders".
        if spans.keys[start:end] == ("same",) and any(spans.language.units.at(spans.keys, end)):
            continue  # Which month "the same month" is matters.
        mention = spans.mention(start, end, kind, meaning)
        if kind in _SECOND_MEANINGS:
            mention = replace(mention, misfit=_SECOND_MEANINGS[kind])
        yield mention


def _numbers(spans: Spans, start: int) -> Iterator[Mention]:
    language, key = spans.language, spans.keys[start]
    if key in language.times:
        yield spans.mention(start, start + 1, "times", Decimal(language.times[key]))
    if key in language.numbers:
        number = Decimal(language.numbers[key])
    elif _NUMBER.fullmatch(key):
        number = Decimal(key.replace(",", ""))
    else:
        return
    # A year is likelier to be a period.
    yield replace(spans.mention(start, start + 1, "number", number), misfit=0.05)
    after = "".join(spans.keys[start + 1 : start + 2])
    if scale := language.multipliers.get(after):
        yield spans.mention(start, start + 2, "number", number * scale)
    if after in ("times", "time"):
        yield spans.mention(start, start + 2, "times", number)
    if seconds := language.durations.get(language.singular(after)):
        yield spans.mention(start, start + 2, "duration", number * Decimal(str(seconds)))
    for end, _ in language.own_units.at(spans.keys, start + 1):
        yield replace(spans.mention(start, end, "number", number), cost=Cost.PASSED)


def _passable(spans: Spans) -> Iterator[Mention]:
    stems = tuple(map(spans.language.stem, spans.keys))
    for start in range(len(stems)):
        if spans.keys[start] in spans.language.beyond:
            continue  # A "running total" is no total that runs.
        for end, kind in spans.language.passable.at(stems, start):
            if kind != "verb" and spans.language.is_participle(spans.keys[start]):
                continue  # "United" is no unit.
            if kind == "verb" and not _is_verb_form(spans.keys[start], spans.language):
                continue  # A manager manages, but is no verb.
            cost = Cost.PASSED if kind == "verb" else Cost.VAGUE
            yield replace(spans.mention(start, end, kind), cost=cost)


def _is_verb_form(word: str, language: Language) -> bool:
    forms = {word, language.singular(word), word.removesuffix("es")}
    return language.is_participle(word) or not language.verbs.isdisjoint(forms)


def _texts(spans: Spans, words: list[Mention]) -> Iterator[Mention]:
    """Text to look for inside a column: what is quoted, or follows a word such as "contains"."""
    quoted = defaultdict(list)
    for n, token in enumerate(spans.tokens):
        quoted[token.quotation].append(n)
    places = [(run[0], run[-1] + 1) for mark, run in quoted.items() if mark is not None]
    for word in (word for word in words if word.kind in ("like", "letters")):
        n = word.end
        while n < len(spans.keys) and (word.kind == "letters" or spans.keys[n] not in ("a", "the")):
            places.append((n, n + 1))
            if spans.keys[n + 1 : n + 2] != ("or",):
                break
            n += 2
    # "With TN in their address".
    places += [
        (n, n + 1)
        for n, t in enumerate(spans.tokens[:-2])
        if n
        and t.text[0].isupper()
        and spans.keys[n + 1] == "in"
        and spans.keys[n + 2] in ("its", "their", "the")
    ]
    for start, end in dict.fromkeys(places):
        mention = spans.mention(start, end, "text")
        is_inside = spans.keys[end : end + 2] in (("in", "its"), ("in", "their"))
        yield replace(mention, meaning=mention.text, misfit=Cost.PAIRED * 2 if is_inside else 0.3)


def _guessed_verbs(spans: Spans, known: set[int]) -> Iterator[Mention]:
    """An unknown word that looks like a verb may only be joining two things."""
    language = spans.language
    for n, key in enumerate(spans.keys):
        if n in known or n == 0 or not spans.tokens[n].text.islower() or not key.isascii():
            continue
        is_verb = key.endswith(("ed", "ing")) or spans.keys[n - 1] in language.before_verbs
        is_verb |= not {"do", "does", "did"}.isdisjoint(spans.keys[max(0, n - 4) : n - 1])
        is_negative = key.startswith(("un", "non", "dis", "mis", "over"))
        if is_verb and not is_negative and language.stem(key) not in language.narrowing:
            yield replace(spans.mention(n, n + 1, "guess"), cost=Cost.GUESSED_VERB)


def _doubted(words: list[Mention], things: list[Mention]) -> Iterator[Mention]:
    """Past a request's opening words, "page" or "IT" is no filler if the data has it."""
    rivals = {
        (t.start, t.end)
        for t in things
        if t.cost <= Cost.SHADOWED + Cost.NO_ENDING or t.text.isupper()
    }
    opening = 0
    for word in words:
        is_small = word.kind == "filler" or (word.text.isupper() and word.kind in _SMALL)
        if word.kind == "filler" and word.start <= opening and not word.text.isupper():
            opening = max(opening, word.end)
        elif is_small and (word.start, word.end) in rivals:
            word = replace(word, misfit=Cost.SHADOWED + Cost.STRAY)
        yield word


def _covered(mentions: Iterable[Mention]) -> set[int]:
    return {n for mention in mentions for n in range(mention.start, mention.end)}
