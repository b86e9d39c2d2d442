"""A browser's session. It is the user's own tokens, so any replica can serve it, with no store."""

from dataclasses import dataclass
from itertools import takewhile
from urllib.parse import quote, unquote

from starlette.requests import HTTPConnection
from starlette.responses import Response

from tallytree.errors import Unauthenticated
from tallytree_runtime.settings import Settings

# Browsers keep 4096 bytes in a cookie, and a token that lists many groups is longer.
_PART_LENGTH = 3800
_PARTS = 4
_ATTEMPT_SECONDS = 600


@dataclass(frozen=True, repr=False)
class Session:
    token: str
    refresh_token: str = ""


@dataclass(frozen=True, repr=False)
class Attempt:
    """A sign-in that is under way at the provider."""

    state: str
    nonce: str
    verifier: str
    destination: str


def uses_https(settings: Settings) -> bool:
    """Between browsers and the gateway, or the proxy before it."""
    url = settings.public_url
    return url.startswith("https:") if url else settings.tls_cert_file is not None


class Cookies:
    def __init__(self, settings: Settings) -> None:
        self._secure = uses_https(settings)
        self._seconds = round(settings.session_seconds)
        # With this prefix, a neighbouring subdomain can't plant a cookie of its own.
        prefix = "__Host-tallytree" if self._secure else "tallytree"
        self._session_names = [f"{prefix}_session_{number}" for number in range(_PARTS)]
        self._attempt_name = f"{prefix}_sign_in"

    def session(self, request: HTTPConnection) -> Session | None:
        parts = (request.cookies.get(name, "") for name in self._session_names)
        fields = _unpack("".join(takewhile(bool, parts)))
        return Session(*fields) if len(fields) == 2 else None

    def keep_session(self, response: Response, session: Session | None) -> None:
        """None ends it."""
        text = _pack(session.token, session.refresh_token) if session else ""
        if len(text) > _PARTS * _PART_LENGTH:
            raise Unauthenticated(
                "TOKEN_TOO_LONG", "The token is too long for a cookie. Put fewer claims in it."
            )
        for number, name in enumerate(self._session_names):
            part = text[number * _PART_LENGTH :][:_PART_LENGTH]
            response.set_cookie(
                name,
                part,
                max_age=self._seconds if part else 0,
                secure=self._secure,
                httponly=True,
                samesite="strict",
            )

    def attempt(self, request: HTTPConnection) -> Attempt | None:
        fields = _unpack(request.cookies.get(self._attempt_name, ""))
        return Attempt(*fields) if len(fields) == 4 else None

    def keep_attempt(self, response: Response, attempt: Attempt | None) -> None:
        response.set_cookie(
            self._attempt_name,
            _pack(*vars(attempt).values()) if attempt else "",
            max_age=_ATTEMPT_SECONDS if attempt else 0,
            secure=self._secure,
            httponly=True,
            # The way back from the provider starts on another site.
            samesite="lax",
        )


def _pack(*fields: str) -> str:
    return ":".join(quote(field, safe="") for field in fields)


def _unpack(text: str) -> list[str]:
    return [unquote(field) for field in text.split(":")]
