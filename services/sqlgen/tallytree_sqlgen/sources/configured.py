"""Shares the sources that the server's settings name, as it starts."""

from collections.abc import Sequence
from dataclasses import replace

import sqlalchemy as sa
import structlog

from tallytree_runtime.identity import DEFAULT_TENANT, OPERATOR, Principal
from tallytree_runtime.settings import Settings
from tallytree_sqlgen.sources import store
from tallytree_sqlgen.sources.adding import new_source
from tallytree_sqlgen.sources.locations import configured_place, location_of
from tallytree_sqlgen.sources.model import SetupKey, free_name, source_id_for
from tallytree_sqlgen.sources.moves import Moves, shared_twice
from tallytree_sqlgen.sources.opening import Opener
from tallytree_sqlgen.sources.stranded_rules import carry_rules_over

_SERVER = Principal(DEFAULT_TENANT, "server", frozenset({OPERATOR}))

log = structlog.get_logger()


async def share_configured(opener: Opener, settings: Settings) -> None:
    """The first is the default."""
    access, moves = opener.access, Moves(settings.moved_data)
    # By each id that its data has had.
    locations: dict[str, str] = {}
    for entry in settings.data:
        places = moves.places_of(configured_place(entry))
        ids, location = list(map(source_id_for, places)), location_of(places[-1])
        if earlier := locations.get(ids[0]):
            if earlier != location:
                raise shared_twice(earlier, location)
            continue
        locations |= dict.fromkeys(ids, location)
        taken = {source.name for source in access.shared_with(_SERVER)}
        source = replace(
            new_source(places[-1], entry, "", taken),
            source_id=ids[0],
            name=free_name(places[0], taken),
            shared=True,
            is_default=not taken,
        )
        source = await opener.recognise(_SERVER, source)
        await opener.database.write(_gather_setup, ids)
        await opener.read(_SERVER, source)
        access.share(source)
    for location in moves.destinations - set(locations.values()) if locations else ():
        log.warning("TALLYTREE_MOVED_DATA ends at data that is not shared", location=location)
    await carry_rules_over(opener, _SERVER, locations)


def _gather_setup(connection: sa.Connection, ids: Sequence[str]) -> None:
    """The newest layer holds, though it was set before the move was declared."""
    keys = [SetupKey(DEFAULT_TENANT, "", source_id) for source_id in ids]
    for key in keys:
        store.adopt_operators_setup(connection, key)
    layers = store.shared_layers(connection)
    newest = next((source_id for source_id in layers if source_id in ids), ids[0])
    if newest != ids[0]:
        store.save_semantic_layer(connection, keys[0], layers[newest])
