"""The data folder, and the key that the processes which share it know each other by."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from tallytree.errors import FailedPrecondition
from tallytree_runtime.settings import Settings

_KEY_FILE = "service.key"


def prepare_home(settings: Settings) -> Path:
    """Create the data folder, readable by its owner alone."""
    try:
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as failure:
        raise _unusable(settings, failure) from None
    # A folder that holds other things is not ours to close, and a mounted one may not let us.
    with suppress(OSError):
        if not any(settings.home.iterdir()):
            settings.home.chmod(0o700)
    return settings.home


def read_service_key(settings: Settings) -> str | None:
    """The configured key, else the home's, if this process may read it."""
    if settings.service_key:
        return settings.service_key.get_secret_value()
    try:
        return (settings.home / _KEY_FILE).read_text().strip() or None
    except OSError:
        return None


def ensure_service_key(settings: Settings) -> str:
    """Like `read_service_key`, but makes the home's key if there is none."""
    if key := read_service_key(settings):
        return key
    path = prepare_home(settings) / _KEY_FILE
    try:
        with tempfile.NamedTemporaryFile("w", dir=settings.home) as draft:
            draft.write(secrets.token_hex(32))
            draft.flush()
            os.fsync(draft.fileno())
            # Services start together. A link appears whole, and only the first one succeeds.
            with suppress(FileExistsError):
                os.link(draft.name, path)
        return path.read_text().strip()
    except OSError as failure:
        raise _unusable(settings, failure) from None


def _unusable(settings: Settings, failure: OSError) -> FailedPrecondition:
    return FailedPrecondition(
        "HOME_UNUSABLE",
        f"Can't keep data in {settings.home}: {failure.strerror}. "
        "Set TALLYTREE_HOME to a folder that you can write to.",
    )
