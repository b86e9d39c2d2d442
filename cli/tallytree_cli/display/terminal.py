"""Standard output for results and standard error for the rest. Text is only ever text."""

import io
import json
import os
import re
import sys
from functools import cache
from pathlib import Path

from rich.console import Console
from rich.text import Text

# Escape sequences, and the marks that reorder a line, could make the screen lie.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# JSON allows these as they are, but terminals act on them, or readers split lines at them.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_WIDTH_OF_A_PIPE = 10_000


class OutputClosed(Exception):
    """Whatever was reading standard output has gone."""


class _Console(Console):
    def on_broken_pipe(self) -> None:
        discard_output(self.file.fileno())
        if not self.stderr:
            raise OutputClosed


def discard_output(descriptor: int) -> None:
    """Python flushes once more as it exits, and would fail again with a traceback."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


def open_missing_streams() -> None:
    """A stream that was closed before the command began is None. Make it empty instead."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115 (open until exit)


@cache
def console(*, stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="replace")
    width = None if stream.isatty() else _WIDTH_OF_A_PIPE
    return _Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def printable(text: str) -> str:
    """Spell out the characters that a terminal would act on."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def say(text: str | Text = "", style: str = "", end: str = "\n", *, wrap: bool = False) -> None:
    """Print a result. Without `wrap`, long lines are left whole, so that they can be copied."""
    line = Text(printable(text), style) if isinstance(text, str) else text
    console().print(line, end=end, soft_wrap=not (wrap and console().is_terminal))


def note(text: str, style: str = "dim") -> None:
    """Print progress or advice, apart from the results."""
    console(stderr=True).print(Text(printable(text), style), soft_wrap=True)


def complain(text: str) -> None:
    note(f"Error: {text}", "red")


def print_json(value: object) -> None:
    """Print one line of UTF-8, whatever the locale."""
    text = json.dumps(value, ensure_ascii=False)
    text = _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    try:
        sys.stdout.buffer.write(f"{text}\n".encode())
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        console().on_broken_pipe()


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
