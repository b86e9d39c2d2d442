"""The parts of signing in that a gateway's settings call for."""

from typing import TYPE_CHECKING

from tallytree_gateway.backends import Backends
from tallytree_gateway.sign_in.cookies import Cookies
from tallytree_gateway.sign_in.tokens import Tokens
from tallytree_runtime.settings import Settings

if TYPE_CHECKING:
    from tallytree_gateway.sign_in.oidc import OidcFlow


class SignIn:
    def __init__(self, settings: Settings, backends: Backends) -> None:
        self.cookies = Cookies(settings)
        self.tokens = Tokens(backends)
        # What a browser is offered. Without a client id, OIDC is for bearer tokens only.
        self.ways = [way for way in settings.sign_in if way == "key" or settings.oidc_client_id]
        self.oidc: OidcFlow | None = None
        if "oidc" in self.ways:
            from tallytree_gateway.sign_in import oidc

            self.oidc = oidc.OidcFlow(settings, self.tokens)

    async def close(self) -> None:
        if self.oidc:
            await self.oidc.close()
