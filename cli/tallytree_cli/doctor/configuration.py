"""Checks of the settings, and of the home."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

from dotenv import dotenv_values

from tallytree.addresses import port_of
from tallytree_cli.connecting.hosting import SERVICES
from tallytree_cli.doctor.findings import Finding, Verdict, failed, ok, warning
from tallytree_runtime.access.checks import check_access
from tallytree_runtime.dialing import tls_of
from tallytree_runtime.home import prepare_home
from tallytree_runtime.model.endpoint import read_image_endpoint
from tallytree_runtime.settings import Settings

_PREFIX = "TALLYTREE_"
_MEGABYTE = 1024 * 1024
_LEAST_FREE, _LITTLE_FREE = 50 * _MEGABYTE, 1000 * _MEGABYTE
# An upload is in the store, in its log, in a file and in the database made of that file.
_COPIES_OF_AN_UPLOAD = 4


def unknown_names() -> Iterator[Finding]:
    """Settings ignore them silently. Their values are never shown: one may be a misspelt key."""
    known = [name.upper() for name in Settings.model_fields]
    for name in sorted({*os.environ, *_names_in_dotenv()}):
        prefix, _, rest = name.upper().partition("_")
        if f"{prefix}_" != _PREFIX:
            if not (rest in known and get_close_matches(f"{prefix}_", [_PREFIX], cutoff=0.85)):
                continue
        elif rest in known:
            continue
        message = "It is not a setting, and has no effect."
        if near := get_close_matches(rest, known, n=1, cutoff=0.8):
            verdict = failed("UNKNOWN_SETTING", message, f"Did you mean {_PREFIX}{near[0]}?")
        else:
            verdict = warning("UNKNOWN_SETTING", message, "Remove it, or see docs/settings.md.")
        yield Finding("settings", name, verdict)


def check_settings(settings: Settings) -> Verdict:
    """What a service would refuse to start with, or a client to connect with."""
    for name in ("server", *(f"{service}_address" for service in SERVICES)):
        if address := getattr(settings, name):
            port_of(address, _PREFIX + name.upper())
    if tls := tls_of(settings):
        tls.load()
    read_image_endpoint(settings)
    if not settings.server:
        check_access(settings, SERVICES)
    for name in ("prompts_dir", "skills_dir", "themes_dir"):
        if (folder := getattr(settings, name)) and not folder.expanduser().is_dir():
            message = f"There is no folder {folder}, so only what is built in is used."
            return warning("FOLDER_MISSING", message, f"Correct {_PREFIX}{name.upper()}.")
    return ok("They are valid.")


def check_home(settings: Settings) -> Verdict:
    home = prepare_home(settings)
    with tempfile.TemporaryFile(dir=home) as probe:
        probe.write(b"\0")
        probe.flush()
        os.fsync(probe.fileno())
    secret_files = [*home.glob("*.sqlite"), *home.glob("service.key")]
    exposed = [path.name for path in secret_files if path.stat().st_mode & 0o004]
    if os.name == "posix" and exposed and home.stat().st_mode & 0o001:
        message = f"Every user of this machine can read {', '.join(sorted(exposed))} in {home}."
        return warning("HOME_EXPOSED", message, f"Run: chmod 700 {home}")
    return ok(f"{home} can be written.")


def check_disk(settings: Settings) -> Verdict:
    folder = next(path for path in (settings.home, *settings.home.parents) if path.exists())
    free = shutil.disk_usage(folder).free
    message = f"{free // _MEGABYTE:,} MB are free."
    advice = "Make room, or set TALLYTREE_HOME to a folder on a larger disk"
    if free < _LEAST_FREE:
        return failed("DISK_FULL", message, f"{advice}.")
    if free < _LITTLE_FREE:
        return warning("DISK_LOW", message, f"{advice}.")
    if free < _COPIES_OF_AN_UPLOAD * settings.max_upload_megabytes * _MEGABYTE:
        message += " The largest upload that is allowed may not fit."
        return warning("DISK_LOW", message, f"{advice}, or lower TALLYTREE_MAX_UPLOAD_MEGABYTES.")
    return ok(message)


def _names_in_dotenv() -> list[str]:
    try:
        return list(dotenv_values(Path(".env"), encoding="utf-8-sig", interpolate=False))
    except (OSError, UnicodeDecodeError):
        return []
