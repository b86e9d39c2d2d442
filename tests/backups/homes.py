"""Runs the two commands on a home, and looks at what it holds without their help."""

import hashlib
import json
from zipfile import ZipFile

import sqlalchemy as sa

from tests.cli.in_process import InProcess
from tests.support.hosting import SERVICES
from tests.support.stores import looking_into, store_of


def new_home(path, kind="sqlite"):
    store_of(path, kind)
    return path


def run(home, *arguments, **settings):
    return InProcess(home.parent, home=home, **settings).run(*arguments)


def succeed(home, *arguments, **settings):
    finished = run(home, *arguments, "--json", **settings)
    assert finished.code == 0, finished.stderr
    return finished.json


def refusal(home, *arguments, **settings):
    finished = run(home, *arguments, "--json", **settings)
    assert finished.code != 0
    return finished.json["problem"]["reason"]


def all_rows(home):
    """Of every table that the databases themselves list."""
    found = {}
    for service in SERVICES:
        with looking_into(home, service) as connection:
            for name in sa.inspect(connection).get_table_names():
                rows = connection.execute(sa.select(sa.text("*")).select_from(sa.table(name)))
                found[name] = set(map(tuple, rows))
    return found


def all_files(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def rewrite(path, change, *, vouch=True):
    """Apply `change(manifest, members)`. With `vouch`, the checksums and counts agree with it."""
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members.pop("manifest.json"))
    change(manifest, members)
    if vouch:
        manifest["members"] = {
            name: {"size": len(content), "sha256": hashlib.sha256(content).hexdigest()}
            for name, content in members.items()
        }
        for service, store in manifest["stores"].items():
            for name, table in store["tables"].items():
                table["rows"] = members.get(f"stores/{service}/{name}.jsonl", b"").count(b"\n")
    with ZipFile(path, "w") as archive:
        for name, content in (members | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
