"""Pieces of SVG that know their height. SVG itself neither wraps nor measures text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from tallytree.render.charts.spec import INK, RULE

_LEADING = 1.45
_MOST_LINES = 8
# A line may break after a space, and between Chinese characters.
_PIECES = re.compile("[\u2e80-\uffef]|[^\u2e80-\uffef ]{1,30} *| +")


@dataclass(frozen=True)
class Block:
    svg: str = ""
    height: float = 0

    def at(self, x: float, y: float) -> str:
        return f'<g transform="translate({x:.1f} {y:.1f})">{self.svg}</g>'


def stack(blocks: Sequence[Block], gap: float) -> Block:
    parts, top = [], 0.0
    for block in blocks:
        if block.height:
            parts.append(block.at(0, top))
            top += block.height + gap
    return Block("".join(parts), max(0, top - gap))


def grid(blocks: Sequence[Block], abreast: int, step: float, gap: float) -> Block:
    rows = [blocks[start : start + abreast] for start in range(0, len(blocks), abreast)]
    lines = [
        Block("".join(b.at(n * step, 0) for n, b in enumerate(row)), max(b.height for b in row))
        for row in rows
    ]
    return stack(lines, gap)


def box(width: float, height: float) -> str:
    return f'<rect width="{width:.1f}" height="{height:.1f}" rx="10" fill="#fff" stroke="{RULE}"/>'


def width_of(text: str, size: float) -> float:
    """A little too much rather than too little."""
    return size * sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if letter >= "\u2e80" or letter in "MWmw%@ЖШЩЮМжшщюы▲▼":
        return 1
    return 0.3 if letter in " \xa0.,:;'ijl" else 0.72 if letter.isupper() else 0.58


def line(
    text: str, size: float, colour: str = INK, *, bold: bool = False, right: float | None = None
) -> Block:
    """With `right`, the text ends there."""
    place = "" if right is None else f'x="{right:.1f}" text-anchor="end" '
    style = f'font-size="{size:.1f}" fill="{colour}" font-weight="{700 if bold else 400}"'
    return Block(
        f'<text {place}y="{size * 1.08:.1f}" {style}>{escape(text)}</text>', size * _LEADING
    )


def shortened(text: str, room: float, size: float) -> str:
    text = " ".join(text.split(maxsplit=200))[:400]
    if width_of(text, size) <= room:
        return text
    while text and width_of(f"{text}…", size) > room:
        text = text[:-1]
    return f"{text}…"


def paragraph(
    text: str, room: float, size: float, colour: str = INK, *, bold: bool = False
) -> Block:
    lines = [""]
    for piece in _PIECES.findall(re.sub(r"[\t\r\n]", " ", text)):
        is_full = lines[-1] and width_of(lines[-1] + piece.rstrip(), size) > room
        if is_full and len(lines) == _MOST_LINES:
            lines[-1] = shortened(lines[-1] + piece, room, size)
            break
        if is_full:
            lines.append("")
        lines[-1] += piece
    return stack([line(one, size, colour, bold=bold) for one in lines if one], 0)
