"""The sources that users have connected. Each function is one step of a transaction."""

import json
from collections.abc import Callable
from dataclasses import asdict, replace

import sqlalchemy as sa

from tallytree_runtime.clock import now_micros
from tallytree_runtime.identity import Principal
from tallytree_runtime.storage.ownership import of_user, owned_by, user_values
from tallytree_runtime.storage.prepared import Prepared
from tallytree_sqlgen.importing.options import FileOptions
from tallytree_sqlgen.sources.model import Setup, SetupKey, Source
from tallytree_sqlgen.tables import source_setups, sources
from tallytree_sqlgen.uploads.store import UPLOAD_COLUMNS, delete_of_source, upload_of
from tallytree_sqlgen.uploads.tables import uploads

_FIELDS = ("source_id", "name", "kind", "location", "secret_url", "by_operator", "created_at")
_WITH_UPLOADS = sa.select(*(sources.c[name] for name in _FIELDS), *UPLOAD_COLUMNS).outerjoin(
    uploads,
    sa.and_(*(uploads.c[name] == sources.c[name] for name in ("tenant", "subject", "source_id"))),
)
_OF_USER = _WITH_UPLOADS.where(of_user(sources)).order_by(sources.c.created_at)
_OWN = Prepared(_OF_USER)
_NAMED = Prepared(
    _OF_USER.where(
        (sources.c.source_id == sa.bindparam("named")) | (sources.c.name == sa.bindparam("named"))
    )
)
_SETUP = Prepared(
    source_setups.select().where(
        *(key == sa.bindparam(key.name) for key in source_setups.primary_key)
    )
)


def own_sources(connection: sa.Connection, principal: Principal, named: str = "") -> list[Source]:
    """All of them, oldest first, or those with `named` as their id or name."""
    rows = (_NAMED if named else _OWN).rows(connection, user_values(principal, named=named))
    return [Source(**dict(zip(_FIELDS, row, strict=False)), upload=upload_of(row)) for row in rows]


def insert_source(connection: sa.Connection, principal: Principal, source: Source) -> None:
    row = {name: getattr(source, name) for name in _FIELDS}
    connection.execute(sources.insert(), principal.key | row)


def update_source(connection: sa.Connection, principal: Principal, source: Source) -> None:
    changes = {
        name: getattr(source, name) for name in ("kind", "location", "secret_url", "by_operator")
    }
    connection.execute(sources.update().where(_source(principal, source)).values(changes))


def delete_source(connection: sa.Connection, principal: Principal, source: Source) -> None:
    connection.execute(sources.delete().where(_source(principal, source)))
    delete_of_source(connection, principal, source.source_id)
    key = SetupKey(principal.tenant, principal.subject, source.source_id)
    connection.execute(source_setups.delete().where(_setup(key)))


def mark_by_operator(connection: sa.Connection, principal: Principal, location: str) -> None:
    at_location = owned_by(sources, principal) & (sources.c.location == location)
    connection.execute(sources.update().where(at_location).values(by_operator=True))


def renew_urls(connection: sa.Connection, renewed: Callable[[str], str]) -> bool:
    """Every user's. Whether any changed."""
    urls = sources.c.secret_url
    stored = connection.execute(sa.select(urls).where(urls.is_not(None))).scalars()
    changes = {old: new for old in set(stored) if (new := renewed(old)) != old}
    for old, new in changes.items():
        connection.execute(sources.update().where(urls == old).values(secret_url=new))
    return bool(changes)


def read_setup(connection: sa.Connection, key: SetupKey) -> Setup:
    row = _SETUP.first(connection, vars(key))
    if row is None:
        return Setup()
    options = FileOptions(**json.loads(row.file_options_json))
    return Setup(options, row.semantic_layer, row.refreshed_at)


def save_file_options(connection: sa.Connection, key: SetupKey, options: FileOptions) -> None:
    _save(connection, key, {"file_options_json": json.dumps(asdict(options))})


def save_semantic_layer(connection: sa.Connection, key: SetupKey, text: str) -> None:
    _save(connection, key, _layer(text))


def save_refresh(connection: sa.Connection, key: SetupKey, time: int) -> None:
    _save(connection, key, {"refreshed_at": time})


def adopt_operators_setup(connection: sa.Connection, key: SetupKey) -> None:
    """A shared source without a setup starts from the one that the operator made for themselves."""
    if connection.execute(source_setups.select().where(_setup(key))).first():
        return
    same = (source_setups.c[name] == sources.c[name] for name in asdict(key))
    own = connection.execute(
        sa.select(source_setups)
        .join(sources, sa.and_(*same))
        .where(sources.c.tenant == key.tenant, sources.c.source_id == key.source_id)
        .where(sources.c.by_operator)
        .order_by(sources.c.created_at)
    ).first()
    if own:
        connection.execute(source_setups.insert(), own._asdict() | asdict(key))


def pass_on_layer(connection: sa.Connection, key: SetupKey, text: str) -> None:
    """For the operator's change to data that a server shares, made while this one does not.

    Otherwise a rule that was set while the server was stopped would not be in force when it starts.
    """
    shared = _setup(replace(key, subject=""))
    connection.execute(source_setups.update().where(shared).values(_layer(text)))


def shared_layers(connection: sa.Connection) -> dict[str, str]:
    """By source id, newest first: every layer that was set on shared data, served or not."""
    columns = source_setups.c
    rows = connection.execute(
        sa.select(columns.source_id, columns.semantic_layer)
        .where(columns.subject == "", columns.layer_set_at > 0)
        .order_by(columns.layer_set_at.desc())
    )
    return {row.source_id: row.semantic_layer for row in rows}


def _layer(text: str) -> dict[str, object]:
    return {"semantic_layer": text, "layer_set_at": now_micros()}


def _save(connection: sa.Connection, key: SetupKey, changes: dict[str, object]) -> None:
    if not connection.execute(source_setups.update().where(_setup(key)).values(changes)).rowcount:
        empty = {"file_options_json": "{}", "semantic_layer": ""}
        connection.execute(source_setups.insert(), asdict(key) | empty | changes)


def _source(principal: Principal, source: Source) -> sa.ColumnElement[bool]:
    return owned_by(sources, principal) & (sources.c.source_id == source.source_id)


def _setup(key: SetupKey) -> sa.ColumnElement[bool]:
    return sa.and_(*(source_setups.c[name] == value for name, value in asdict(key).items()))
