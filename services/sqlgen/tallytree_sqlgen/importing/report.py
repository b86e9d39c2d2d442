"""How an import tells its user what it decided, what it left out and what it cannot settle."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tallytree.errors import InvalidArgument

# Ends a number that its file stores as a number, whose point is never a thousands separator.
STORED_NUMBER = "\ufdd0"
_LINES_SHOWN = 5


class Example(NamedTuple):
    line: int
    value: str

    def __str__(self) -> str:
        return f"{quoted(self.value)} on line {self.line}"


def quoted(text: str) -> str:
    """A user's text, short and safe to print."""
    plain = "".join(c if c.isprintable() else " " for c in text[:61].replace(STORED_NUMBER, ""))
    return f'"{plain[:60]}…"' if len(plain) > 60 else f'"{plain}"'


@dataclass
class _Rows:
    first_lines: list[int] = field(default_factory=list)
    count: int = 0
    text: str = ""

    def __str__(self) -> str:
        lines = [str(line) for line in self.first_lines]
        if self.text:
            lines[0] += f" ({quoted(self.text)})"
        more = self.count - len(lines)
        listed = ", ".join(lines) + (f" and {more:,} more" if more else "")
        return f"line {listed}" if self.count == 1 else f"lines {listed}"


class Report:
    """The notes and errors about one file or sheet, which `place` names."""

    def __init__(self, place: str) -> None:
        self.place = "".join(c if c.isprintable() else " " for c in place)
        self._notes: list[str] = []
        self._rows: dict[str, _Rows] = {}

    def note(self, text: str) -> None:
        self._notes.append(text)

    def note_row(self, what: str, line: int, text: str = "") -> None:
        """Rows with the same `what` share a note."""
        rows = self._rows.setdefault(what, _Rows(text=text))
        rows.count += 1
        if rows.count <= _LINES_SHOWN:
            rows.first_lines.append(line)

    def notes(self) -> list[str]:
        about_rows = [f"{what}: {rows}." for what, rows in self._rows.items()]
        return [f"{self.place}: {text}" for text in (*about_rows, *self._notes)]

    def unreadable(self, why: str, option: str = "") -> InvalidArgument:
        """`option` is one that may make it readable, which a client can then offer."""
        facts = {"option": option} if option else {}
        return InvalidArgument("NOT_A_DATABASE", f"Can't import {self.place}: {why}", **facts)

    def ambiguous(self, example: Example, why: str, option: str, *choices: str) -> InvalidArgument:
        flags = " or ".join(f"--{option.replace('_', '-')} {choice}" for choice in choices)
        return InvalidArgument(
            "AMBIGUOUS_FILE",
            f"Can't import {self.place}: {example} {why}. "
            f"Import it with its {option.replace('_', ' ')} named. "
            f"On the command line, that is `tallytree source add FILE` with {flags}.",
            line=str(example.line),
            option=option,
            choices=" ".join(choice.strip('"') for choice in choices),
            value=quoted(example.value)[1:-1],
        )
