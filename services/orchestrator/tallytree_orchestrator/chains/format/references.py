"""Which nodes' outputs a piece of code or a template reads."""

import re
from functools import lru_cache

_MENTION = re.compile(
    r"""\bnodes\b(?:\.get\(\s*["']([\w-]+)["']\s*[,)]"""
    r"""|\[\s*["']([\w-]+)["']\s*\]|\.(\w+)\b(?!\s*\())?"""
)


@lru_cache(maxsize=1024)
def nodes_read_by(source: str) -> frozenset[str] | None:
    """None if it may read any. Sending each node only these keeps a long chain's cost linear."""
    named = frozenset("".join(groups) for groups in _MENTION.findall(source))
    return None if "" in named else named
