"""Shares the sources that the server's settings name, as it starts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import sqlalchemy as sa
import structlog

from tallytree_runtime.identity import DEFAULT_TENANT, OPERATOR, Principal
from tallytree_sqlgen.semantics.rules import states_rules
from tallytree_sqlgen.sources import store
from tallytree_sqlgen.sources.adding import new_source
from tallytree_sqlgen.sources.layers import layer_path
from tallytree_sqlgen.sources.locations import Place, configured_place, location_of
from tallytree_sqlgen.sources.model import SetupKey, Source, free_name, source_id_for
from tallytree_sqlgen.sources.moves import Moves, unusable
from tallytree_sqlgen.sources.opening import Opener
from tallytree_sqlgen.sources.stranded_rules import carry_rules_over

_SERVER = Principal(DEFAULT_TENANT, "server", frozenset({OPERATOR}))

log = structlog.get_logger()


async def share_configured(opener: Opener, entries: Sequence[str], moves: Moves) -> None:
    """The first is the default."""
    access = opener.access
    for entry in entries:
        place, shared = configured_place(entry), access.shared_with(_SERVER)
        if any(other.location == location_of(place) for other in shared):
            continue
        former = moves.former_places(place)
        source = await opener.recognise(_SERVER, _shared(entry, place, former, shared))
        await opener.database.write(_gather_setup, source.ids)
        await opener.read(_SERVER, source)
        if former and not await opener.layer(_SERVER, source):
            _require_no_layer_left_at(former, source)
        access.share(source)
    shared = access.shared_with(_SERVER)
    for location in moves.destinations - {source.location for source in shared} if shared else ():
        log.warning("TALLYTREE_MOVED_DATA ends at data that is not shared", location=location)
    await carry_rules_over(opener, _SERVER)


def _shared(entry: str, place: Place, former: Sequence[Place], others: Sequence[Source]) -> Source:
    taken, places = {other.name for other in others}, [*former, place]
    first, *later = dict.fromkeys(map(source_id_for, places))
    source = replace(
        new_source(place, entry, "", taken),
        source_id=first,
        later_ids=tuple(later),
        name=free_name(places[0], taken),
        shared=True,
        is_default=not others,
    )
    for other in others:
        if set(other.ids) & set(source.ids):
            same = f"{other.location} and {source.location}"
            raise unusable(f"It makes {same} the same data. Share only one of them.")
    return source


def _gather_setup(connection: sa.Connection, ids: Sequence[str]) -> None:
    keys = [SetupKey(DEFAULT_TENANT, "", source_id) for source_id in ids]
    for key in keys:
        store.adopt_operators_setup(connection, key)
    if len(ids) > 1:
        layers = store.shared_layers(connection)
        if (holder := _holder_of_layer(layers, ids)) != ids[0]:
            store.save_semantic_layer(connection, keys[0], layers[holder])


def _holder_of_layer(newest_first: Mapping[str, str], ids: Sequence[str]) -> str:
    """A layer that was set before the move was declared holds too, but never lifts the rules."""
    holders = [source_id for source_id in newest_first if source_id in ids]
    if ids[0] in holders:
        del holders[holders.index(ids[0]) + 1 :]
    with_rules = [holder for holder in holders if states_rules(newest_first[holder])]
    return (with_rules or holders or ids)[0]


def _require_no_layer_left_at(former: Sequence[Place], source: Source) -> None:
    for file in (layer_path(place) for place in former if isinstance(place, Path)):
        if file.exists():
            place = source.place
            moved = "Store it with `tallytree source describe --set` before the move"
            if isinstance(place, Path):
                moved = f"Move it to {layer_path(place)}"
            raise unusable(f"{file} was left behind, and may hold rules. {moved}, or delete it.")
