"""Tells questions about the data from talk, and from requests to change it."""

from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.language import Language
from tallytree_sqlgen.planning.builtin.links.linking import Links
from tallytree_sqlgen.planning.builtin.mentions import Mention

_ANALYSIS = ("aggregate", "cadence", "chart", "rank")
_REFINEMENT = (
    "group",
    "period",
    "refine",
    "sort",
    "direction",
    "superlative",
    "comparison",
    "setting",
    "drop",
    "share",
    "growth",
    "stepwise",
)


def asks_to_write(links: Links, language: Language) -> bool:
    keys = [token.key for token in links.tokens]
    polite = {
        n for m in links.mentions if m.kind in ("filler", "refine") for n in range(m.start, m.end)
    }
    opening = next((n for n in range(len(keys)) if n not in polite), len(keys))
    found = [(n, way) for n in range(len(keys)) for _, way in language.writes.at(keys, n)]
    # A column called "change" or "updates" is no verb.
    nouns = [m for m in links.mentions if _is_firm_noun(m)]
    verbs = {way for n, way in found if n <= opening and not any(m.start == n for m in nouns)}
    if any(way == "not_beside" for _, way in found):
        return False
    return "always" in verbs or ("with_data" in verbs and bool(nouns))


def is_about_data(links: Links, has_page: bool) -> bool:
    kinds = {mention.kind for mention in links.mentions}
    unknown = links.unknown(guesses=False)
    has_noun = any(map(_is_firm_noun, links.mentions)) or (
        not unknown and any(m.is_noun for m in links.mentions)
    )
    # "Churn by plan" is a question for data, even if this data knows neither word.
    is_split = any(
        m.kind == "group" and 0 < m.start < len(links.tokens) - 1 for m in links.mentions
    )
    is_measured = is_split or kinds & {*_ANALYSIS, "period", "metric"}
    if "mine" in kinds and not (has_noun and is_measured):
        return False  # "What is my region?" is about the user.
    if has_noun or kinds.intersection(_ANALYSIS) or (is_split and len(links.tokens) <= 6):
        return True
    if not has_page:
        return bool(not unknown and kinds & {"group", "refine"} and kinds & {"grain", "value"})
    if unknown:
        opens = {m.kind for m in links.mentions if m.start == 0}
        return bool("group" in opens or "refine" in kinds) and len(unknown) <= 2
    # A greeting can be the title of a song, so a bare value must be a category.
    is_filter = "value" in kinds and (
        bool(kinds & {"and", "not", "preposition"})
        or any(m.kind == "value" and m.cost == 0 for m in links.mentions)
    )
    return is_filter or bool(kinds.intersection(_REFINEMENT))


def _is_firm_noun(mention: Mention) -> bool:
    return mention.is_noun and mention.cost < Cost.NO_HEAD
