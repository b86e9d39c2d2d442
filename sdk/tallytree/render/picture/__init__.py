"""A whole page as one picture, drawn with no browser."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from tallytree.render.cards import Unapplied, page_view
from tallytree.render.charts.spec import MUTED
from tallytree.render.picture.blocks import Block, box, paragraph, stack
from tallytree.render.picture.cards import CAUTION, CardPainter
from tallytree.render.words import words_for
from tallytree.results import Result

_WIDTH, _MARGIN, _GAP = 1280, 36, 16
_SCALE = 1.5
_GROUND = "#f5f6f9"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CJK = re.compile("[\u2e80-\u9fff\uac00-\ud7af]")
# Liberation Sans comes with the converter. A missing letter is taken from any font that has it.
_FONTS = "'Liberation Sans', sans-serif"
_CJK_FONTS = (
    "'Noto Sans CJK SC', 'Noto Sans SC', 'Source Han Sans SC', 'PingFang SC', 'Microsoft YaHei', "
    f"'WenQuanYi Micro Hei', {_FONTS}"
)


def render_png(
    page: Mapping[str, Any], results: Sequence[Result], unapplied: Unapplied | None = None
) -> bytes:
    import vl_convert

    return vl_convert.svg_to_png(render_svg(page, results, unapplied), scale=_SCALE)


def render_svg(
    page: Mapping[str, Any], results: Sequence[Result], unapplied: Unapplied | None = None
) -> str:
    words = words_for(page.get("language") or "")
    # A picture has no rows to unfold.
    words = replace(words, partly_drawn=words.partly_pictured)
    view = _printable(page_view(page, results, unapplied, words))
    fonts = _CJK_FONTS if _CJK.search(str(view)) else _FONTS
    painter = CardPainter(words, fonts, not view["tuckReadings"])
    room = _WIDTH - 2 * _MARGIN
    filters = "   ·   ".join(f"{entry['label']}: {entry['text']}" for entry in view["filters"])
    heading = [
        paragraph(view["title"], room, 27, bold=True),
        paragraph(filters, room, 14, MUTED),
        paragraph(view["caution"], room, 14, CAUTION),
    ]
    rows = [_row(list(cards), room, painter) for _, cards in groupby(view["cards"], _row_number)]
    content = stack([stack(heading, 2), *rows], _GAP)
    height = round(content.height) + 2 * _MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" '
        f'font-family="{fonts}" xml:space="preserve">'
        f'<rect width="100%" height="100%" fill="{_GROUND}"/>{content.at(_MARGIN, _MARGIN)}</svg>'
    )


def _row_number(card: Mapping[str, Any]) -> int:
    return int(card["row"])


def _row(cards: Sequence[Mapping[str, Any]], room: float, painter: CardPainter) -> Block:
    weights = [len(card.get("figures") or "1") for card in cards]
    widths = [(room - _GAP * (len(cards) - 1)) * weight / sum(weights) for weight in weights]
    faces = [painter.paint(card, width) for card, width in zip(cards, widths, strict=True)]
    height = max(face.height for face in faces)
    parts, left = [], 0.0
    for face, width in zip(faces, widths, strict=True):
        parts.append(Block(box(width, height) + face.svg, height).at(left, 0))
        left += width + _GAP
    return Block("".join(parts), height)


def _printable(value: Any) -> Any:
    if isinstance(value, str):
        return _NOT_IN_XML.sub("\ufffd", value)
    if isinstance(value, dict):
        return {key: _printable(inner) for key, inner in value.items()}
    return list(map(_printable, value)) if isinstance(value, list | tuple) else value
