"""Where the server keeps shared data is only its operator's business, in errors too."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tallytree.errors import TallytreeError
from tallytree_runtime.identity import OPERATOR, Principal
from tallytree_sqlgen.sources.model import Source

# A driver's own words may hold the host, and the usual advice is for whoever gave the location.
_TROUBLES = {
    "DATA_NOT_FOUND": "its data is not where the server expects it",
    "DATA_UNAVAILABLE": "its database is out of reach",
    "DATA_LOGIN_FAILED": "its database refused the server's sign-in",
}


def location_for(principal: Principal, source: Source) -> str:
    if not _is_withheld(principal, source):
        return source.location
    place = source.place
    return f"shared:{place.name if isinstance(place, Path) else place.kind}"


@contextmanager
def withholding_location(principal: Principal, source: Source) -> Iterator[None]:
    try:
        yield
    except TallytreeError as error:
        if not _is_withheld(principal, source):
            raise
        # A new one, since others who waited for the same reading are given the same error.
        raise type(error)(error.reason, _reworded(error, source), **error.facts) from None


def _is_withheld(principal: Principal, source: Source) -> bool:
    return source.shared and OPERATOR not in principal.roles


def _reworded(error: TallytreeError, source: Source) -> str:
    if trouble := _TROUBLES.get(error.reason):
        return f"Can't read {source.name!r}: {trouble}. Try later, or tell the server's operator."
    place = source.place
    if not isinstance(place, Path):
        return error.message.replace(source.location, repr(source.name))
    message = error.message
    # An imported copy is in another folder.
    for folder in {place.parent, Path(source.engine.location).parent if source.engine else None}:
        if folder and folder != folder.parent:
            message = message.replace(f"{folder}/", "")
    return message
