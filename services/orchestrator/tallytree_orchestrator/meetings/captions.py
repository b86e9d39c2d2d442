"""Reads WebVTT, SubRip and SubViewer, as loosely as meeting programs write them."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace

from tallytree_orchestrator.meetings.model import Line

# Teams writes 0:0:5.32, and a minus where transcription began late.
TIME = r"-?(?:\d{1,3}:)?\d{1,3}:\d{1,2}(?:[.,]\d{1,7})?"
_TIMING = re.compile(rf"\s*({TIME})\s*(?:-->\s*{TIME}.*|,{TIME}\s*)")
_VOICE = re.compile(r"<v(?:\.[^ >]*)? ([^>]{1,200})>")
_TAG = re.compile(r"</?(?:[vbiuc]|font|lang|ruby|rt)(?:[ .][^>]{0,200})?>|<[\d:.]+>|\{\\an\d\}")
_NAMED = re.compile(
    r"(?:>> ?|- )?(?:\(([^()]{1,60})\)\s|\[([^][]{1,60})\]:?\s"
    r"|([^:：,.?!]{1,40})(?::\s|：))\s*(?=\S)"
)
_MAX_NAME_WORDS = 4


def seconds_of(time: str) -> float:
    parts = time.removeprefix("-").replace(",", ".").split(":")
    seconds = sum(float(part) * 60**place for place, part in enumerate(reversed(parts)))
    return -seconds if time.startswith("-") else float(seconds)


def has_captions(text: str) -> bool:
    return any(map(_TIMING.fullmatch, text.splitlines()))


def read_captions(text: str) -> Iterator[Line]:
    speaker = ""
    for seconds, body in _cues(text):
        # One cue may hold several voices.
        before, *voiced = _VOICE.split(body)
        for name, words in [("", before), *zip(voiced[::2], voiced[1::2], strict=True)]:
            line = Line(
                html.unescape(_TAG.sub("", words)).strip(), html.unescape(name).strip(), seconds
            )
            if line.text:
                line = line if line.speaker else with_speaker(line)
                speaker = line.speaker or speaker
                yield replace(line, speaker=speaker)


def with_speaker(line: Line) -> Line:
    """Takes a name off the front: "Ann: ...", "(Ann) ..." or "[Ann] ..."."""
    if found := _NAMED.match(line.text):
        name = next(filter(None, found.groups())).strip()
        if is_name(name):
            return replace(line, speaker=name, text=line.text[found.end() :])
    return line


def is_name(text: str) -> bool:
    """ "The plan is this: ..." has no speaker."""
    words = text.split()
    ends = (words[0], words[-1]) if words else ()
    return (
        0 < len(words) <= _MAX_NAME_WORDS
        and any(map(str.isalpha, text))
        and not any(w[0].islower() for w in ends)
    )


def _cues(text: str) -> Iterator[tuple[float, str]]:
    start: float | None = None
    body: list[str] = []
    for line in [*text.splitlines(), ""]:
        timing = _TIMING.fullmatch(line)
        if start is not None and (timing or not line.strip()):
            # Without a blank line before it, the next cue's number has been read as text.
            words = body[:-1] if timing and body and body[-1].strip().isdigit() else body
            yield start, "\n".join(words)
            start = None
        if timing:
            start, body = seconds_of(timing[1]), []
        elif start is not None:
            body.append(line)
