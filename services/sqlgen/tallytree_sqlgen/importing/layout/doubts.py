"""Notes on layouts that would spoil a sum, but that the file gives no way to be sure of."""

from collections.abc import Sequence

from tallytree_sqlgen.importing.cells.columns import TypedColumn
from tallytree_sqlgen.importing.layout.body import Batch
from tallytree_sqlgen.importing.report import Report, quoted

# Tables that are laid out for reading are short.
MOST_ROWS = 5000
_NUMBER_TYPES = ("BIGINT", "DECIMAL", "DOUBLE")


def note_doubts(batches: Sequence[Batch], columns: Sequence[TypedColumn], report: Report) -> None:
    lines = [line for batch in batches for line in batch.lines]
    labels, figures = {}, []
    for index, column in enumerate(columns):
        cells = [cell for batch in batches for cell in column.convert(batch.columns[index])]
        if column.sql_type == "VARCHAR" and any(cells):
            labels[column.name] = cells
        elif column.sql_type.startswith(_NUMBER_TYPES):
            figures.append([float(cell or 0) for cell in cells])
    if len(lines) < 4 or not labels or not figures:
        return
    name, first_labels = next(iter(labels.items()))
    for row in (0, -1):
        if any(_is_sum_of_others(values[row], values) for values in figures):
            report.note(
                f"kept line {lines[row]} ({quoted(first_labels[row])}), though it holds the sum of "
                "the other rows. If it is a total, label it Total, or sums will count it twice."
            )
    if len(labels) > 1 and name == columns[0].name and _heads_groups(first_labels):
        report.note(
            f"read the empty cells in {quoted(name)}, as on line {lines[first_labels.index('')]}, "
            "as missing. If they stand for the value above, fill them in."
        )


def _is_sum_of_others(value: float, values: Sequence[float]) -> bool:
    # Small counts agree by chance, and one value always equals its only partner.
    is_telling = (abs(value) >= 100 or value % 1 != 0) and sum(map(bool, values)) > 3
    return is_telling and abs(sum(values) - 2 * value) <= abs(value) * 1e-4


def _heads_groups(cells: Sequence[str]) -> bool:
    """Each value is written once, above a run of empty cells, as in a pivot table."""
    written = list(filter(None, cells))
    return bool(cells[0]) and len(set(written)) == len(written) <= len(cells) * 2 / 3
