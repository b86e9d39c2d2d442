"""What a route may ask for, by annotating a parameter."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPBearer

from tallytree_gateway.backends import Services
from tallytree_gateway.sign_in.setup import SignIn
from tallytree_runtime.settings import Settings

# Only for OpenAPI. The gate has read the token before any route runs.
_BEARER = HTTPBearer(
    scheme_name="token",
    description="An API key or an OIDC token, with sign-in on.",
    auto_error=False,
)


async def _settings(request: Request) -> Settings:
    settings: Settings = request.app.state.settings
    return settings


async def _caller(request: Request, _: Annotated[object, Depends(_BEARER)]) -> Services:
    caller: Services = request.state.caller
    return caller


async def _sign_in(request: Request) -> SignIn:
    sign_in: SignIn = request.app.state.sign_in
    return sign_in


Configuration = Annotated[Settings, Depends(_settings)]
Caller = Annotated[Services, Depends(_caller)]
SigningIn = Annotated[SignIn, Depends(_sign_in)]
