"""A real one-node Trino on loopback. It takes any user over HTTP, and a password over HTTPS."""

import hashlib
import os
import re
import secrets
import subprocess
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

import sqlglot
import trustme
from sqlglot import exp

from tallytree_sqlgen.catalog.reading import read_catalog
from tallytree_sqlgen.engines.choice import server_engine
from tallytree_sqlgen.engines.urls import parse_url
from tests.support import needs
from tests.support.hosting import free_port
from tests.support.waiting import wait_until_ready

USER, PASSWORD = "tester", "s3cret-of-the-tests"


class Schema:
    """Like a `Database` of the other engines."""

    dialect = "trino"

    def __init__(self, server, catalog, name):
        self._where = {"port": server.port, "catalog": catalog, "schema": name}
        self.location = f"trino://{USER}@127.0.0.1:{server.port}/{catalog}/{name}"
        self.engine = server_engine(parse_url(self.location), by_operator=False)

    def rows(self, sql):
        from trino.dbapi import connect

        with closing(connect("127.0.0.1", user=USER, timezone="UTC", **self._where)) as connection:
            return list(map(tuple, connection.cursor().execute(sql).fetchall()))

    def catalog(self):
        return read_catalog(self.engine)

    def run(self, query, max_rows=100_000):
        return self.engine.run(query, max_rows, 120).fetch()


class Trino:
    def __init__(self, folder):
        self.port, self.https_port = free_port(), free_port()
        self.authority = folder / "authority.pem"
        self._numbers = count(1)

    def schema(self, catalog, name):
        return Schema(self, catalog, name)

    def create(self, *statements):
        name = f"s{next(self._numbers)}"
        schema = self.schema("memory", name)
        for statement in (f"CREATE SCHEMA {name}", *statements):
            schema.rows(statement)
        return schema

    def create_like(self, script):
        """From a script for PostgreSQL. Trino has no keys, and converts no inserted value."""
        types, rows = {}, {}
        for statement in sqlglot.parse(script, "postgres"):
            if isinstance(statement, exp.Create):
                columns = statement.find_all(exp.ColumnDef)
                types[_sql(statement.this.this)] = {_sql(c.this): _type(c.kind) for c in columns}
            elif isinstance(statement, exp.Insert):
                rows.setdefault(_sql(statement.this), []).extend(statement.expression.expressions)
        return self.create(*(_table(name, types[name], rows[name]) for name in types))


def _sql(node):
    return node.sql("trino", comments=False)


def _type(kind):
    return _sql(kind).replace("TIMESTAMP", "TIMESTAMP(6)")


def _table(name, types, rows):
    def cast(value, kind):
        text = _sql(value)
        if kind.startswith("TIMESTAMP"):
            text = re.sub(r"(?<=\d)T", " ", text).replace("Z'", " UTC'")
        return f"CAST({text} AS {kind})"

    cells = (", ".join(map(cast, row.expressions, types.values())) for row in rows)
    values = ", ".join(f"ROW({row})" for row in cells)
    return f"CREATE TABLE {name} AS SELECT * FROM (VALUES {values}) AS t ({', '.join(types)})"


@contextmanager
def trino_server(folder):
    program, server, log = needs.program("trino-server"), Trino(folder), folder / "log"
    prefix = Path(program).resolve().parents[1]
    _configure(server, folder, prefix / "opt/trino-server/plugin")
    # Its own Java comes first.
    environment = os.environ | {"PATH": f"{prefix}/bin:{os.environ['PATH']}"}
    command = ["sh", program, "run", "--etc-dir", folder / "etc", "--data-dir", folder]
    with log.open("wb") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, env=environment)
    try:
        wait_until_ready(lambda: b"SERVER STARTED" in log.read_bytes(), log, process, seconds=280)
        wait_until_ready(lambda: _has_a_node(server), log, process)
        yield server
    finally:
        # The launcher has become the JVM itself.
        process.kill()
        process.wait()


def _has_a_node(server):
    """For a moment after it has started, it has nowhere to run a query."""
    from trino.exceptions import TrinoQueryError

    try:
        server.schema("tpch", "tiny").rows("SELECT max(name) FROM region")
    except TrinoQueryError as failure:
        if failure.error_name != "NO_NODES_AVAILABLE":
            raise
        return False
    return True


def _configure(server, folder, plugins):
    authority, salt = trustme.CA(), secrets.token_bytes(16)
    authority.cert_pem.write_to_path(server.authority)
    certificate = authority.issue_cert("127.0.0.1")
    certificate.private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
    digest = hashlib.pbkdf2_hmac("sha1", PASSWORD.encode(), salt, 1000, 64)
    files = {
        "config.properties": f"""coordinator=true plugin.dir=plugins
            http-server.http.port={server.port} discovery.uri=http://127.0.0.1:{server.port}
            http-server.https.enabled=true http-server.https.port={server.https_port}
            http-server.https.keystore.path={folder}/server.pem http-server.log.enabled=false
            http-server.authentication.type=PASSWORD
            http-server.authentication.allow-insecure-over-http=true
            internal-communication.shared-secret={secrets.token_hex(32)}
            task.concurrency=1 query.max-hash-partition-count=1 query.min-hash-partition-count=1""",
        "node.properties": """node.environment=test node.bind-ip=127.0.0.1
            node.internal-address=127.0.0.1""",
        # Another zone than UTC, which the product has to set for itself.
        "jvm.config": """-Xmx2G -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256M
            -XX:+UseSerialGC -Xms1G -Duser.timezone=America/Lima""",
        "password-authenticator.properties": f"""password-authenticator.name=file
            file.password-file={folder}/etc/passwords""",
        "passwords": f"{USER}:1000:{salt.hex()}:{digest.hex()}",
        "catalog/tpch.properties": "connector.name=tpch",
        "catalog/memory.properties": "connector.name=memory memory.splits-per-node=1",
    }
    (folder / "etc/catalog").mkdir(parents=True)
    for name, lines in files.items():
        (folder / "etc" / name).write_text("\n".join(lines.split()) + "\n")
    (folder / "plugins").mkdir()
    for name in ("tpch", "memory", "password-authenticators"):
        (folder / "plugins" / name).symlink_to(plugins / name)
