"""The URL of a database server, with its credentials kept apart from what may be shown."""

import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from tallytree.errors import InvalidArgument, NotFound, PermissionDenied, Unavailable

_KINDS = {
    **dict.fromkeys(("postgresql", "postgres"), "postgresql"),
    **dict.fromkeys(("mysql", "mariadb"), "mysql"),
    "trino": "trino",
}
_PORTS = {"postgresql": 5432, "mysql": 3306, "trino": 8080}
_HTTPS_PORTS = (443, 8443)
_HOST = re.compile(r"[\w.:-]*")
# The options that choose which data is reached.
_SHOWN_OPTIONS = ("host", "hostaddr", "port", "dbname", "service", "unix_socket", "schema")
# The options that make the server open nothing but the URL's own host.
HARMLESS_OPTIONS = frozenset({"schema", "sslmode", "channel_binding", "application_name"})


@dataclass(frozen=True)
class ServerUrl:
    kind: str
    host: str
    port: int
    database: str
    user: str = field(repr=False)
    password: str = field(repr=False)
    options: tuple[tuple[str, str], ...] = field(repr=False)

    @property
    def address(self) -> tuple[str, str, int, str]:
        return self.kind, self.host, self.port, self.database

    @property
    def location(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        shown = {name: value for name, value in self.options if name in _SHOWN_OPTIONS}
        place = f"{self.kind}://{host}:{self.port}/{quote(self.database, safe='')}"
        if self.kind == "trino" and "schema" in shown:
            place += f"/{quote(shown.pop('schema'), safe='')}"
        return f"{place}?{urlencode(shown)}" if shown else place

    def unreachable(self, why: str) -> Unavailable:
        return Unavailable(
            "DATA_UNAVAILABLE",
            f"Can't reach {self.location}: {why}. Check the URL, and that the server is running.",
        )

    def login_refused(self) -> PermissionDenied:
        return PermissionDenied(
            "DATA_LOGIN_FAILED",
            f"Can't sign in to {self.location}: the database refused. Add it again with a user "
            "and a password that may read it.",
        )

    def no_such_database(self) -> NotFound:
        return NotFound(
            "DATA_NOT_FOUND",
            f"Can't read {self.location}: the server has no such database. Check its name.",
        )


def parse_url(text: str) -> ServerUrl:
    """No error repeats the text, of which any part may be a misplaced password."""
    scheme = text.partition(":")[0].partition("+")[0].lower()
    if scheme not in _KINDS:
        raise InvalidArgument(
            "NOT_A_DATABASE",
            "Can't connect to that kind of URL. Give a postgresql://, mysql:// or trino:// URL, "
            "or a path.",
        )
    kind = _KINDS[scheme]
    try:
        return _parse(text, kind)
    except ValueError:
        path = "CATALOG/SCHEMA" if kind == "trino" else "DATABASE"
        raise invalid_url(
            f"Write it as {kind}://USER:PASSWORD@HOST:PORT/{path}, and percent-encode "
            "any of / ? # @ , % in a password."
        ) from None


def invalid_url(advice: str) -> InvalidArgument:
    return InvalidArgument("INVALID_LOCATION", f"Can't use the database's URL. {advice}")


def _parse(text: str, kind: str) -> ServerUrl:
    parts = urlsplit(text)
    options = dict(parse_qsl(parts.query, strict_parsing=True))
    user = options.pop("user", unquote(parts.username or ""))
    password = options.pop("password", unquote(parts.password or ""))
    host, database = parts.hostname or "", unquote(parts.path[1:])
    # An unescaped password moves its end into the path, the query or the fragment.
    spilt = "@" in parts.path + parts.query or "#" in text
    printable = all(part.isprintable() for part in (text, unquote(text)))
    located = text.partition(":")[2].startswith("//") and _HOST.fullmatch(host) and database
    if spilt or not printable or not located or parts.port == 0:
        raise ValueError
    port = parts.port or _PORTS[kind]
    if kind == "trino":
        # Trino's names are all in lower case.
        database, *schema = (unquote(name).lower() for name in parts.path.strip("/").split("/"))
        if schema[1:] or not (host and database):
            raise ValueError
        if schema:
            options["schema"] = schema[0]
        asks_for_tls = password or "ssl_ca" in options or parts.scheme.endswith("+https")
        mode = "verify-full" if asks_for_tls or port in _HTTPS_PORTS else "disable"
        if options.setdefault("sslmode", mode) != "disable":
            port = parts.port or _HTTPS_PORTS[0]
    return ServerUrl(kind, host, port, database, user, password, tuple(sorted(options.items())))
