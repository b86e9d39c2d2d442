"""Finds a text file's encoding."""

import codecs
import re
from collections.abc import Callable
from pathlib import Path

from tallytree_sqlgen.importing.formats.grid import Progress
from tallytree_sqlgen.importing.report import Example, Report

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CHUNK = 1 << 20
_WORD = re.compile(r"[A-Za-z]*[^\x00-\x7f][A-Za-z\x80-\U0010ffff]*")
_SIGNS = re.compile("[\xa0«»–—‘’“”„…€£¥№°§©®™•·×±²³½]")
_RUSSIAN = re.compile(r"[А-ЯЁ]?[а-яё]+|[А-ЯЁ]+")
_WESTERN_LETTERS = re.compile(r"[A-Za-zÀ-ÖØ-öø-ÿŒœŠšŽžºªµ¿¡]+")
_ACCENTS_ONLY = re.compile(r"[^A-Za-z]{3}|^[^A-Za-z]{2}$")


def detect_encoding(path: Path, chosen: str, report: Report, progress: Progress) -> str:
    with path.open("rb") as file:
        start = file.read(4096)
    if marked := next((name for mark, name in _MARKS if start.startswith(mark)), None):
        return marked
    if chosen and "a".encode(chosen) != b"a":
        return chosen
    if start.count(0) > max(2, len(start) // 10):
        even, odd = start[::2].count(0), start[1::2].count(0)
        if min(even, odd) * 4 > max(even, odd):
            raise report.unreadable("it is not a text file. Save it as CSV or .xlsx.")
        return "utf-16-be" if even > odd else "utf-16-le"
    # Text in another encoding is all but never valid UTF-8, and a folder may mix the two.
    bad_line = first_undecodable_line(path, "utf-8", progress)
    if bad_line is None:
        return "utf-8"
    return chosen or _legacy_encoding(path, bad_line, report)


def first_undecodable_line(path: Path, encoding: str, progress: Progress) -> int | None:
    decoder, line = codecs.getincrementaldecoder(encoding)(), 1
    with path.open("rb") as file:
        try:
            while chunk := file.read(_CHUNK):
                line += decoder.decode(chunk).count("\n")
                progress(0)
            decoder.decode(b"", final=True)
        except UnicodeDecodeError as error:
            return line + error.object[: error.start].count(b"\n")
        except UnicodeError:
            return line
    return None


def _legacy_encoding(path: Path, bad_line: int, report: Report) -> str:
    lines = _lines_beyond_ascii(path)
    foreign = [line for line in lines if _decode(line, "utf-8") is None]
    if len(foreign) * 2 <= len(lines):
        raise report.unreadable(
            f"it is UTF-8, but line {bad_line} is not. Correct that line, or save the file again."
        )
    sample = b"".join(lines)
    scores = sorted(((_score(sample, name), name) for name in _PLAUSIBLE), reverse=True)
    (best, name), (second, _) = scores[:2]
    if best < 0.8 or best - second < 0.1:
        example = Example(bad_line, foreign[0].decode("utf-8", "replace").strip())
        why = "is not UTF-8, and the file does not show which encoding it is"
        raise report.ambiguous(example, why, "encoding", *_suggestions(sample))
    report.note(
        f"read as {name}. If its letters look wrong, import it again with another encoding."
    )
    return name


def _suggestions(sample: bytes) -> list[str]:
    from charset_normalizer import from_bytes

    usual = [name for name in _PLAUSIBLE if _decode(sample, name)]
    guess = from_bytes(sample).best()
    return list(dict.fromkeys([*usual, guess.encoding] if guess else usual)) or ["NAME"]


def _lines_beyond_ascii(path: Path) -> list[bytes]:
    lines, size = [], 0
    with path.open("rb") as file:
        while size < 100_000 and (line := file.readline(_CHUNK)):
            if not line.isascii():
                lines.append(line)
                size += len(line)
    return lines


def _decode(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None


def _score(sample: bytes, encoding: str) -> float:
    """The share of the words beyond ASCII that look like the encoding's languages.

    General detectors need more text than a table with a few names in it has.
    """
    text = _decode(sample, encoding)
    if text is None:
        return 0
    words = _WORD.findall(_SIGNS.sub(" ", text))
    if not words:
        # Only signs: where the encodings agree on them, either will do.
        return 1 if encoding == "cp1252" else 0.95 * (text != _decode(sample, "cp1252"))
    return sum(len(word) * _PLAUSIBLE[encoding](word) for word in words) / sum(map(len, words))


def _is_russian(word: str) -> float:
    return bool(_RUSSIAN.fullmatch(word)) * (1 if len(word) > 1 else 0.8)


def _is_western(word: str) -> float:
    return bool(_WESTERN_LETTERS.fullmatch(word) and not _ACCENTS_ONLY.search(word))


def _is_chinese(word: str) -> float:
    codes = [character.encode("gb18030") for character in word if not character.isascii()]
    # Punctuation, and the everyday characters of GB 2312.
    common = [
        (0xB0 <= code[0] <= 0xD7 or code[0] in (0xA1, 0xA3)) and code[1] > 0xA0 for code in codes
    ]
    return sum(common) / len(common)


_PLAUSIBLE: dict[str, Callable[[str], float]] = {
    "cp1251": _is_russian,
    "gb18030": _is_chinese,
    "cp1252": _is_western,
}
