"""Decides what adding a location comes to: a new source, or one that the caller has already."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tallytree.errors import AlreadyExists
from tallytree_runtime.clock import now_micros
from tallytree_runtime.identity import OPERATOR, Principal
from tallytree_runtime.storage.receipts import RequestKey
from tallytree_sqlgen.importing.options import FileOptions
from tallytree_sqlgen.sources.access import Access
from tallytree_sqlgen.sources.locations import Place, location_of
from tallytree_sqlgen.sources.model import Source, free_name, source_id_for


@dataclass(frozen=True)
class Addition:
    location: str = field(repr=False)
    name: str
    # None keeps those of a source that is there already.
    options: FileOptions | None
    key: RequestKey | None


def source_to_add(
    access: Access, principal: Principal, own: Sequence[Source], place: Place, addition: Addition
) -> Source:
    """A new source, or the one that the caller has there already, brought up to date."""
    name, location = addition.name, location_of(place)
    by_operator = OPERATOR in principal.roles
    if isinstance(place, Path):
        by_operator |= any(s.by_operator and s.location == location for s in own)
    for source in access.visible(principal, own):
        if source.location != location or name not in ("", source.name):
            continue
        if isinstance(place, Path):
            return replace(source, by_operator=by_operator)
        if source.shared or not place.user:
            return source
        # Trust belongs to the very URL that the operator gave.
        by_operator |= source.by_operator and not source.is_sealed and source.place == place
        return replace(source, secret_url=addition.location, by_operator=by_operator)
    if any(source.name == name for source in own):
        raise AlreadyExists(
            "SOURCE_NAME_TAKEN", f"You already have a source named {name!r}. Choose another."
        )
    taken = {source.name for source in (*own, *access.shared_with(principal))}
    return replace(new_source(place, addition.location, name, taken), by_operator=by_operator)


def new_source(place: Place, given: str, name: str, taken: set[str]) -> Source:
    return Source(
        source_id_for(place, name),
        name or free_name(place, taken),
        location_of(place),
        now_micros(),
        secret_url=None if isinstance(place, Path) else given,
    )
