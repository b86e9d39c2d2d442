"""Finds who is calling. With sign-in on, a stranger reaches only what is listed here."""

from urllib.parse import unquote_to_bytes

from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.routing import compile_path
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tallytree.errors import InvalidArgument
from tallytree.metadata import USER_KEY
from tallytree_gateway.backends import Backends, Services
from tallytree_gateway.console import document
from tallytree_gateway.guards.origins import is_from_own_page
from tallytree_gateway.sign_in.cookies import Session
from tallytree_gateway.sign_in.setup import SignIn
from tallytree_runtime.settings import Settings

# These hold no one's data. The console needs them to draw its sign-in screen.
_ANONYMOUS = [
    compile_path(path)[0]
    for path in (
        *document.PATHS,
        "/static/{path:path}",
        "/render/{path:path}",
        "/health",
        "/ready",
        "/docs",
        "/docs/style.css",
        "/redoc",
        "/openapi.json",
        "/auth/login",
        "/auth/callback",
    )
]
# It tells a stranger from a user by itself.
_SESSION = "/api/session"


class Gate:
    def __init__(
        self, app: ASGIApp, settings: Settings, backends: Backends, sign_in: SignIn
    ) -> None:
        self._app = app
        self._settings = settings
        self._anyone = Services(backends)
        self._sign_in = sign_in

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        is_read = scope["method"] in ("GET", "HEAD")
        if is_read and any(pattern.fullmatch(scope["path"]) for pattern in _ANONYMOUS):
            pass
        elif not self._settings.sign_in:
            request.state.caller = self._anyone.named(_named_user(request) or self._settings.user)
        elif is_read or scope["path"] != _SESSION:
            token, renewal = await self._token(request)
            if renewal:
                send = self._keeping(renewal, send)
            if scope["path"] != _SESSION:
                await self._sign_in.tokens.require_valid(token)
            request.state.caller = Services(self._anyone.backends, token=token)
        await self._app(scope, receive, send)

    async def _token(self, request: HTTPConnection) -> tuple[str, Session | None]:
        """Empty for a stranger. With it comes the session, if that has just been renewed."""
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return token.strip(), None
        session = self._sign_in.cookies.session(request)
        # A listed site may call the API, and must bring its own token.
        if not session or not is_from_own_page(request, self._settings):
            return "", None
        current = await self._sign_in.oidc.renewed(session) if self._sign_in.oidc else session
        return current.token, None if current == session else current

    def _keeping(self, session: Session, send: Send) -> Send:
        carrier = Response()
        self._sign_in.cookies.keep_session(carrier, session)
        cookies = [header for header in carrier.raw_headers if header[0] == b"set-cookie"]

        async def send_with_cookies(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *cookies]
            await send(message)

        return send_with_cookies


def _named_user(request: HTTPConnection) -> str:
    try:
        return unquote_to_bytes(request.headers.get(USER_KEY, "").encode("latin-1")).decode()
    except UnicodeError:
        raise InvalidArgument(
            "INVALID_USER", f"{USER_KEY} must be percent-encoded UTF-8."
        ) from None
