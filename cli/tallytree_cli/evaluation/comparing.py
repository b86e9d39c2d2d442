"""Whether two results hold the same rows, whatever their columns are called and however placed."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from itertools import islice

from tallytree import Cell, Result
from tallytree.values import to_json
from tallytree_cli.display.terminal import counted

# A cell, less the differences of type that databases and spellings of one query bring.
_Plain = Decimal | str | None
_Row = tuple[_Plain, ...]

# Sums of floats depend on their order, and some columns are single precision.
_RELATIVE, _ABSOLUTE = Decimal("1e-7"), Decimal("1e-12")
_WHOLE_NUMBER = re.compile(r"0|-?[1-9]\d{0,30}", re.ASCII)
_MOST_PAIRINGS = 200
_MOST_SEARCHED = 1000
_ROWS_SHOWN = 3


@dataclass(frozen=True)
class Comparison:
    ordered: bool = False
    # The reference rounds to this many places, so a number is right if it rounds to the same.
    places: int | None = None

    def differences(self, expected: Result, actual: Result) -> list[str]:
        """Empty if they are the same."""
        if cut := [r for r in (expected, actual) if r.truncated]:
            who = "reference" if cut[0] is expected else "answer"
            return [f"The {who} has over {counted(len(cut[0].rows), 'row')}, too many to compare."]
        if len(expected.columns) != len(actual.columns):
            return [
                f"Expected {counted(len(expected.columns), 'column')} "
                f"({', '.join(expected.columns)}), got {len(actual.columns)} "
                f"({', '.join(actual.columns)})."
            ]
        wanted = [tuple(map(_plain, row)) for row in expected.rows]
        got = [tuple(map(_plain, row)) for row in actual.rows]
        reports = []
        for order in self._column_orders(wanted, got, expected.columns, actual.columns):
            reports.append(self._row_differences(wanted, [tuple(r[i] for i in order) for r in got]))
            if not reports[-1]:
                break
        return min(reports, key=len)

    def _column_orders(
        self, wanted: list[_Row], got: list[_Row], names: Sequence[str], their_names: Sequence[str]
    ) -> list[tuple[int, ...]]:
        """The ways to line the columns up. If there is none, the likeliest, to report on."""
        indexes = range(len(names))
        ours, theirs = (
            [sorted((r[i] for r in rows), key=_rank) for i in indexes] for rows in (wanted, got)
        )
        fits = [[j for j in indexes if self._same(ours[i], theirs[j])] for i in indexes]
        whole = [tuple(row[i] for row in got) for i in indexes]

        def orders(chosen: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
            if len(chosen) == len(names):
                yield chosen
                return
            # Of identical columns, any will do.
            free = {whole[j]: j for j in reversed(fits[len(chosen)]) if j not in chosen}
            for index in sorted(free.values()):
                yield from orders((*chosen, index))

        if all(fits) and (found := list(islice(orders(()), _MOST_PAIRINGS))):
            return found

        def likeness(i: int, j: int) -> tuple[bool, bool, bool, bool]:
            is_text = [any(isinstance(c, str) for c in cells) for cells in (ours[i], theirs[j])]
            return j in fits[i], names[i] == their_names[j], is_text[0] == is_text[1], i == j

        likeliest: dict[int, int] = {}
        for _, i, j in sorted(
            ((likeness(i, j), i, j) for i in indexes for j in indexes), reverse=True
        ):
            if i not in likeliest and j not in likeliest.values():
                likeliest[i] = j
        return [tuple(likeliest[i] for i in indexes)]

    def _row_differences(self, wanted: list[_Row], got: list[_Row]) -> list[str]:
        missing, extra = self._unmatched(wanted, got)
        if missing or extra:
            sizes = f"Expected {counted(len(wanted), 'row')}, got {len(got):,}."
            lines = [sizes] if len(wanted) != len(got) else []
            return lines + _listed("Missing", missing) + _listed("Unexpected", extra)
        for number, (ours, theirs) in enumerate(zip(wanted, got, strict=True), 1):
            if self.ordered and not self._same(ours, theirs):
                return [f"Out of order: row {number} is {_text(theirs)}, not {_text(ours)}."]
        return []

    def _unmatched(self, wanted: list[_Row], got: list[_Row]) -> tuple[list[_Row], list[_Row]]:
        ours, theirs = Counter(wanted), Counter(got)
        missing = sorted((ours - theirs).elements(), key=_row_rank)
        extra = sorted((theirs - ours).elements(), key=_row_rank)
        # Rows that differ only by rounding mostly sort alike. The few others are searched for.
        if len(missing) == len(extra):
            apart = [pair for pair in zip(missing, extra, strict=True) if not self._same(*pair)]
            missing, extra = [pair[0] for pair in apart], [pair[1] for pair in apart]
        if max(len(missing), len(extra)) <= _MOST_SEARCHED:
            for row in list(missing):
                if (twin := next((r for r in extra if self._same(row, r)), None)) is not None:
                    missing.remove(row)
                    extra.remove(twin)
        return missing, extra

    def _same(self, wanted: Sequence[_Plain], got: Sequence[_Plain]) -> bool:
        return len(wanted) == len(got) and all(map(self._close, wanted, got))

    def _close(self, wanted: _Plain, got: _Plain) -> bool:
        if wanted == got or not (isinstance(wanted, Decimal) and isinstance(got, Decimal)):
            return wanted == got
        # Counts and ids are exact, however large.
        if _is_whole(wanted) and _is_whole(got):
            return False
        allowed = max(_ABSOLUTE, _RELATIVE * abs(wanted))
        if self.places is not None and _is_whole(wanted.scaleb(self.places)):
            allowed += Decimal("0.5").scaleb(-self.places)
        return abs(wanted - got) <= allowed


def rounded_places(sql: str) -> int | None:
    """The finest rounding that some SQL asks for."""
    from sqlglot import Tokenizer, TokenType
    from sqlglot.errors import TokenError

    try:
        tokens = Tokenizer().tokenize(sql)
    except TokenError:
        return None
    in_round, places = [], []
    for index, token in enumerate(tokens):
        if token.token_type == TokenType.L_PAREN:
            in_round.append(index > 0 and tokens[index - 1].text.lower() == "round")
        elif token.token_type == TokenType.R_PAREN and in_round and in_round.pop():
            comma, last = tokens[index - 2 : index]
            is_given = comma.token_type == TokenType.COMMA and last.text.isdecimal()
            places.append(min(int(last.text), 30) if is_given else 0)
    return max(places, default=None)


def _plain(cell: Cell) -> _Plain:
    match cell:
        case None | Decimal():
            return cell
        case int():
            return Decimal(cell)
        case float():
            return Decimal(repr(cell))
        case datetime():
            return cell.isoformat(sep=" ").removesuffix(" 00:00:00")
    text = str(to_json(cell))
    # A year is text in one query and a number in the next.
    return Decimal(text) if _WHOLE_NUMBER.fullmatch(text) else text


def _is_whole(number: Decimal) -> bool:
    return number == number.to_integral_value()


def _rank(cell: _Plain) -> tuple[int, Decimal | str]:
    return (2, "") if cell is None else (isinstance(cell, Decimal), cell)


def _row_rank(row: _Row) -> list[tuple[int, Decimal | str]]:
    """Texts first, which rounding cannot reorder."""
    return sorted(map(_rank, row), key=lambda rank: rank[0])


def _listed(what: str, rows: Sequence[_Row]) -> list[str]:
    more = f" and {len(rows) - _ROWS_SHOWN:,} more" if len(rows) > _ROWS_SHOWN else ""
    return [f"{what}: {', '.join(map(_text, rows[:_ROWS_SHOWN]))}{more}"] if rows else []


def _text(row: _Row) -> str:
    cells = (
        f"{c:f}" if isinstance(c, Decimal) else json.dumps(c and c[:60], ensure_ascii=False)
        for c in row
    )
    return f"({', '.join(cells)})"
