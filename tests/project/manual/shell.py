"""The commands of the manual's shell examples, and which of them can run in a test."""

import re
import shlex
from dataclasses import dataclass
from itertools import dropwhile, takewhile

from tests.project.manual.pages import examples

# An example runs as far as its first command that matches one of these. The rest is only parsed.
CANNOT_RUN = {
    "a server or settings of its own": r"tallytree (up|serve)\b|^export |^TALLYTREE_(?!HOME=\w)",
    "another host": r"://",
    "a model": r"ollama|/image",
    "a container engine or a cluster": r"^docker |^cd deploy",
    "the tools of a checkout": r"^(uv|npm|pytest|python)\b|^TEST_",
    "the shop of tests/sqlgen/rules, which applies this layer": r"rules\.yaml",
}


@dataclass(frozen=True)
class Line:
    text: str

    @property
    def words(self):
        return shlex.split(self.text, comments=True)

    @property
    def settings(self):
        """The variables that are set in front of the command."""
        pairs = (word.split("=", 1) for word in takewhile(_is_assignment, self.words))
        return {name.removeprefix("TALLYTREE_").lower(): value for name, value in pairs}

    @property
    def arguments(self):
        """What `tallytree` is given, or None for another program."""
        program, *rest = dropwhile(_is_assignment, self.words)
        return list(takewhile(lambda word: word != ">", rest)) if program == "tallytree" else None

    @property
    def output_file(self):
        return self.words[-1] if ">" in self.words else None

    @property
    def can_run(self):
        return not any(re.search(pattern, self.text) for pattern in CANNOT_RUN.values())


def lines_of(example):
    joined = example.replace("\\\n", " ").replace("uv run tallytree", "tallytree")
    return [Line(text) for text in joined.splitlines() if text.partition("#")[0].strip()]


def runnable_lines(page):
    runs = (takewhile(lambda line: line.can_run, lines_of(each)) for each in examples(page, "sh"))
    return [line for run in runs for line in run]


def _is_assignment(word):
    return re.match(r"[A-Z_]+=", word)
