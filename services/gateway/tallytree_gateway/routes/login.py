"""A browser's way to the OIDC provider and back. A failure leads to the console, with a reason."""

import hmac
import re
from typing import Annotated

import structlog
from fastapi import APIRouter, Query, Request
from fastapi.responses import RedirectResponse

from tallytree.errors import FailedPrecondition, TallytreeError, Unauthenticated
from tallytree_gateway.dependencies import Configuration, SigningIn
from tallytree_gateway.guards.origins import own_origin
from tallytree_runtime.settings import Settings
from tallytree_runtime.telemetry.operations import note_failure

log = structlog.get_logger()

router = APIRouter(prefix="/auth", tags=["Signing in"])

# To a browser, "//host" and "/\host" are other sites.
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]{0,1000}")


@router.get(
    "/login", summary="Start signing in by OIDC", status_code=303, response_class=RedirectResponse
)
async def login(
    request: Request,
    settings: Configuration,
    sign_in: SigningIn,
    destination: Annotated[str, Query(alias="next", description="A path to end up at.")] = "/",
) -> RedirectResponse:
    """Redirects to the provider, or to `/?sign_in_error=REASON`."""
    try:
        if not sign_in.oidc:
            raise FailedPrecondition("SIGN_IN_NOT_OFFERED", "This server has no OIDC sign-in.")
        url, attempt = await sign_in.oidc.begin(
            _callback_url(request, settings), _own_path(destination)
        )
    except TallytreeError as error:
        return _failed(error)
    response = RedirectResponse(url, 303)
    sign_in.cookies.keep_attempt(response, attempt)
    return response


@router.get(
    "/callback",
    summary="Finish signing in by OIDC",
    status_code=303,
    response_class=RedirectResponse,
)
async def callback(
    request: Request, settings: Configuration, sign_in: SigningIn, state: str = "", code: str = ""
) -> RedirectResponse:
    """The redirect URI to register with the provider."""
    attempt = sign_in.cookies.attempt(request)
    if not (
        sign_in.oidc and attempt and hmac.compare_digest(state.encode(), attempt.state.encode())
    ):
        return _failed(Unauthenticated("STATE_MISMATCH", "This browser began no such sign-in."))
    try:
        if not code:
            raise Unauthenticated("SIGN_IN_REFUSED", request.query_params.get("error", "")[:100])
        session = await sign_in.oidc.finish(attempt, code, _callback_url(request, settings))
        response = RedirectResponse(_own_path(attempt.destination), 303)
        sign_in.cookies.keep_session(response, session)
    except TallytreeError as error:
        response = _failed(error)
    sign_in.cookies.keep_attempt(response, None)
    return response


def _callback_url(request: Request, settings: Settings) -> str:
    return f"{settings.public_url or own_origin(request, settings)}/auth/callback"


def _own_path(destination: str) -> str:
    return destination if _OWN_PATH.fullmatch(destination) else "/"


def _failed(error: TallytreeError) -> RedirectResponse:
    note_failure(error)
    log.warning("sign-in failed", reason=error.reason, why=error.message)
    return RedirectResponse(f"/?sign_in_error={error.reason}", 303)
