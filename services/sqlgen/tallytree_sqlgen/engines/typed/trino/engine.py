"""One schema of a Trino catalog as an engine."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from trino.auth import BasicAuthentication
from trino.dbapi import Connection

from tallytree_sqlgen.engines.typed.engine import TypedEngine
from tallytree_sqlgen.engines.typed.session import CONNECT_SECONDS, Session
from tallytree_sqlgen.engines.typed.trino.session import TrinoSession
from tallytree_sqlgen.engines.typed.trino.transport import Transport
from tallytree_sqlgen.engines.urls import ServerUrl, invalid_url

_SSL_MODES = ("disable", "require", "verify-full")
_OPTIONS = frozenset({"schema", "sslmode", "ssl_ca"})


@dataclass(frozen=True)
class Trino(TypedEngine):
    url: ServerUrl
    # Whether it may use this machine's proxies, authorities and .netrc.
    borrows_credentials: bool

    # A statement may wait in a queue, and for a metastore.
    statement_seconds = 30.0

    @property
    def location(self) -> str:
        return self.url.location

    @contextmanager
    def connect(self, seconds: float) -> Iterator[Session]:
        url, options = self.url, self._options()
        with Transport() as http:
            http.trust_env = self.borrows_credentials
            http.verify = options["sslmode"] == "verify-full" and options.get("ssl_ca", True)
            connection = Connection(
                host=f"[{url.host}]" if ":" in url.host else url.host,
                port=url.port,
                user=url.user,
                auth=BasicAuthentication(url.user, url.password) if url.password else None,
                catalog=url.database,
                schema=options["schema"],
                source="tallytree",
                timezone="UTC",
                session_properties={"query_max_run_time": f"{math.ceil(seconds * 1000)}ms"},
                http_scheme="http" if options["sslmode"] == "disable" else "https",
                http_session=http,
                request_timeout=(CONNECT_SECONDS, seconds + CONNECT_SECONDS),
                legacy_prepared_statements=False,
            )
            yield TrinoSession(connection, url, seconds)

    def _options(self) -> dict[str, str]:
        url, options = self.url, dict(self.url.options)
        if not (url.user and options.get("schema")):
            raise invalid_url("Trino needs all of trino://USER@HOST:PORT/CATALOG/SCHEMA.")
        if options["sslmode"] not in _SSL_MODES or options.keys() - _OPTIONS:
            raise invalid_url(
                "Trino takes the options ssl_ca and sslmode, which is one of "
                f"{', '.join(_SSL_MODES)}."
            )
        if url.password and options["sslmode"] == "disable":
            raise invalid_url("Trino takes a password only over HTTPS. Remove sslmode=disable.")
        if "ssl_ca" in options and not Path(options["ssl_ca"]).is_file():
            raise invalid_url("Its ssl_ca is no file on the server. Check the path.")
        return options
