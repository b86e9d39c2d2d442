"""Links each span of a request to what it may mean: exactly, by stem, by synonym or as a typo."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tallytree_sqlgen.planning.builtin.dates import PeriodFinder
from tallytree_sqlgen.planning.builtin.language import Language, Words
from tallytree_sqlgen.planning.builtin.mentions import Cost, Mention, Target
from tallytree_sqlgen.planning.builtin.tokens import Token, normalise, tokenize
from tallytree_sqlgen.planning.builtin.vocabulary import MAX_SPAN, Entry, Vocabulary

_NUMBER = re.compile(r"-?[0-9,]{0,24}\.?[0-9]{1,18}")
_GRAMMAR = ("filler", "preposition", "is", "and", "or", "not", "group", "mine", "refine", "comma")
_MAX_NAME_SPAN = 8


@dataclass(frozen=True)
class Links:
    text: str
    tokens: list[Token]
    mentions: list[Mention]
    # The request was too long, and only its start was linked.
    is_cut: bool = False

    def unknown(self) -> list[Token]:
        """The tokens that nothing explains."""
        known = {n for mention in self.mentions for n in range(mention.start, mention.end)}
        return [token for n, token in enumerate(self.tokens) if n not in known]

    def unknown_phrases(self) -> list[str]:
        spans: list[tuple[int, int]] = []
        for token in self.unknown():
            joins = spans and not self.text[spans[-1][1] : token.start].strip(" -_")
            spans.append((spans.pop()[0] if joins else token.start, token.end))
        return list(dict.fromkeys(self.text[start:end] for start, end in spans))


def link(text: str, vocabulary: Vocabulary, language: Language, today: date, limit: int) -> Links:
    text = normalise(text)
    every = tokenize(text)
    tokens = every[:limit]
    links = _Linker(text, tokens, vocabulary, language, {}).link(today)
    if mended := {t: word for t in links.unknown() if (word := _mend(t.key, vocabulary, language))}:
        links = _Linker(text, tokens, vocabulary, language, mended).link(today)
    return replace(links, is_cut=len(every) > limit)


def _mend(key: str, vocabulary: Vocabulary, language: Language) -> str | None:
    """The one known word that is a slip of a finger away. A real word is never a typo."""
    if len(key) < 5 or not key.isalpha() or language.singular(key) in language.glossary_words:
        return None
    phrases = (*language.keywords.meanings, *language.months.meanings)
    known = vocabulary.words | {word for phrase in phrases for word in phrase}
    known |= set(map(language.plural, vocabulary.words))
    # People rarely miss the first letter, and Gambia is not Zambia.
    alike = [word for word in known if word[0] == key[0] and len(word) >= 5]
    near = [w for w, _, _ in process.extract(key, alike, scorer=OSA.distance, score_cutoff=1)]
    return min(near, key=len) if len(set(map(language.singular, near))) == 1 else None


class _Linker:
    def __init__(
        self,
        text: str,
        tokens: list[Token],
        vocabulary: Vocabulary,
        language: Language,
        mended: Mapping[Token, str],
    ) -> None:
        self._text = text
        self._tokens = tokens
        self._vocabulary = vocabulary
        self._language = language
        self._keys = tuple(mended.get(token, token.key) for token in tokens)
        # The positions of words that only hold a sentence together.
        self._grammar: set[int] = set()

    def link(self, today: date) -> Links:
        periods = PeriodFinder(self._keys, self._language, today)
        words: list[Mention] = []
        for start in range(len(self._keys)):
            words += [*self._keywords(start), *self._numbers(start)]
            words += [self._span(start, end, "period", p) for end, p in periods.at(start)]
        self._grammar = {n for w in words if w.kind in _GRAMMAR for n in range(w.start, w.end)}
        rivals = defaultdict(list)
        for word in words:
            rivals[word.start, word.end].append(word)
        things: list[Mention] = []
        for start in range(len(self._keys)):
            for end in range(start + 1, min(len(self._keys), start + MAX_SPAN) + 1):
                names = self._names(start, end, rivals[start, end])
                things += names + self._values(start, end, rivals[start, end] + names)
        mentions = [self._doubted(word, things) for word in words] + things
        return Links(self._text, self._tokens, list(filter(self._respects_quotes, mentions)))

    def _doubted(self, word: Mention, things: list[Mention]) -> Mention:
        """Past a request's opening words, "page" or "IT" is no filler if the data has it."""
        is_opening = self._grammar.issuperset(range(word.start)) and not word.text.isupper()
        covers = (t for t in things if t.start <= word.start and word.end <= t.end)
        rival = next((t for t in covers if self._grammar.issuperset(range(t.start, t.end))), None)
        if word.kind not in _GRAMMAR or rival is None or is_opening:
            return word
        return replace(word, cost=rival.cost + Cost.LEAD)

    def _span(self, start: int, end: int, kind: str, meaning: object = None) -> Mention:
        tokens, keys = self._tokens[start:end], self._keys[start:end]
        mention = Mention(
            start,
            end,
            self._text[tokens[0].start : tokens[-1].end],
            kind,
            meaning,
            cost=0 if kind in _GRAMMAR else Cost.SPAN,
            plural=self._language.singular(keys[-1]) != keys[-1],
        )
        if keys == tuple(token.key for token in tokens):
            return mention
        return replace(mention, cost=mention.cost + Cost.TYPO, taken_for=" ".join(keys))

    def _keywords(self, start: int) -> Iterator[Mention]:
        if self._keys[start] in (",", "-", "–", "—"):
            yield self._span(start, start + 1, "comma")
        for end, (kind, meaning) in self._language.keywords.at(self._keys, start):
            yield self._span(start, end, kind, meaning)

    def _numbers(self, start: int) -> Iterator[Mention]:
        key = self._keys[start]
        if key in self._language.numbers:
            number = Decimal(self._language.numbers[key])
        elif _NUMBER.fullmatch(key):
            number = Decimal(key.replace(",", ""))
        else:
            return
        yield self._span(start, start + 1, "number", number)
        if scale := self._language.multipliers.get("".join(self._keys[start + 1 : start + 2])):
            yield self._span(start, start + 2, "number", number * scale)

    def _names(self, start: int, end: int, rivals: list[Mention]) -> list[Mention]:
        if end - start > _MAX_NAME_SPAN:
            return []
        words, vocabulary = self._keys[start:end], self._vocabulary
        entries = vocabulary.named(words)
        is_plural = self._language.singular(words[-1]) != words[-1]
        if rivals:
            # "In" is no reason to look at in_stock, nor "month" at month_total.
            whole = [(k, t) for k, t in entries if t.cost == 0 or _is_total(rivals, t)]
            return self._nouns(start, end, _costing(whole, Cost.SHADOWED))
        if any(target.cost <= Cost.NAME_END for _, target in entries):
            return self._nouns(start, end, entries)
        entries = entries or _costing(vocabulary.stemmed(words), Cost.STEM)
        # "Units" are things; the "unit" of unit_price only describes one.
        entries = [(k, t) for k, t in entries if not (is_plural and t.cost >= Cost.NAME_PART)]
        found = self._nouns(start, end, entries)
        if len(words) > 1 and all(vocabulary.named((word,)) for word in words):
            return found  # The data has its own meaning for "order total".
        for synonym in self._synonyms(words):
            if close := [(k, t) for k, t in vocabulary.named(synonym) if t.cost <= Cost.NAME_END]:
                said = (*words[:-1], self._language.singular(words[-1]))
                close = [(k, replace(t, words=said) if t.via else t) for k, t in close]
                nouns = self._nouns(start, end, _costing(close, Cost.SYNONYM))
                return found + [replace(noun, taken_for=" ".join(synonym)) for noun in nouns]
        return found

    def _nouns(self, start: int, end: int, entries: Iterable[Entry]) -> list[Mention]:
        by_kind: dict[str, list[Target]] = defaultdict(list)
        for kind, target in entries:
            by_kind[kind].append(target)
        return [self._pointing(start, end, kind, targets) for kind, targets in by_kind.items()]

    def _values(self, start: int, end: int, rivals: list[Mention]) -> list[Mention]:
        words, tokens = self._keys[start:end], self._tokens[start:end]
        quoted = tokens[0].quotation is not None
        targets, taken_for = self._vocabulary.valued(words), ""
        for synonym in () if targets else self._synonyms(words):
            if targets := [t.costing(Cost.SYNONYM) for t in self._vocabulary.valued(synonym)]:
                taken_for = targets[0].values[0]
                break
        if not targets and not (quoted and self._vocabulary.unindexed):
            return []
        written = self._text[tokens[0].start : tokens[-1].end]
        if not targets:
            targets = [replace(t, values=(written,)) for t in self._vocabulary.unindexed]
            return [replace(self._pointing(start, end, "value", targets), meaning="unindexed")]
        if not quoted and self._grammar.issuperset(range(start, end)):
            # "In" is Indiana only as "IN", and "the one" is a title only as "The One".
            is_marked = start > 0 or (written.isupper() and len(written) > 1)
            targets = [
                target
                for target in targets
                if (is_marked and not written.islower() and written != "I")
                or (len(written) > 3 and target.cost == 0)
            ]
        elif not quoted and any(rival.cost <= Cost.SPAN for rival in rivals):
            # A category called "Total" may be meant. A song of that name needs quotation marks.
            targets = [target.costing(Cost.SHADOWED) for target in targets if target.cost == 0]
        if not targets:
            return []
        mention = self._pointing(start, end, "value", targets)
        return [replace(mention, taken_for=taken_for or mention.taken_for)]

    def _pointing(self, start: int, end: int, kind: str, targets: list[Target]) -> Mention:
        """The cheapest target's cost moves to the mention, so that readings can be ranked early."""
        least = min(target.cost for target in targets)
        mention = self._span(start, end, kind)
        relative = tuple(dict.fromkeys(target.costing(-least) for target in targets))
        return replace(mention, targets=relative, cost=mention.cost + least)

    def _synonyms(self, words: Words) -> list[Words]:
        return self._language.synonyms.get(self._language.spelling(words), [])

    def _respects_quotes(self, mention: Mention) -> bool:
        """What is in quotation marks is one value or one name, whole."""
        marks = [token.quotation for token in self._tokens[mention.start : mention.end]]
        if set(marks) == {None}:
            return True
        whole = sum(token.quotation == marks[0] for token in self._tokens) == len(marks)
        is_literal = bool(mention.targets) or mention.kind in ("period", "number")
        return whole and len(set(marks)) == 1 and is_literal


def _costing(entries: Iterable[Entry], extra: float) -> list[Entry]:
    return [(kind, target.costing(extra)) for kind, target in entries]


def _is_total(rivals: list[Mention], target: Target) -> bool:
    """Words for an aggregate or a unit of time also end names: order_total, fiscal_year."""
    return target.cost == Cost.NAME_END and any(r.kind in ("aggregate", "grain") for r in rivals)
