"""A meeting: who said what, and when."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from tallytree.errors import InvalidArgument

MAX_LINES = 20_000
# Captions come a few words at a time. They are joined up to about a paragraph.
_JOINED_CHARACTERS = 400
_JOINED_SECONDS = 60
_LONGEST_LINE = 4000
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Line:
    text: str
    speaker: str = ""
    # From the start of the meeting.
    seconds: float | None = None

    @property
    def clock(self) -> str:
        if self.seconds is None:
            return ""
        minutes, seconds = divmod(max(0, int(self.seconds)), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"

    @property
    def said(self) -> str:
        return f"{self.speaker}: {self.text}" if self.speaker else self.text

    def __str__(self) -> str:
        return f"[{self.clock}] {self.said}" if self.clock else self.said


@dataclass(frozen=True)
class Meeting:
    title: str
    lines: tuple[Line, ...]
    # ISO 8601, where the source says.
    started: str = ""

    @property
    def speakers(self) -> list[str]:
        return list(dict.fromkeys(line.speaker for line in self.lines if line.speaker))

    @property
    def duration_seconds(self) -> int | None:
        """From the first line's start to the last one's. None where lines have no times."""
        times = [line.seconds for line in self.lines if line.seconds is not None]
        return round(max(times) - min(times)) if times else None

    @property
    def transcript(self) -> str:
        return "".join(f"{line}\n" for line in self.lines)


def meeting_of(title: str, captions: Iterable[Line], started: str = "") -> Meeting:
    title = _one_line(title)[:_LONGEST_NAME]
    lines: list[Line] = []
    for caption in captions:
        text, speaker = _one_line(caption.text), _one_line(caption.speaker)[:_LONGEST_NAME]
        for start in range(0, len(text), _LONGEST_LINE):
            piece = Line(text[start : start + _LONGEST_LINE], speaker, caption.seconds)
            if lines and _continues(lines[-1], piece):
                lines[-1] = replace(lines[-1], text=f"{lines[-1].text} {piece.text}")
            else:
                lines.append(piece)
    if not lines:
        raise InvalidArgument("EMPTY_MEETING", f"Nothing is said in {title}.")
    if len(lines) > MAX_LINES:
        raise InvalidArgument(
            "MEETING_TOO_LONG", f"{title} has over {MAX_LINES:,} lines. Bring it in parts."
        )
    return Meeting(title, tuple(lines), started)


def _one_line(text: str) -> str:
    return " ".join(text.replace("\0", " ").split())


def _continues(line: Line, caption: Line) -> bool:
    if line.seconds is None or caption.seconds is None or line.speaker != caption.speaker:
        return False
    # With no names, a finished sentence may be where another person starts.
    is_open = line.speaker or not line.text.endswith(tuple(".!?。！？"))
    is_short = len(line.text) + len(caption.text) < _JOINED_CHARACTERS
    return bool(is_open and is_short and caption.seconds - line.seconds < _JOINED_SECONDS)
