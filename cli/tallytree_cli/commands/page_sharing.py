"""`page share`."""

from typing import Annotated, Any

import typer

from tallytree.sqlgen.v1 import sqlgen_pb2 as pb
from tallytree_cli.commands.options import JsonOption, PageArgument, bad_usage
from tallytree_cli.connecting.client import connect
from tallytree_cli.display.terminal import counted, note, one_line, print_json, say
from tallytree_cli.pages import exporting
from tallytree_cli.references import all_sources, find_page

_USERS_NAMED = 3


def share(
    page_id: PageArgument,
    users: Annotated[
        list[str] | None, typer.Option("--user", metavar="NAME", help="Repeat it for more users.")
    ] = None,
    everyone: Annotated[bool, typer.Option("--everyone", help="All in your tenant.")] = False,
    private: Annotated[bool, typer.Option("--private", help="Stop sharing it.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Set who else may run a page, each with their own rights. With no option, show who may."""
    if private and (users or everyone):
        raise bad_usage("--private can't be combined with --user or --everyone.")
    with connect(["sqlgen"]) as client:
        page = find_page(client, page_id)
        if users or everyone or private:
            sharing = pb.Sharing(everyone=everyone, users=users)
            request = pb.SharePageRequest(page_id=page.page_id, sharing=sharing)
            page = client.sqlgen.SharePage(request).page
        is_open = any(s.shared and s.source_id == page.source_id for s in all_sources(client))
    if as_json:
        print_json(summary_json(page))
        return
    words = in_words(page, len(page.sharing.users))
    say(one_line(f"{page.title}: {f'shared {words}' if words else 'private'}"))
    if words and page.owned and not is_open:
        note("They can open it only while the server shares its data, or if they add the same.")


def in_words(page: pb.Page, most_named: int = _USERS_NAMED) -> str:
    """Empty for a private page."""
    users = page.sharing.users
    if not page.owned:
        return f"by {page.owner}"
    if page.sharing.everyone:
        return "with everyone"
    if len(users) > most_named:
        return f"with {counted(len(users), 'user')}"
    return f"with {', '.join(users)}" if users else ""


def summary_json(page: pb.Page) -> dict[str, Any]:
    sharing = {"everyone": page.sharing.everyone, "users": list(page.sharing.users)}
    return exporting.summary_json(page) | {
        "owner": page.owner,
        "sharing": sharing if page.owned else None,
    }
