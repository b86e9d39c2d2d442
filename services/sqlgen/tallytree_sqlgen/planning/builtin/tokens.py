"""Splits requests, names and values into tokens in the same way, so that they can be matched."""

import re
import unicodedata
from dataclasses import dataclass

_CJK = "\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W\d_{_CJK}]"
_TOKEN = re.compile(
    rf"""
      [0-9]{{4}}-[0-9]{{2}}(?:-[0-9]{{2}})?(?![0-9])     # an ISO day or month
    | (?:(?<![\w.])-)?(?:[0-9]{{1,3}}(?:,[0-9]{{3}})+(?![0-9])|[0-9]+|(?<![\w.])(?=\.[0-9]))
      (?:\.[0-9]+)?(?<=[0-9])                           # a number
    | {_LETTER}+(?:'{_LETTER}+)*[0-9]*                  # a word
    | [<>!=]=|<>
    | \S
    """,
    re.VERBOSE,
)
_WRITTEN_WORD = re.compile(rf"[^\W{_CJK}]+(?:(?:[-'&]|(?<=[0-9])[.,](?=[0-9]))[^\W{_CJK}]+)*")
QUOTED = re.compile(r'"[^"]+"|“[^”]+”|«[^»]+»|(?<!\w)\'[^\']+\'(?!\w)')
# Any other sign might mean something, so it has to be understood like a word.
_SILENT = frozenset(".?!:;()[]\"'“”«»_$€£¥。")


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    # Without case or Latin accents.
    key: str
    start: int
    end: int
    # Tokens inside one pair of quotation marks share a number.
    quotation: int | None = None
    opens_sentence: bool = False


def normalise(text: str) -> str:
    """The form of a text that token positions refer to."""
    return unicodedata.normalize("NFKC", text).replace("’", "'").replace("−", "-")


def tokenize(text: str) -> list[Token]:
    quotations = [match.span() for match in QUOTED.finditer(text)]
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        word, (start, end) = match[0], match.span()
        hyphen = word == "-" and text[start - 1 : start].isalpha() and text[end : end + 1].isalpha()
        if word in _SILENT or hyphen:
            continue
        inside = next((n for n, (a, b) in enumerate(quotations) if a < start < b), None)
        opens = bool(tokens) and _ends_sentence(tokens[-1], text[tokens[-1].end : start], inside)
        tokens.append(Token(word, _fold(word).removesuffix("'s"), start, end, inside, opens))
    return tokens


def _ends_sentence(last: Token, gap: str, quotation: int | None) -> bool:
    if gap == " " or (quotation is not None and quotation == last.quotation):
        return False
    is_abbreviation = gap.startswith(".") and last.key in ("v", "s", "vs", "no", "avg")
    return not is_abbreviation and any(sign in gap for sign in ".?!;:")


def whole_words(text: str, start: int, end: int) -> tuple[int, int]:
    """Widens a stretch that begins or ends inside a written word, as the token "th" of "90th"."""
    for word in _WRITTEN_WORD.finditer(text):
        if word.start() < end and start < word.end():
            start, end = min(start, word.start()), max(end, word.end())
    return start, end


def keys_of(text: str) -> tuple[str, ...]:
    return tuple(token.key for token in tokenize(normalise(text)))


def _fold(word: str) -> str:
    word = word.casefold()
    if word.isascii():
        return word
    # Only Latin letters lose their marks: й and и are different letters.
    bases = (unicodedata.normalize("NFD", letter)[0] for letter in word)
    return "".join(
        b if b.isascii() and b.isalpha() else c for b, c in zip(bases, word, strict=True)
    )
