"""Reads a store's URL. No message repeats it, since it may hold a password."""

import sqlalchemy as sa

from tallytree.errors import InvalidArgument

_KINDS = {
    "postgresql": "postgresql",
    "postgres": "postgresql",
    "mysql": "mysql",
    "mariadb": "mysql",
}
_NEEDS_POSTGRES = ("orchestrator", "graphstore", "memory")


def parse_store_url(variable: str, text: str, service: str) -> sa.URL:
    """The URL, with `postgresql` or `mysql` as its driver's name."""

    def invalid(why: str) -> InvalidArgument:
        return InvalidArgument("INVALID_SETTING", f"{variable} is not valid: {why}.")

    # Otherwise the rest of the password would pass for the host, and be shown.
    if text.count("@") > 1:
        raise invalid("write each @ in the user's name or the password as %40")
    try:
        url = sa.make_url(text.strip())
    except (sa.exc.ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in _KINDS or not url.database:
        raise invalid("write postgresql://USER:PASSWORD@HOST/DATABASE, or leave it unset")
    kind = _KINDS[url.get_backend_name()]
    if kind == "mysql" and service in _NEEDS_POSTGRES:
        raise invalid(
            f"the {service} store needs PostgreSQL. Only TALLYTREE_SQLGEN_DATABASE_URL may be MySQL"
        )
    return url.set(drivername=kind)


def place_of(url: sa.URL, service: str) -> str:
    shown = sa.URL.create(url.drivername, host=url.host, port=url.port, database=url.database)
    return f"the {service} store at {shown}"
