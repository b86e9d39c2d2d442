"""Finds the tables, columns, metrics and values that a request mentions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.language import Scale
from tallytree_sqlgen.planning.builtin.links.names import Match
from tallytree_sqlgen.planning.builtin.links.spans import Spans
from tallytree_sqlgen.planning.builtin.links.values import MAX_SPAN
from tallytree_sqlgen.planning.builtin.mentions import Mention, Target
from tallytree_sqlgen.planning.builtin.vocabulary import Vocabulary

_GRAMMAR = (
    "filler",
    "preposition",
    "is",
    "and",
    "or",
    "not",
    "without",
    "group",
    "mine",
    "all",
    "comma",
)
# Keywords that also end names: order_total, fiscal_year.
_NAME_ENDS = ("aggregate", "grain", "share", "sort", "details", "way")
_AFTER_DETERMINERS = (
    "aggregate",
    "grain",
    "cadence",
    "superlative",
    "rank",
    "share",
    "axis",
    "chart",
    "spread",
    "versus",
    "distinct",
)
_MAX_SYNONYM_SPAN = 3
_WIDEST_GAP = 0.75


class ThingFinder:
    def __init__(
        self, spans: Spans, vocabulary: Vocabulary, words: list[Mention], passable: set[int]
    ) -> None:
        self._spans = spans
        self._keys = spans.keys
        self._vocabulary = vocabulary
        self._rivals: dict[tuple[int, int], list[Mention]] = defaultdict(list)
        for word in words:
            self._rivals[word.start, word.end].append(word)
        self._grammar = {n for w in words if w.kind in _GRAMMAR for n in range(w.start, w.end)}
        self._known = passable | {n for word in words for n in range(word.start, word.end)}

    def find(self) -> list[Mention]:
        positions = range(len(self._keys))
        has_word = self._vocabulary.names.has_word
        unknown = [n for n in positions if n not in self._known and not has_word(self._keys[n])]
        names = [mention for start in positions for mention in self._names(start, unknown)]
        named = {(m.start, m.end) for m in names if m.cost <= Cost.NO_MODIFIER}
        values = [
            mention
            for start in positions
            for end in range(start + 1, min(len(positions), start + MAX_SPAN) + 1)
            for mention in self._values(start, end, (start, end) in named, unknown)
        ]
        scales = [
            mention
            for start in positions
            for end, scale in self._spans.language.scales.at(self._keys, start)
            for mention in self._adjectives(start, end, scale)
        ]
        return names + values + scales

    def _names(self, start: int, unknown: list[int]) -> Iterator[Mention]:
        by_end: dict[int, list[Match]] = defaultdict(list)
        for match in self._vocabulary.names.matches(self._keys, start, unknown=unknown):
            by_end[match.end].append(match)
        for end in range(start + 1, min(len(self._keys), start + _MAX_SYNONYM_SPAN) + 1):
            kinds = {match.name.kind for match in by_end[end] if match.cost <= Cost.NO_MODIFIER}
            if kinds <= {"table"}:
                # "The highest rating" may be a column of the ratings.
                synonyms = self._synonyms(start, end)
                by_end[end] += [m for m in synonyms if not kinds or m.name.kind == "amount"]
        for end, matches in by_end.items():
            rivals = self._rivals.get((start, end), [])
            if rivals or self._grammar.issuperset(range(start, end)):
                # "In" is no reason to look at in_stock, nor "top" at top_speed.
                may_end = any(rival.kind in _NAME_ENDS for rival in rivals)
                most = Cost.NO_MODIFIER + 0.15 if may_end else Cost.NO_ENDING
                if any(rival.meaning == "sum" for rival in rivals):
                    most = Cost.SYNONYM  # "With a sum over 90".
                matches = [
                    m
                    for m in matches
                    if m.cost <= (Cost.NO_ENDING if "per" in m.name.words else most)
                ]
            if self._keys[end - 1].endswith("s") and any(
                m.name.kind == "table" and not m.cost for m in matches
            ):
                # "Orders" is no ordered_at.
                matches = [m for m in matches if m.name.kind != "time"]
            for match in _without_outshone(matches, self._vocabulary.references):
                yield self._noun(start, match, rivals)

    def _noun(self, start: int, match: Match, rivals: list[Mention]) -> Mention:
        name, target = match.name, match.name.target
        is_shadowed = any(rival.kind != "grain" for rival in rivals)
        if rivals and not is_shadowed:
            # A unit of time finds its own column, unless the request says whose it is.
            is_shadowed = name.kind != "time"
        said = self._keys[start : match.end]
        is_determined = start > 0 and self._keys[start - 1] in self._spans.language.determiners
        if is_determined and not any(rival.kind in _AFTER_DETERMINERS for rival in rivals):
            is_shadowed = False  # "The rank" is no verb.
        if name.kind == "attribute" and len(said) < len(target.words) and said == target.words[-1:]:
            target = replace(target, words=said)  # "Country" is the better title.
        taken_for = " ".join(name.words) if match.is_loose else ""
        cost = match.cost + Cost.SHADOWED * is_shadowed
        if match.cost >= Cost.NO_HEAD and not match.is_loose and said[-1].endswith("s"):
            cost += Cost.STEM  # "Units" is no short form of "unit price".
        following = (w for (n, _), words in self._rivals.items() if n == match.end for w in words)
        if any(r.meaning == "sum" for r in rivals) and any(
            w.kind == "comparison" for w in following
        ):
            cost = match.cost / 4  # In "a sum over 90" there is nothing to add up.
        if self._keys[start : match.end + 1] == ("number", "of"):
            cost += Cost.STRAY
        if name.kind == "table" and said[-1].endswith("ed") and said[-1] not in name.words:
            cost += Cost.STEM
        return self._spans.mention(start, match.end, name.kind, None, target, cost, taken_for)

    def _synonyms(self, start: int, end: int) -> list[Match]:
        language, words = self._spans.language, self._keys[start:end]
        if len(words) > 1 and all(self._vocabulary.names.whole((word,)) for word in words):
            return []  # The data has its own meaning for "order total".
        for synonym in language.synonyms.get(language.spelling(words), ()):
            if words[0] in language.summed and tuple(synonym) == tuple(words[1:]):
                break  # Where there is an amount, "total amount" adds it up.
            found = self._vocabulary.names.whole(synonym)
            if len(words) > 1 and language.summed.intersection(words):
                found = [m for m in found if m.name.kind in ("amount", "metric")]
            if found:
                return [Match(end, m.name, m.cost / 2 + Cost.SYNONYM, True) for m in found]
        return []

    def _values(self, start: int, end: int, is_name: bool, unknown: list[int]) -> list[Mention]:
        index, words = self._vocabulary.values, self._keys[start:end]
        tokens = self._spans.tokens[start:end]
        is_quoted = tokens[0].quotation is not None
        targets, is_loose = index.exact(words), False
        if not targets and end - start <= 4 and not is_name:
            is_proper = start > 0 and all(token.text[0].isupper() for token in tokens)
            is_new = any(n in unknown for n in range(start, end))
            targets, is_loose = index.renamed(words), True
            is_begun = end < len(self._keys) and index.exact((*words, self._keys[end]))
            if not (targets or is_begun or self._grammar & {start, end - 1}) and (
                is_proper or (is_new and not self._is_narrowing(words[-1]))
            ):
                targets = index.started(words)
        elif targets and end - start <= 4 and not is_quoted:
            own = {target.place for target in targets}
            targets += [
                t
                for t in index.renamed(words)
                if t.place not in own and words[-1] not in self._spans.language.grammar_words
            ]
        if not targets and is_quoted:
            written = self._spans.text[tokens[0].start : tokens[-1].end]
            targets = [replace(t, values=(written,), cost=0.5) for t in index.unindexed]
            is_loose = False
        if not targets:
            return []
        if not is_quoted:
            targets = self._plausible(start, end, targets, is_name)
        mentions = []
        for target in targets:
            is_renamed = is_loose or Cost.SYNONYM <= target.cost < Cost.VALUE_START
            taken_for = target.values[0] if is_renamed else ""
            mentions.append(
                self._spans.mention(start, end, "value", None, target, target.cost, taken_for)
            )
        return mentions

    def _is_narrowing(self, word: str) -> bool:
        """ "New customers" are not those in New York."""
        return self._spans.language.stem(word) in self._spans.language.narrowing

    def _plausible(
        self, start: int, end: int, targets: list[Target], is_name: bool
    ) -> list[Target]:
        """The values that an unquoted word may be, if it also has another meaning."""
        tokens = self._spans.tokens[start:end]
        written = self._spans.text[tokens[0].start : tokens[-1].end]
        rivals = self._rivals.get((start, end), [])
        if any(rival.kind in ("number", "period") for rival in rivals):
            return [target.costing(1.0) for target in targets if not written[0].isdigit()]
        is_inside = start > 0 and not tokens[0].opens_sentence
        is_marked = (
            is_inside or (written.isupper() and len(written) > 1)
        ) and not written.islower()
        if self._grammar.issuperset(range(start, end)):
            # "In" is Indiana only as "IN", and "the one" is a title only as "The One".
            is_marked &= written != "I"
            return [t for t in targets if is_marked or (len(written) > 3 and t.cost == 0)]
        if rivals or is_name:
            # A category called "Total" may be meant. A song of that name needs capitals.
            return [t.costing(Cost.SHADOWED * 2) for t in targets if t.cost == 0 or is_marked]
        return targets

    def _adjectives(self, start: int, end: int, scale: Scale) -> Iterator[Mention]:
        """ "Oldest" is a superlative that brings its own column."""
        # "First" and "highest" seldom bring one.
        is_keyword = bool(self._rivals.get((start, end))) or self._vocabulary.names.has_word(
            self._keys[start]
        )
        for rank, (name, is_high) in enumerate(scale.columns):
            whole = self._vocabulary.names.whole(name)
            found = [(m.name.kind, m.name.target, m.cost / 2) for m in whole]
            if name == ("date",):
                found += [("time", target, 0.2) for target in self._vocabulary.times]
            meaning = "<>"[is_high] if scale.kind == "comparison" else ("low", "high")[is_high]
            for kind, target, cost in found:
                if scale.kind == "amount":
                    if rank == 0 or not name[-1].startswith(("date", "year")):
                        yield self._spans.mention(start, end, kind, None, target, cost + 0.1 * rank)
                    continue
                if kind != "table" and (kind != "attribute" or name[-1] != "date"):
                    cost += 0.2 * min(rank, 3) + 0.6 * is_keyword
                    yield self._spans.mention(start, end, scale.kind, meaning, target, cost)


def _without_outshone(
    matches: list[Match], references: Mapping[tuple[str, str | None], str]
) -> list[Match]:
    """A table's whole name means that table, and not a longer name that holds it."""
    best = {(m.name.kind, m.name.target.place): m for m in sorted(matches, key=lambda m: -m.cost)}
    least = min((match.cost for match in matches), default=0)
    is_table = any(m.name.kind == "table" and m.cost < Cost.NO_TABLE_WORD for m in matches)
    tables = {
        m.name.target.table for m in matches if m.name.kind == "table" and m.cost <= least + 0.1
    }
    # Nor is the number that refers to a table meant, where the words also name the table.
    named = {
        m.name.target.table
        for m in matches
        if m.name.kind == "table" and m.cost <= least + Cost.NO_MODIFIER and not m.name.target.via
    }
    best = {key: m for key, m in best.items() if references.get(key[1][:2]) not in named}
    return [
        replace(match, cost=match.cost + Cost.SHADOWED)
        if match.name.target.column and (is_table or match.name.target.table in tables)
        else match
        for match in best.values()
        if match.cost <= least + _WIDEST_GAP
        and not (is_table and match.name.kind == "table" and match.cost >= Cost.NO_TABLE_WORD)
    ]
