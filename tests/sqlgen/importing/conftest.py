from dataclasses import dataclass

import duckdb
import pytest

from tallytree_sqlgen.importing.importer import import_files
from tallytree_sqlgen.importing.options import FileOptions


@dataclass
class Table:
    types: dict
    rows: list

    def column(self, name):
        return [row[list(self.types).index(name)] for row in self.rows]


@dataclass
class Imported:
    tables: dict
    notes: str

    @property
    def table(self):
        (table,) = self.tables.values()
        return table


@pytest.fixture
def import_path(tmp_path):
    def run(path, **options):
        target = tmp_path / "imported" / "result.duckdb"
        notes = import_files(path, target, FileOptions(**options), lambda *_: None)
        with duckdb.connect(target, read_only=True) as database:
            database.execute("SET TimeZone = 'UTC'")
            tables = {}
            for (name,) in database.execute("SHOW TABLES").fetchall():
                result = database.execute(f'FROM "{name}"')
                types = {column: str(kind) for column, kind, *_ in result.description}
                tables[name] = Table(types, result.fetchall())
        return Imported(tables, "\n".join(notes))

    return run


@pytest.fixture
def import_text(tmp_path, import_path):
    def run(content, name="sales.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return import_path(tmp_path / name, **options)

    return run
