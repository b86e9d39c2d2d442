"""Serves the modules that draw a page, which exported files carry too, and Vega."""

import gzip
import hashlib
import threading
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from fastapi import APIRouter, Request, Response

from tallytree.errors import NotFound
from tallytree.render.bundle import vega_bundle

router = APIRouter()

_VEGA = "vega.js"
_MEDIA_TYPES = {"js": "text/javascript", "css": "text/css", "txt": "text/plain"}
_FOLDER = files("tallytree.render") / "web"
# Two browsers that come at once would each spend seconds on building Vega.
_BUILDING = threading.Lock()


@dataclass(frozen=True)
class _Asset:
    plain: bytes
    compressed: bytes
    tag: str


@router.get("/render/{name}")
def renderer_file(name: str, request: Request) -> Response:
    asset = _asset(name)
    # A browser keeps its copy and asks whether it still holds, so an upgrade shows at once.
    headers = {"ETag": asset.tag, "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
    if asset.tag in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    media_type = _MEDIA_TYPES[name.rpartition(".")[2]]
    if "gzip" in request.headers.get("accept-encoding", ""):
        headers["Content-Encoding"] = "gzip"
        return Response(asset.compressed, headers=headers, media_type=media_type)
    return Response(asset.plain, headers=headers, media_type=media_type)


def _asset(name: str) -> _Asset:
    if name == _VEGA:
        with _BUILDING:
            return _vega()
    if name not in (entry.name for entry in _FOLDER.iterdir()):
        raise NotFound("FILE_NOT_FOUND", "The renderer has no such file. Reload the page.")
    return _packed((_FOLDER / name).read_bytes())


@cache
def _vega() -> _Asset:
    return _packed(vega_bundle().encode())


def _packed(content: bytes) -> _Asset:
    tag = f'W/"{hashlib.sha256(content).hexdigest()[:32]}"'
    return _Asset(content, gzip.compress(content, 6, mtime=0), tag)
