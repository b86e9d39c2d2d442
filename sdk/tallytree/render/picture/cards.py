"""What one card shows in a picture, which has no tooltips and nothing to unfold."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any
from xml.etree import ElementTree

from tallytree.render.cell_text import cell_text
from tallytree.render.charts.spec import INK, MUTED, RULE, Spec
from tallytree.render.picture.blocks import Block, grid, line, paragraph, shortened, stack, width_of
from tallytree.render.words import Words

_PADDING = 20
_ACCENT = "#2f6bbd"
CAUTION = "#85560f"
_NARROWEST_PANEL, _NARROWEST_FIGURE, _BETWEEN = 340, 190, 28
_MOST_ROWS = 25
_CELL_SIZE, _CELL_GAP, _ROW_HEIGHT = 13, 20, 30
_NARROWEST_TEXT, _WIDEST_TEXT = 110, 480


@dataclass(frozen=True)
class CardPainter:
    words: Words
    fonts: str
    with_readings: bool
    _serials: Iterator[int] = field(default_factory=count)

    def paint(self, card: Mapping[str, Any], width: float) -> Block:
        room, notes = width - 2 * _PADDING, list(card["notes"])
        title = paragraph(card["title"], room, 16, bold=True)
        match card["kind"]:
            case "kpi":
                title = paragraph(card["title"], room, 14, MUTED)
                abreast, each = _share(room, len(card["figures"]), _NARROWEST_FIGURE)
                figures = [_figure(figure, each) for figure in card["figures"]]
                body = grid(figures, abreast, each + _BETWEEN, 12)
            case "chart":
                abreast, each = _share(room, len(card["panels"]), _NARROWEST_PANEL)
                panels = [self._panel(panel, int(each)) for panel in card["panels"]]
                body = grid(panels, abreast, each + _BETWEEN, 18)
            case "table":
                body = self._table(card["table"], room, notes)
            case _:
                body = paragraph(card["message"], room, 14, MUTED)
        # The reading says so too, but may be left out or cut short.
        if card["restricted"]:
            notes.append(self.words.restricted)
        reading = paragraph(card["reading"] if self.with_readings else "", room, 13, MUTED)
        cautions = [paragraph(note, room, 13, CAUTION) for note in notes]
        face = stack([stack([title, reading], 2), body, *cautions], 6 if "figures" in card else 14)
        return Block(face.at(_PADDING, 16), face.height + 34)

    def _panel(self, panel: Spec, width: int) -> Block:
        import vl_convert

        params = [p | {"value": width} if p["name"] == "room" else p for p in panel["params"]]
        config = panel["config"] | {"font": self.fonts}
        spec = panel | {"width": width, "params": params, "config": config}
        drawing = ElementTree.fromstring(vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]))
        # Every chart numbers its gradients and clips from the start.
        prefix = f"panel{next(self._serials)}-"
        for part in drawing.iter():
            part.tag = part.tag.rpartition("}")[2]
            for name, value in part.items():
                if name == "id":
                    part.set(name, prefix + value)
                elif value.startswith("url(#"):
                    part.set(name, value.replace("#", f"#{prefix}", 1))
        return Block(ElementTree.tostring(drawing, "unicode"), float(drawing.attrib["height"]))

    def _table(self, table: Mapping[str, Any], room: float, notes: list[str]) -> Block:
        columns, rows = table["columns"], table["rows"][:_MOST_ROWS]
        texts = [[column["label"] for column in columns], *rows]
        widths = _column_widths(texts, [column["numeric"] for column in columns], room)
        lines = []
        for number, row in enumerate(texts):
            cells, left = [f'<path d="M0 {_ROW_HEIGHT}h{room:.1f}" stroke="{RULE}"/>'], 0.0
            for text, column, width in zip(row, columns, widths, strict=False):
                cell = line(
                    shortened(text, width + 1, _CELL_SIZE),
                    _CELL_SIZE,
                    INK if number else MUTED,
                    right=width if column["numeric"] else None,
                )
                cells.append(cell.at(left, 6))
                left += width + _CELL_GAP
            lines.append(Block("".join(cells), _ROW_HEIGHT))
        if len(rows) < len(table["rows"]):
            notes.append(self.words.first_rows.format(drawn=len(rows), count=table["count"]))
        if len(widths) < len(columns):
            total = cell_text(len(columns), self.words)
            notes.append(self.words.first_columns.format(drawn=len(widths), count=total))
        return stack(lines, 0)


def _share(room: float, parts: int, narrowest: float) -> tuple[int, float]:
    """How many stand abreast, and the width of each."""
    abreast = max(1, min(parts, int((room + _BETWEEN) // (narrowest + _BETWEEN))))
    return abreast, (room - _BETWEEN * (abreast - 1)) / abreast


def _figure(figure: Mapping[str, str], room: float) -> Block:
    # A number is made smaller, never cut.
    size = min(32, room / max(1, width_of(figure["text"], 1.05)))
    value = line(figure["text"], size, bold=True)
    if size < 10:
        value = paragraph(figure["text"], room, 14, bold=True)
    return stack(
        [
            paragraph(figure["label"], room, 13, MUTED),
            value,
            paragraph(figure["change"], room, 14, _ACCENT, bold=True),
            paragraph(figure["comparison"], room, 12, MUTED),
        ],
        0,
    )


def _column_widths(
    rows: Sequence[Sequence[str]], numeric: Sequence[bool], room: float
) -> list[float]:
    """For the first columns that fit. Text gives way, and numbers do not."""
    wanted = [
        max(width_of(t[:200], _CELL_SIZE) for t in cells) for cells in zip(*rows, strict=True)
    ]
    widths: list[float] = []
    spare = room + _CELL_GAP
    for width, is_number in zip(wanted, numeric, strict=True):
        least = width if is_number else min(width, _NARROWEST_TEXT)
        if widths and least + _CELL_GAP > spare:
            break
        widths.append(least)
        spare -= least + _CELL_GAP
    for index in sorted(range(len(widths)), key=wanted.__getitem__):
        extra = max(0, min(spare, min(wanted[index], _WIDEST_TEXT) - widths[index]))
        widths[index] += extra
        spare -= extra
    return [width + max(0, spare) / len(widths) for width in widths]
