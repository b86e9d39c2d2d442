"""A browser's session: who it is, signing in with a key, and signing out."""

from contextlib import suppress

from fastapi import APIRouter, Response

from tallytree.errors import FailedPrecondition, Unauthenticated
from tallytree_gateway.dependencies import Caller, Configuration, SigningIn
from tallytree_gateway.exact_json import ExactJsonRoute
from tallytree_gateway.shapes.common import Shape
from tallytree_gateway.sign_in.cookies import Session

router = APIRouter(prefix="/api/session", tags=["Signing in"], route_class=ExactJsonRoute)


class SessionState(Shape):
    sign_in: list[str]
    """The ways that a browser has: `key` and `oidc`. Empty with sign-in off."""
    signed_in: bool
    """Always true with sign-in off."""
    user: str | None


class KeySignIn(Shape):
    key: str
    """An API key."""


@router.get("", summary="See who is signed in")
async def get_session(caller: Caller, settings: Configuration, sign_in: SigningIn) -> SessionState:
    user = None
    if not settings.sign_in:
        user = caller.user or settings.default_user
    else:
        with suppress(Unauthenticated):
            user = (await sign_in.tokens.holder(caller.token)).user
    return SessionState(sign_in=sign_in.ways, signed_in=user is not None, user=user)


@router.post("", summary="Sign a browser in with an API key")
async def sign_in_by_key(body: KeySignIn, response: Response, sign_in: SigningIn) -> SessionState:
    """Sets a cookie that scripts can't read."""
    if "key" not in sign_in.ways:
        raise FailedPrecondition(
            "SIGN_IN_NOT_OFFERED", "This server takes no API keys. TALLYTREE_SIGN_IN turns them on."
        )
    user = (await sign_in.tokens.holder(key := body.key.strip())).user
    sign_in.cookies.keep_session(response, Session(key))
    return SessionState(sign_in=sign_in.ways, signed_in=True, user=user)


@router.delete("", summary="Sign a browser out", status_code=204)
async def sign_out(response: Response, sign_in: SigningIn) -> None:
    """Removes the cookie. The key, or the session at the provider, stays valid."""
    sign_in.cookies.keep_session(response, None)
