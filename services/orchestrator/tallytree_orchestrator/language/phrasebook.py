"""The agent's fixed sentences, in the user's language: replies/LANGUAGE[.SUBJECT].yaml."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources

import yaml

DEFAULT_LANGUAGE = "en"
# About one word each. Latin comes last, and so loses a tie: tables and values are often in it.
_WORDS = {"zh": r"[\u3400-\u9fff]{1,2}", "ru": r"[Ѐ-ӿ]+", "en": r"\b[a-z]+\b"}


def detect_language(text: str, otherwise: str = DEFAULT_LANGUAGE) -> str:
    """By script, for the sentences that come before the planner has read the message."""
    counts = {language: len(re.findall(word, text)) for language, word in _WORDS.items()}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else otherwise


@dataclass(frozen=True)
class Phrasebook:
    language: str

    def __call__(self, key: str, /, **fields: object) -> str:
        sentences = _languages().get(self.language) or _languages()[DEFAULT_LANGUAGE]
        return sentences[key].format(**fields)

    def naming(self, key: str, items: Sequence[str]) -> str:
        """A sentence about these items. Empty if there are none."""
        return self(key, items=self("separator").join(items)) if items else ""

    def listing(self, key: str, items: Iterable[str]) -> str:
        listed = lines(*(f"- {item}" for item in items))
        return listed and lines(self(key), listed)


def lines(*parts: str) -> str:
    return "\n".join(filter(None, parts))


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


@cache
def _languages() -> dict[str, dict[str, str]]:
    languages: dict[str, dict[str, str]] = {}
    for file in resources.files(__package__).joinpath("replies").iterdir():
        if file.name.endswith(".yaml"):
            sentences = languages.setdefault(file.name.partition(".")[0], {})
            sentences |= yaml.load(file.read_bytes(), yaml.BaseLoader)
    return languages
