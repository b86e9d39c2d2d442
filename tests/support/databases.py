"""Fresh databases on all four engines. PostgreSQL and MariaDB are real servers, started on need."""

import os
import pwd
import shutil
import signal
import sqlite3
import subprocess
import tempfile
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property
from itertools import count
from pathlib import Path

from tallytree_sqlgen.catalog.reading import read_catalog
from tallytree_sqlgen.engines.choice import file_engine, server_engine
from tallytree_sqlgen.engines.urls import parse_url
from tests.support import needs
from tests.support.hosting import free_port
from tests.support.waiting import wait_until_ready

DIALECTS = ("sqlite", "duckdb", "postgres", "mysql")
SERVER_DIALECTS = ("postgres", "mysql")
USER, PASSWORD = "tester", "s3cret-of-the-tests"


class Database:
    """Changed through a connection of the test's own, and read through the product's engine."""

    def __init__(self, dialect, location, connect):
        self.dialect = dialect
        self.location = location
        self._connect = connect
        if dialect in SERVER_DIALECTS:
            self.engine = server_engine(parse_url(location), by_operator=False)
        else:
            self.engine = file_engine(dialect, Path(location))

    def connect(self):
        return closing(self._connect())

    def execute(self, script):
        """Runs any number of statements. Names may be in double quotes in every dialect."""
        with self.connect() as connection:
            if self.dialect == "sqlite":
                connection.executescript(script)
            elif self.dialect == "mysql":
                cursor = connection.cursor()
                cursor.execute("SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES'")
                cursor.execute(script.strip())
                while cursor.nextset():
                    pass
            else:
                connection.execute(script)
        return self

    def insert(self, table, rows):
        rows = list(map(tuple, rows))
        quote = "`" if self.dialect == "mysql" else '"'
        name, mark = quote + table.replace(quote, quote * 2) + quote, "?"
        if self.dialect in SERVER_DIALECTS:
            name, mark = name.replace("%", "%%"), "%s"
        with self.connect() as connection:
            for start in range(0, len(rows), 200):
                batch = rows[start : start + 200]
                marks = ", ".join(f"({', '.join([mark] * len(row))})" for row in batch)
                values = [cell for row in batch for cell in row]
                connection.cursor().execute(f"INSERT INTO {name} VALUES {marks}", values)
        return self

    def rows(self, sql):
        """The driver's own rows for SQL without parameters, in a session that is in UTC."""
        with self.connect() as connection:
            cursor = connection.cursor()
            if self.dialect == "duckdb":
                cursor.execute("SET TimeZone = 'UTC'")
            cursor.execute(sql)
            return list(cursor.fetchall())

    def catalog(self):
        return read_catalog(self.engine)

    def run(self, query, max_rows=100_000):
        return self.engine.run(query, max_rows, 120).fetch()


class Databases:
    def __init__(self):
        self._stack = ExitStack()
        self._numbers = count(1)

    def create(self, dialect, script=""):
        database = getattr(self, f"_create_{dialect}")(f"db{next(self._numbers)}")
        return database.execute(script) if script.strip() else database

    def create_store(self):
        """On PostgreSQL, sorting text by a language's rules, as most installations do."""
        icu = "TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en-US'"
        return self._create_postgres(f"db{next(self._numbers)}", icu)

    @contextmanager
    def postgres_down(self):
        """Stop the server as in a crash, and start it again afterwards."""
        self._postgres_running.close()
        try:
            yield
        finally:
            self._start_postgres()

    def close(self):
        self._stack.close()

    def _create_sqlite(self, name):
        path = self._folder() / f"{name}.sqlite"
        return Database("sqlite", str(path), lambda: sqlite3.connect(path, isolation_level=None))

    def _create_duckdb(self, name):
        import duckdb

        path = str(self._folder() / f"{name}.duckdb")
        return Database("duckdb", path, lambda: duckdb.connect(path))

    def _create_postgres(self, name, options=""):
        port = self._postgres_port
        with closing(_postgres(port, "postgres")) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        url = f"postgresql://{USER}:{PASSWORD}@127.0.0.1:{port}/{name}"
        return Database("postgres", url, lambda: _postgres(port, name))

    def _create_mysql(self, name):
        port = self._mariadb_port
        with closing(_mariadb(port, None)) as connection:
            connection.cursor().execute(f"CREATE DATABASE {name} CHARACTER SET utf8mb4")
        url = f"mysql://{USER}:{PASSWORD}@127.0.0.1:{port}/{name}"
        return Database("mysql", url, lambda: _mariadb(port, name))

    def _folder(self):
        folder = Path(tempfile.mkdtemp(prefix="tallytree-db-")).resolve()
        self._stack.callback(shutil.rmtree, folder, ignore_errors=True)
        return folder

    @cached_property
    def _postgres_port(self):
        programs, folder, port = _postgres_programs(), self._folder(), free_port()
        (folder / "password").write_text(PASSWORD)
        options, as_nobody = {"cwd": folder}, []
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            # Popen's own `user` forks, and gRPC's fork handlers may abort the child.
            ids = f"--reuid={nobody.pw_uid} --regid={nobody.pw_gid} --clear-groups"
            as_nobody = [needs.program("setpriv"), *ids.split()]
            for path in (folder, folder / "password"):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
        made = f"-D data -U {USER} -A md5 --pwfile password -E UTF8 --no-locale --no-sync"
        _set_up([*as_nobody, programs / "initdb", *made.split()], **options)
        # Both servers are in another zone than UTC, which the product has to set for itself.
        served = f"-D data -h 127.0.0.1 -p {port} -k {folder} -F -c TimeZone=America/Lima"
        command = [*as_nobody, programs / "postgres", *served.split(), "-c", "max_connections=300"]
        self._postgres_running = self._stack.enter_context(ExitStack())
        self._start_postgres = lambda: self._postgres_running.enter_context(
            _serving(command, signal.SIGQUIT, lambda: _postgres(port, "postgres"), **options)
        )
        self._start_postgres()
        return port

    @cached_property
    def _mariadb_port(self):
        install = needs.program("mariadb-install-db")
        server = needs.program("mariadbd", "/usr/sbin/mariadbd")
        folder, port = self._folder(), free_port()
        common = [
            *("--no-defaults", f"--datadir={folder}/data", "--skip-name-resolve"),
            *("--innodb-log-file-size=8M", "--innodb-flush-log-at-trx-commit=0"),
        ]
        _set_up([install, *common, "--auth-root-authentication-method=normal", "--skip-test-db"])
        (folder / "start.sql").write_text(
            f"CREATE USER {USER}@'%' IDENTIFIED BY '{PASSWORD}';\n"
            f"GRANT ALL ON *.* TO {USER}@'%' WITH GRANT OPTION;\n"
        )
        served = [
            *("--bind-address=127.0.0.1", f"--port={port}", f"--socket={folder}/socket"),
            *(f"--init-file={folder}/start.sql", "--default-time-zone=-05:00"),
            *(["--user=root"] if os.geteuid() == 0 else []),
        ]
        command = [server, *common, *served]
        self._stack.enter_context(
            _serving(command, signal.SIGKILL, lambda: _mariadb(port, None), cwd=folder)
        )
        return port


DATABASES = Databases()


def _postgres(port, name):
    import psycopg

    url = f"postgresql://{USER}:{PASSWORD}@127.0.0.1:{port}/{name}"
    return psycopg.connect(url, autocommit=True, options="-c TimeZone=UTC")


def _mariadb(port, name):
    import pymysql

    return pymysql.connect(
        host="127.0.0.1",
        port=port,
        user=USER,
        password=PASSWORD,
        database=name,
        autocommit=True,
        ssl_disabled=True,
        client_flag=pymysql.constants.CLIENT.MULTI_STATEMENTS,
        init_command="SET time_zone = '+00:00'",
    )


def _postgres_programs():
    """Debian keeps them off PATH."""
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    if config := shutil.which("pg_config"):
        found = subprocess.run([config, "--bindir"], capture_output=True, text=True)
        folders.insert(0, Path(found.stdout.strip()))
    return Path(needs.program("initdb", *(str(f / "initdb") for f in folders))).resolve().parent


def _set_up(command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


@contextmanager
def _serving(command, stop_signal, connect, **options):
    log = options["cwd"] / "log"
    with log.open("wb") as output:
        server = subprocess.Popen(command, stdout=output, stderr=output, **options)
    try:
        wait_until_ready(lambda: _accepts(connect), log, server)
        yield
    finally:
        server.send_signal(stop_signal)
        server.wait()


def _accepts(connect):
    with suppress(Exception), closing(connect()):
        return True
    return False
