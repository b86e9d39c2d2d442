"""The README and the pages under docs/, as a Markdown reader sees them."""

import re
from functools import cache

from markdown_it import MarkdownIt

from tests.support.needs import ROOT

PAGES = {path.stem: path for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}


def text_of(page):
    return PAGES[page].read_text(encoding="utf-8")


@cache
def tokens_of(path):
    return MarkdownIt().enable("table").parse(path.read_text(encoding="utf-8"))


def blocks_of(page):
    """Each code block's language and text. An indented block has no language."""
    code = [token for token in tokens_of(PAGES[page]) if token.type in ("fence", "code_block")]
    return [(token.info, token.content) for token in code]


def examples(page, language):
    return [text for kind, text in blocks_of(page) if kind == language]


def table(page, first_heading):
    """The cells of each row of the table whose first column has this heading."""
    body = re.search(rf"^\| {first_heading} \|.*\n.*\n((?:\|.*\n)+)", text_of(page), re.MULTILINE)
    return [row[2:-2].split(" | ") for row in body[1].splitlines()]
