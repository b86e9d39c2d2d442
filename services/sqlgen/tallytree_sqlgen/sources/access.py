"""Which sources a caller can see, open and change."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tallytree.errors import FailedPrecondition, PermissionDenied
from tallytree_runtime.identity import DEFAULT_TENANT, OPERATOR, Principal
from tallytree_sqlgen.importing.listing import files_in
from tallytree_sqlgen.sources.locations import Locations, not_allowed, resolved
from tallytree_sqlgen.sources.model import SetupKey, Source
from tallytree_sqlgen.sources.moves import Moves
from tallytree_sqlgen.sources.overlap import overlap


class Access:
    def __init__(self, locations: Locations, moves: Moves) -> None:
        self._locations = locations
        self._moves = moves
        # Never stored: a source is shared for exactly as long as the settings say so.
        self._shared: dict[str, Source] = {}

    def share(self, source: Source) -> None:
        self._shared[source.source_id] = source

    def shared_with(self, principal: Principal) -> Sequence[Source]:
        return list(self._shared.values()) if principal.tenant == DEFAULT_TENANT else ()

    def visible(self, principal: Principal, own: Sequence[Source]) -> list[Source]:
        shared = self.shared_with(principal)
        defaults = [source.source_id for source in shared[:1]]
        own = [s for s in own if not any(_gives_way(s, other) for other in shared)]
        hiding = {key for source in own for key in (source.source_id, source.name)}
        unhidden = (source for source in shared if not {source.source_id, source.name} & hiding)
        return [replace(s, is_default=s.source_id in defaults) for s in (*own, *unhidden)]

    def check(self, principal: Principal, source: Source) -> list[Source]:
        """Blocks, and returns the shared sources whose data this one reaches without their layer.

        Since it was added, the settings may have changed or a file become a link.
        """
        if source.upload:
            return []
        self._check_place(principal, source)
        self._refuse_what_was_left_behind(principal, source)
        if OPERATOR in principal.roles or self._original_of(principal, source):
            return []
        return [shared for shared in self._shared.values() if overlap(source, shared)]

    def _refuse_what_was_left_behind(self, principal: Principal, source: Source) -> None:
        """A copy at the old place would answer for the pages of the data itself."""
        now = self._moves.left_behind.get(source.source_id)
        if now and not source.shared:
            where = f" to {now}" if OPERATOR in principal.roles else ""
            raise FailedPrecondition(
                "SOURCE_MOVED",
                f"The data at {source.location} has moved{where}. Use it where the server shares "
                "it with --data or TALLYTREE_DATA, or add the old place under a name of its own.",
            )

    def _check_place(self, principal: Principal, source: Source) -> None:
        place = source.place
        if not isinstance(place, Path):
            if not _is_trusted(principal, source) and not self._locations.is_allowed(place):
                raise not_allowed(source.location)
            return
        self.check_file(principal, source, place)
        for file in files_in(place) if source.kind == "files" else ():
            self.check_file(principal, source, file)

    def check_file(self, principal: Principal, source: Source, file: Path) -> None:
        path, original = resolved(file), self._original_of(principal, source)
        is_shared = original is not None and path.is_relative_to(original.location)
        if not (_is_trusted(principal, source) or is_shared or self._locations.is_allowed(path)):
            raise not_allowed(str(file))
        self._locations.refuse_own_stores(path)

    def may_change(self, principal: Principal, source: Source) -> bool:
        return OPERATOR in principal.roles or not self._original_of(principal, source)

    def check_may_change(self, principal: Principal, source: Source, what: str) -> None:
        if not self.may_change(principal, source):
            raise PermissionDenied(
                "OPERATOR_REQUIRED",
                f"Can't change the {what} of {source.name!r}: its data is shared with every user. "
                "Ask the server's operator.",
            )

    def setup_key(self, principal: Principal, source: Source) -> SetupKey:
        if original := self._original_of(principal, source):
            return SetupKey(DEFAULT_TENANT, "", original.source_id)
        return SetupKey(principal.tenant, principal.subject, source.source_id)

    def _original_of(self, principal: Principal, source: Source) -> Source | None:
        """The shared source that this one only stands for, and which decides what it hides."""
        shared = self.shared_with(principal)
        if source.shared:
            return source
        if source.by_operator:
            return next((s for s in shared if s.source_id == source.source_id), None)
        if source.upload or source.secret_url or self._locations.is_allowed(source.place):
            return None
        return next((s for s in shared if s.location == source.location), None)


def _gives_way(own: Source, shared: Source) -> bool:
    """After a move: what was added at a former place, or by the operator at the present one."""
    if own.source_id not in shared.ids:
        return False
    is_elsewhere = own.location != shared.location
    return is_elsewhere or (own.by_operator and own.source_id != shared.source_id)


def _is_trusted(principal: Principal, source: Source) -> bool:
    return source.by_operator or source.shared or OPERATOR in principal.roles
