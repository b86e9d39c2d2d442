"""`backup` and `restore`. They work on the stores themselves, not through a server."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tallytree.addresses import is_local
from tallytree_cli.commands.options import JsonOption, bad_usage
from tallytree_cli.connecting.hosting import SERVICES
from tallytree_cli.display.listings import show_listing
from tallytree_cli.display.terminal import counted, note, print_json, say
from tallytree_runtime.settings import Settings, load_settings

if TYPE_CHECKING:
    from tallytree_cli.backups.manifest import Manifest
    from tallytree_cli.stores import Store


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The ZIP file to write.")],
    as_json: JsonOption = False,
) -> None:
    """Save every user's data in one file. Tallytree may go on serving."""
    from tallytree_cli.backups.saving import save_backup

    if str(file) == "-":
        raise bad_usage("A backup is written to a file, not to standard output. Name one.")
    settings = load_settings()
    with _stores(settings) as stores:
        manifest = save_backup(settings, stores, file)
    if as_json:
        print_json(_to_json(file, manifest))
        return
    _show(manifest, stores)
    say(f"Wrote {file}: {_contents(manifest)}, in {file.stat().st_size / 1e6:,.1f} MB.")
    note("It holds every user's data, unencrypted, but no data that is connected by path or URL.")


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `backup` wrote.")],
    as_json: JsonOption = False,
) -> None:
    """Fill an empty home, or the empty database in TALLYTREE_DATABASE_URL, from a backup."""
    from tallytree_cli.backups.restoring import restore_backup

    settings = load_settings()
    with _stores(settings) as stores:
        restored = restore_backup(settings, stores, file)
    manifest = restored.manifest
    if as_json:
        print_json(_to_json(file, manifest) | {"kept_files": list(map(str, restored.kept))})
    else:
        _show(manifest, stores)
        say(
            f"Restored {_contents(manifest)}, as of {manifest.created.astimezone():%Y-%m-%d %H:%M}."
        )
    for path in restored.kept:
        note(
            f"Kept {path}, which differs from the backup's. Unzip the backup for that one.",
            "yellow",
        )


@contextmanager
def _stores(settings: Settings) -> Iterator[list[Store]]:
    from tallytree_cli.stores import find_store

    with ExitStack() as stack:
        stores = [stack.enter_context(closing(find_store(settings, name))) for name in SERVICES]
        # This machine's home would pass for the server's.
        if settings.server and not is_local(settings.server) and any(s.file for s in stores):
            raise bad_usage(
                "A backup is made and restored where the stores are, not through TALLYTREE_SERVER. "
                "Run this on the server, or set its TALLYTREE_DATABASE_URL, or unset the server."
            )
        yield stores


def _show(manifest: Manifest, stores: list[Store]) -> None:
    rows = []
    for store in stores:
        saved = manifest.stores.get(store.service)
        rows.append([store.service, f"{saved.rows:,}" if saved else "none", store.location])
    show_listing(["STORE", "ROWS", "PLACE"], rows, cut_last=False)


def _contents(manifest: Manifest) -> str:
    return f"{counted(len(manifest.stores), 'store')} and {counted(len(manifest.files), 'file')}"


def _to_json(file: Path, manifest: Manifest) -> dict[str, Any]:
    return {
        "file": str(file),
        "size_bytes": file.stat().st_size,
        "create_time": manifest.model_dump(mode="json", include={"created"})["created"],
        "tallytree": manifest.tallytree,
        "stores": {
            service: {"revision": store.revision, "rows": store.rows}
            for service, store in manifest.stores.items()
        },
        "file_count": len(manifest.files),
    }
