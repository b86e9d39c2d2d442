"""Keeps other sites' pages from using the gateway through a visitor's browser."""

import re

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from tallytree.addresses import is_loopback
from tallytree.errors import PermissionDenied
from tallytree_runtime.settings import Settings

_PORT = re.compile(r":[0-9]*$")


def own_origin(request: HTTPConnection, settings: Settings) -> str:
    """As the browser sees it. Behind a proxy, only the public URL knows the scheme."""
    host = request.headers.get("host", "").lower()
    if settings.public_url and settings.public_url.partition("://")[2] == host:
        return settings.public_url
    return f"{request.scope['scheme']}://{host}"


def is_from_own_page(request: HTTPConnection, settings: Settings) -> bool:
    """Also true of a followed link, and of a program, which sends neither header."""
    if origin := request.headers.get("origin"):
        return origin in (settings.public_url, own_origin(request, settings))
    site = request.headers.get("sec-fetch-site", "none")
    return site in ("same-origin", "none") or request.scope["method"] in ("GET", "HEAD")


class OriginCheck:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, settings = HTTPConnection(scope), self._settings
        # Any site can point a name of its own at 127.0.0.1, and so become the same origin.
        hostname = _PORT.sub("", request.headers.get("host", "")).lower()
        if not settings.sign_in and not is_loopback(hostname):
            raise PermissionDenied(
                "HOST_NOT_ALLOWED",
                "Without sign-in, the gateway answers only as localhost or 127.0.0.1. "
                "Use that address, or set TALLYTREE_SIGN_IN.",
            )
        is_listed = request.headers.get("origin") in settings.http_origins
        if not is_listed and not is_from_own_page(request, settings):
            raise PermissionDenied(
                "ORIGIN_NOT_ALLOWED",
                "The request came from another site's page. Add that site to "
                "TALLYTREE_HTTP_ORIGINS or, behind a proxy, set TALLYTREE_PUBLIC_URL.",
            )
        await self._app(scope, receive, send)
