"""Opens a text file in its encoding, and reads it by lines of bounded length."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from tallytree_sqlgen.importing.formats.encodings import detect_encoding, first_undecodable_line
from tallytree_sqlgen.importing.formats.grid import Progress
from tallytree_sqlgen.importing.report import Report

LONGEST_LINE = 4_000_000


class TextFile:
    def __init__(self, stream: TextIO, size: int, report: Report) -> None:
        self._stream, self._size, self._report = stream, size, report
        self.last_line = ""

    def lines(self) -> Iterator[str]:
        """From the start, each time."""
        self._stream.seek(0)
        while line := self._stream.readline(LONGEST_LINE):
            if len(line) == LONGEST_LINE:
                raise self._report.unreadable(f"a line is over {LONGEST_LINE:,} characters long.")
            # Files that were joined end to end have a byte-order mark at each seam.
            self.last_line = line = line.lstrip("\ufeff\x1a")
            yield line

    def fraction(self) -> float:
        return min(1, self._stream.buffer.tell() / max(1, self._size))


@contextmanager
def open_text(path: Path, chosen: str, report: Report, progress: Progress) -> Iterator[TextFile]:
    encoding = detect_encoding(path, chosen, report, progress)
    with path.open(encoding=encoding) as stream:
        try:
            yield TextFile(stream, path.stat().st_size, report)
        except UnicodeError:
            line = first_undecodable_line(path, encoding, progress)
            raise report.unreadable(
                f"line {line} is not valid {encoding}. Correct it, or import it with another "
                "encoding.",
                "encoding",
            ) from None
