"""A page as one HTML file that opens offline."""

import base64
import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from html import escape
from importlib.resources import files
from typing import Any

from tallytree.render.bundle import vega_bundle
from tallytree.render.cards import Unapplied, page_view
from tallytree.render.words import words_for
from tallytree.results import Result

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)

_DOCUMENT = """\
<!doctype html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<main id="page"><noscript>{needs_script}</noscript></main>
<footer><details><summary>Tallytree · {licences}</summary><pre>{notice}</pre></details></footer>
<script type="application/json" id="view">{view}</script>
<script>{vega}</script>
<script type="module">{script}</script>
</body>
</html>
"""


def render_html(
    page: Mapping[str, Any], results: Sequence[Result], unapplied: Unapplied | None = None
) -> str:
    """Return a file that holds all it needs, and may neither load nor send anything.

    Write it as UTF-8. Each of the page's components shows the result with its id.
    """
    view = page_view(page, results, unapplied)
    words = words_for(page.get("language") or "")
    vega, script = vega_bundle(), _joined_modules("standalone.js")
    style = _asset("standalone.css") + _asset("page.css")
    return _DOCUMENT.format(
        language=words.language,
        policy=(
            f"default-src 'none'; script-src {_hash(vega)} {_hash(script)}; "
            f"style-src {_hash(style)}; base-uri 'none'; form-action 'none'"
        ),
        title=escape(view["title"]),
        style=style,
        needs_script=words.needs_script,
        licences=words.licences,
        notice=escape(_asset("third-party-notices.txt")),
        view=_inert_json(view),
        vega=vega,
        script=script,
    )


def _asset(name: str) -> str:
    return (files("tallytree.render") / "web" / name).read_text(encoding="utf-8")


def _joined_modules(entry: str) -> str:
    """Put a module after those that it imports, as one: a lone file has nowhere to import from.

    The modules therefore import by name only, and keep their top-level names distinct.
    """
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in sources:
            source = _asset(name)
            for imported in _IMPORT.findall(source):
                add(imported)
            sources[name] = _IMPORT.sub("", source)

    add(entry)
    return "\n".join(sources.values())


def _inert_json(value: object) -> str:
    """JSON without a "<", so that no text in it can end its script element or open a comment."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return text.replace("<", "\\u003c")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
