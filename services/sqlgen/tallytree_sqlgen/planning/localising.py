"""Says in the user's language what the built-in planner and the compiler said in English."""

import re
from collections.abc import Callable
from functools import cache

from tallytree_sqlgen.planning.outcomes import Refusal, Request
from tallytree_sqlgen.planning.wording import wording


def local_refusal(refusal: Refusal, request: Request) -> Refusal:
    if request.language == "en":
        return refusal
    say = wording(request.language)
    words = request.own_words(refusal.unknown_words)
    if words:
        return Refusal(refusal.reason, say("refusals.unknown", words=say.quoted(words)), words)
    reason = refusal.reason if refusal.reason in say.section("refusals") else "NOT_UNDERSTOOD"
    return Refusal(refusal.reason, say(f"refusals.{reason}"))


def as_written(english: str, request: Request) -> str:
    """The user's own words for a stretch of the translated request."""
    return wording(request.language)("joints.word").join(request.own_words([english]))


def local_remarks(text: str, language: str, own_word: Callable[[str], str] = str) -> str:
    """A sentence that the language's file does not have stays in English, and is not lost."""
    say = wording(language)
    charts = say.section("charts")
    for english, local in _remarks(language):
        for found in list(english.finditer(text)):
            values = found.groupdict()
            values |= {k: charts.get(v, v) for k, v in values.items() if k in ("chart", "instead")}
            values |= {k: own_word(v) for k, v in values.items() if k == "said"}
            text = text.replace(found[0], local.format(**values))
    return text.strip()


@cache
def _remarks(language: str) -> list[tuple[re.Pattern[str], str]]:
    return [
        (re.compile(re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>.+?)", re.escape(english))), local)
        for english, local in wording(language).section("remarks").items()
    ]
