"""Keeps what a model thinks aloud out of what it answers."""

import re

from tallytree_runtime.model.messages import Retraction

_TAGS = ("<think>", "</think>", "<thinking>", "</thinking>")
_TAG = re.compile(f"({'|'.join(_TAGS)})")


class ReasoningFilter:
    """Takes a reply piece by piece, and gives the pieces of its answer.

    Some chat templates put the opening tag in the prompt, so the reply has only the closing one.
    Text that was already given out is then retracted. With `hold_back`, none is given out until a
    tag or the end shows what it is.
    """

    def __init__(self, *, hold_back: bool = False) -> None:
        self.lacked_opening_tag = False
        self._holding = hold_back
        self._held = ""
        self._partial_tag = ""
        self._inside = False
        self._answering = False

    def feed(self, piece: str) -> list[str]:
        text = self._partial_tag + piece
        start = text.rfind("<")
        undecided = start >= 0 and any(
            tag.startswith(text[start:]) and tag != text[start:] for tag in _TAGS
        )
        text, self._partial_tag = (text[:start], text[start:]) if undecided else (text, "")
        answer: list[str] = []
        for part in _TAG.split(text):
            if part not in _TAGS:
                answer += self._take(part)
            elif part.startswith("</"):
                answer += self._close()
            else:
                answer += self._release()
                self._inside = True
        return answer

    def finish(self) -> list[str]:
        return self._release() + self._take(self._partial_tag)

    def _take(self, text: str) -> list[str]:
        if self._inside:
            return []
        if self._holding:
            self._held += text
            return []
        text = text if self._answering else text.lstrip()
        self._answering |= bool(text)
        return [text] if text else []

    def _release(self) -> list[str]:
        held, self._held, self._holding = self._held, "", False
        return self._take(held)

    def _close(self) -> list[str]:
        if self._inside:
            self._inside = False
            return []
        retract = self._answering
        self.lacked_opening_tag = True
        self._held, self._holding, self._answering = "", False, False
        return [Retraction()] if retract else []


def strip_reasoning(reply: str) -> str:
    """The answer in a whole reply."""
    reasoning = ReasoningFilter()
    answer = ""
    for piece in reasoning.feed(reply) + reasoning.finish():
        answer = "" if isinstance(piece, Retraction) else answer + piece
    return answer
