"""Makes texts that look the same compare the same."""

import unicodedata

from tallytree_sqlgen.importing.report import STORED_NUMBER

_UNSEEN = str.maketrans("\xa0\u202f", "  ", f"\0\u200b\ufeff{STORED_NUMBER}")


def tidy_text(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.translate(_UNSEEN)).strip()


def is_tidy(text: str) -> bool:
    if text.isascii():
        return "\0" not in text
    return unicodedata.is_normalized("NFC", text) and not any(chr(c) in text for c in _UNSEEN)
