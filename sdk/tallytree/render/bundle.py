"""Vega, Vega-Lite and vega-embed as one script. Building it takes seconds, so it is cached."""

import hashlib
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from tallytree.render.apart import run_apart


@cache
def vega_bundle() -> str:
    path = user_cache_path("tallytree") / f"vega-{version('vl-convert-python')}.js"
    with suppress(OSError, UnicodeDecodeError):
        checksum, _, script = path.read_bytes().decode().partition("\n")
        if checksum == _checksum_line(script):
            return script

    script = run_apart(_build)
    # Without a cache the next page is only slower.
    with suppress(OSError):
        _store(path, f"{_checksum_line(script)}\n{script}")
    return script


def _build() -> str:
    import vl_convert

    return vl_convert.javascript_bundle()  # type: ignore[call-arg]  # Its stub lacks the default.


def _checksum_line(script: str) -> str:
    """Heads the cached file, so that a damaged one is built again and not put in every page."""
    return f"// sha256 {hashlib.sha256(script.encode()).hexdigest()}"


def _store(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(text.encode())
        draft.replace(path)
