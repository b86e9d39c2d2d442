"""Writes the sample database."""

import sqlite3
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from tallytree_cli.sample_data import border, shop


def write_sample_data(path: Path, today: date) -> None:
    """Replace `path` with about two years of rows, up to and including `today`.

    A day's rows, ids included, depend on its date alone, so writing the file again tomorrow
    changes no figure about yesterday. Readers see the old file or the new one, never a part.
    """
    # Starting on the first of a month keeps the first point of a monthly chart whole.
    first = date(today.year - 2, today.month, 1)
    days = [first + timedelta(offset) for offset in range((today - first).days + 1)]
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=f".{path.name}-") as folder:
        draft = Path(folder, path.name)
        with closing(sqlite3.connect(draft)) as database, database:
            border.fill(database, days)
            shop.fill(database, days)
        draft.replace(path)
