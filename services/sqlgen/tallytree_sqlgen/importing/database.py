"""Writes the DuckDB file, with explicit types and in bounded memory."""

import csv
import glob
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import duckdb

from tallytree.errors import Internal
from tallytree_sqlgen.importing.formats.grid import Progress
from tallytree_sqlgen.importing.full_disk import is_full_disk
from tallytree_sqlgen.importing.layout.header import distinct_names
from tallytree_sqlgen.importing.report import Report
from tallytree_sqlgen.quoting import quote

Columns = Sequence[Sequence[str]]
_PART_BYTES = 32_000_000
_NESTED = ("struct", "list", "array", "map", "union")


class Database:
    def __init__(self, path: Path) -> None:
        self.tables: list[str] = []
        self._part = path.with_name("part.csv")
        self._connection = duckdb.connect(
            path,
            config={
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "memory_limit": "400MB",
                "threads": 2,
            },
        )
        self._connection.execute("SET enable_progress_bar = true")
        self._connection.execute("SET enable_progress_bar_print = false")

    def close(self) -> None:
        self._connection.close()

    def flush(self) -> None:
        self._connection.execute("CHECKPOINT")

    def add_rows(
        self, wanted: str, types: Mapping[str, str], batches: Iterable[Columns], rows: int
    ) -> str:
        """Returns the table's name. `rows` is how many the batches must come to."""
        name = self._claim(wanted)
        columns = ", ".join(f"{quote(column)} {kind}" for column, kind in types.items())
        self._connection.execute(f"CREATE TABLE {quote(name)} ({columns})")
        layout = {f"c{index}": kind for index, kind in enumerate(types.values())}
        remaining = iter(batches)
        while self._write_part(remaining):
            self._connection.execute(
                f"INSERT INTO {quote(name)} SELECT * FROM read_csv(?, columns = ?, "
                "auto_detect = false, header = false, delim = ',', quote = '\"', escape = '\"', "
                "new_line = '\\n', max_line_size = 20000000, buffer_size = 40000000, "
                "parallel = false, hive_partitioning = false)",
                [glob.escape(str(self._part)), layout],
            )
        stored = self._connection.execute(f"SELECT count(*) FROM {quote(name)}").fetchall()
        if stored != [(rows,)]:
            raise Internal("IMPORT_FAILED", "The import lost rows, so nothing was kept.")
        return name

    def _write_part(self, batches: Iterator[Columns]) -> bool:
        with self._part.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_ALL)
            for columns in batches:
                writer.writerows(zip(*columns, strict=True))
                if file.tell() > _PART_BYTES:
                    break
            return file.tell() > 0

    def add_parquet(self, path: Path, report: Report, progress: Progress) -> None:
        """Its types are kept, except that nested values become JSON text."""
        source = "read_parquet(?, hive_partitioning = false)"
        pattern = [glob.escape(str(path))]
        try:
            described = self._connection.execute(f"FROM {source} LIMIT 0", pattern).description
            columns = ", ".join(
                f"to_json({quote(name)})::VARCHAR AS {quote(name)}"
                if kind.id in _NESTED
                else quote(name)
                for name, kind, *_ in described
            )
            table = quote(self._claim(path.stem))
            self._run(f"CREATE TABLE {table} AS SELECT {columns} FROM {source}", pattern, progress)
        except duckdb.OutOfMemoryException:
            raise report.unreadable("its row groups are too big. Write smaller ones.") from None
        except duckdb.Error as failure:
            if is_full_disk(failure):
                raise
            raise report.unreadable("it is damaged, or is not a Parquet file.") from None

    def _run(self, sql: str, parameters: list[str], progress: Progress) -> None:
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(self._connection.execute, sql, parameters)
            try:
                while wait([running], timeout=0.2).not_done:
                    progress(max(0, self._connection.query_progress()) / 100)
            except BaseException:
                self._connection.interrupt()
                raise
            running.result()

    def rename(self, name: str, wanted: str) -> str:
        self.tables.remove(name)
        new = self._claim(wanted)
        self._connection.execute(f"ALTER TABLE {quote(name)} RENAME TO {quote(new)}")
        return new

    def _claim(self, wanted: str) -> str:
        printable = wanted.encode(errors="replace").decode()
        self.tables.append(distinct_names([*self.tables, printable], "table")[-1])
        return self.tables[-1]
