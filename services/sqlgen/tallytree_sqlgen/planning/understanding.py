"""Renders a request in English, keeping the words about pages that a translation has no use for."""

import re
from dataclasses import replace

from tallytree_sqlgen.planning.outcomes import Request
from tallytree_sqlgen.planning.page_words import essence, outside_quotes, pattern
from tallytree_sqlgen.planning.themes.library import Library
from tallytree_sqlgen.planning.themes.routing import is_in_the_data
from tallytree_sqlgen.planning.translation.translator import Translation, translate
from tallytree_sqlgen.planning.wording import wording


def understand(request: Request, library: Library) -> Translation:
    """A request with no letters keeps `request.language`, which is that of the last page."""
    translation = translate(request)
    if not any(letter.isalpha() for letter in request.text):
        return replace(translation, language=request.language)
    if translation.language == "en":
        return translation
    if themed := _around_a_theme(request, library):
        return replace(themed, language=translation.language)
    return _as_an_edit(translation, request.text) if request.previous else translation


def _around_a_theme(request: Request, library: Library) -> Translation | None:
    """A theme's words may be in any language, so only the rest is translated."""
    words = [(word, theme) for theme in library.themes.values() for word in theme.words]
    for word, theme in sorted(words, key=lambda pair: -len(pair[0])):
        # Chinese has no spaces between its words.
        whole = re.compile(rf"(?<![а-яё]){re.escape(word)}(?![а-яё])", re.IGNORECASE)
        found = [] if word.isascii() else outside_quotes(whole, request.text)
        if found and not is_in_the_data(word, request.catalog):
            start, end = found[0].span()
            rest = f"{request.text[:start]} {request.text[end:]}".strip(" :：,，")
            translation = translate(replace(request, text=rest))
            subject = pattern("^(?:of|by) ").sub("", essence(translation.text))
            return replace(translation, text=f"{subject} {theme.words[0]}".strip())
    return None


def _as_an_edit(translation: Translation, original: str) -> Translation:
    nouns = wording(translation.language).section("page_nouns")
    said = {noun for noun, form in nouns.items() if re.search(form, original, re.IGNORECASE)}
    text = essence(translation.text)
    if "all_time" in said and pattern("(?:<preposition> )?(?:all )?<period>").fullmatch(text):
        text = "all time"
    if "chart" in said and not pattern("(?:<ordinals>|<last>) <component>").search(text):
        text = pattern("^(?:(?:<remove>|<destroy>|<change>) )?(?:<ordinals>|<last>)").sub(
            r"\g<0> chart", text
        )
    if pattern("<remove>|<destroy>").match(text):
        text = re.sub(r" as an? ", " the ", text)
        for noun in sorted(said & {"filter", "chart"}, reverse=True):
            text += f" {noun}" * (not pattern("<filter>|<component>").search(text))
    return replace(translation, text=text)
