"""Jinja templates. Its sandbox hides Python's insides, and a child process bounds the rest."""

import re
from collections.abc import Iterator, Mapping

from tallytree.errors import InvalidArgument, TallytreeError
from tallytree_orchestrator.sandbox.children import Children
from tallytree_orchestrator.sandbox.outcome import Json, Limits, as_json

_MARKUP = re.compile(r"\{[{%#]")


class Templates:
    """Calls fail with TEMPLATE_FAILED, or at the limits of code, with its reasons."""

    def __init__(self, limits: Limits) -> None:
        self._children = Children(limits)

    async def fill(self, template: Json, inputs: Mapping[str, Json], *, typed: bool) -> Json:
        """Fill every string in a value. If `typed`, one that is a lone {{ x }} becomes x itself."""
        if not any(templates_in(template)):
            return template
        filled = await self._children.ask(
            "fill", _failed, template=template, inputs=dict(inputs), typed=typed
        )
        return as_json(filled, self._children.limits.value_characters)

    async def check(self, template: str) -> list[str]:
        """The variables that it reads. Compiling works out constants, so it needs limits too."""
        return list(await self._children.ask("check_template", _failed, code=template))

    async def close(self) -> None:
        await self._children.close()


def has_markup(text: str) -> bool:
    return _MARKUP.search(text) is not None


def templates_in(value: Json) -> Iterator[str]:
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from templates_in(part)
    elif isinstance(value, str) and has_markup(value):
        yield value


def _failed(why: str) -> TallytreeError:
    why = why.encode(errors="replace").decode()
    return InvalidArgument("TEMPLATE_FAILED", f"The template failed: {why}")
