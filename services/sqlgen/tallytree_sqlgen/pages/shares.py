"""Who may see which page, in the store."""

import sqlalchemy as sa

from tallytree.errors import AlreadyExists
from tallytree_runtime.identity import Principal
from tallytree_runtime.storage.ownership import owned_by
from tallytree_runtime.storage.portable import lock
from tallytree_sqlgen.pages.model import Sharing
from tallytree_sqlgen.pages.share_tables import EVERYONE, page_shares
from tallytree_sqlgen.tables import pages


def shared_with(principal: Principal) -> sa.ColumnElement[bool]:
    """Holds for the rows of `pages` that their owners let this user see."""
    same_page = (page_shares.c[name] == pages.c[name] for name in ("tenant", "subject", "page_id"))
    for_them = page_shares.c.viewer.in_((EVERYONE, principal.subject))
    return (pages.c.tenant == principal.tenant) & sa.exists().where(*same_page, for_them)


def find_sharer(connection: sa.Connection, principal: Principal, page_id: str) -> Principal | None:
    """The owner of the page that is shared with this user under that id."""
    owner = sa.select(page_shares.c.subject).where(
        page_shares.c.tenant == principal.tenant,
        page_shares.c.page_id == page_id,
        page_shares.c.viewer.in_((EVERYONE, principal.subject)),
    )
    subject = connection.execute(owner.limit(1)).scalar_one_or_none()
    return Principal(principal.tenant, subject) if subject else None


def find_owner(connection: sa.Connection, principal: Principal, page_id: str) -> Principal:
    """Users may choose their pages' ids, so the caller comes first, and then the oldest page."""
    owners = sa.select(pages.c.subject).where(
        pages.c.tenant == principal.tenant, pages.c.page_id == page_id
    )
    if connection.execute(owners.where(pages.c.subject == principal.subject)).first():
        return principal
    subject = connection.execute(owners.order_by(pages.c.created_at).limit(1)).scalar()
    return Principal(principal.tenant, subject) if subject else principal


def read_sharing(
    connection: sa.Connection, owner: Principal, page_ids: list[str]
) -> dict[str, Sharing]:
    """By page id, for those that are shared."""
    rows = connection.execute(
        sa.select(page_shares.c.page_id, page_shares.c.viewer)
        .where(owned_by(page_shares, owner), page_shares.c.page_id.in_(page_ids))
        .order_by(page_shares.c.viewer)
    )
    viewers: dict[str, list[str]] = {}
    for page_id, viewer in rows:
        viewers.setdefault(page_id, []).append(viewer)
    return {
        page_id: Sharing(EVERYONE in names, tuple(name for name in names if name != EVERYONE))
        for page_id, names in viewers.items()
    }


def save_sharing(
    connection: sa.Connection, owner: Principal, page_id: str, sharing: Sharing
) -> None:
    of_id = (page_shares.c.tenant == owner.tenant) & (page_shares.c.page_id == page_id)
    connection.execute(page_shares.delete().where(of_id, page_shares.c.subject == owner.subject))
    viewers = {*sharing.users, *([EVERYONE] if sharing.everyone else [])}
    if not viewers:
        return
    # Users choose their pages' ids, and a link must lead to one page only.
    lock(connection, "page", owner.tenant, page_id)
    if connection.execute(sa.select(page_shares.c.subject).where(of_id).limit(1)).first():
        raise AlreadyExists(
            "PAGE_ID_TAKEN", "Another user has shared a page with this id. Build yours again."
        )
    rows = [owner.key | {"page_id": page_id, "viewer": viewer} for viewer in viewers]
    connection.execute(page_shares.insert(), rows)
