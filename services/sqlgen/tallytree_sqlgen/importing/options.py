"""What a user may settle when a file leaves it open."""

import codecs
from dataclasses import dataclass

from tallytree.errors import InvalidArgument

_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " "}


@dataclass(frozen=True)
class FileOptions:
    """An empty field is detected."""

    date_order: str = ""
    decimal_separator: str = ""
    encoding: str = ""
    delimiter: str = ""

    def __post_init__(self) -> None:
        delimiter = _DELIMITER_NAMES.get(self.delimiter, self.delimiter)
        object.__setattr__(self, "delimiter", delimiter)
        if self.date_order not in ("", "dmy", "mdy", "ymd"):
            raise _invalid("The date order must be dmy, mdy or ymd.")
        if self.decimal_separator not in ("", ".", ","):
            raise _invalid('The decimal separator must be "." or ",".')
        if len(delimiter) > 1 or delimiter in ('"', "\r", "\n", "\0") or delimiter.isalnum():
            raise _invalid('The delimiter must be "tab" or one character such as ";" or "|".')
        if self.encoding and not _is_text_encoding(self.encoding):
            raise _invalid("That encoding is unknown. Use a name such as utf-8, cp1251 or gbk.")


def _is_text_encoding(name: str) -> bool:
    try:
        "a".encode(name)
        return codecs.lookup(name).name not in ("idna", "punycode", "unicode-escape")
    except (LookupError, ValueError):
        return False


def _invalid(message: str) -> InvalidArgument:
    return InvalidArgument("INVALID_FILE_OPTIONS", message)
