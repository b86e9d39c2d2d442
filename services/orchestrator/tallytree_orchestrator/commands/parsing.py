"""Tells a command from other messages, before anything else reads them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

# A name ends at a space or a colon, or where Chinese begins. So a path is no command.
_COMMAND = re.compile(
    r"[/／](?P<name>[a-z][a-z0-9_-]*|[^\W\da-z_]*)"
    r"(?:[?!？！]*$|[:：]?\s|[:：](?![/\\])|(?<=[a-z])(?=[\u3400-\u9fff]))(?P<argument>.*)",
    re.DOTALL | re.IGNORECASE,
)
_LINK_OR_ID = re.compile(r"[!-~]*[a-zA-Z0-9][-/.:_][a-zA-Z0-9][!-~]*")


@dataclass(frozen=True)
class Typed:
    # In lower case. It need not be a known one.
    name: str
    argument: str

    @property
    def prose(self) -> str:
        """The part that shows which language the user writes in."""
        return _LINK_OR_ID.sub(" ", self.argument)


def parse_command(text: str) -> Typed | None:
    found = _COMMAND.fullmatch(text.strip())
    return Typed(found["name"].lower(), found["argument"].strip()) if found else None


def nearest(name: str, known: Iterable[str]) -> str:
    """Empty if none is near."""
    names = list(known)
    begun = [each for each in names if len(name) > 1 and each.startswith(name)]
    return next(iter(begun or get_close_matches(name, names, n=1)), "")
