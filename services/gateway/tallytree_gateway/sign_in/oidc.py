"""OIDC's authorization code flow, with PKCE, and the renewal of its tokens."""

import asyncio
import base64
import hashlib
import secrets
import time
from contextlib import suppress
from typing import Any
from urllib.parse import quote

import httpx
import jwt
import structlog

from tallytree.errors import Unauthenticated, Unavailable
from tallytree_gateway.sign_in.cookies import Attempt, Session
from tallytree_gateway.sign_in.tokens import Tokens
from tallytree_runtime.access.oidc import OidcTokens
from tallytree_runtime.proxies import may_use_proxy
from tallytree_runtime.settings import Settings

log = structlog.get_logger()

_EXCHANGE_SECONDS = 15
_RENEW_EARLY_SECONDS = 30
# A refresh token may work only once, and a page sends several requests at a time.
_SHARE_RENEWAL_SECONDS = 20


class OidcFlow:
    def __init__(self, settings: Settings, tokens: Tokens) -> None:
        self._settings = settings
        self._tokens = tokens
        self._client_id = settings.oidc_client_id or ""
        # Who the user is, is for the services to read. This checks that an ID token is for us.
        ours = {"oidc_audience": (self._client_id,), "oidc_user_claim": "sub"}
        self._id_tokens = OidcTokens(settings.model_copy(update=ours | {"oidc_tenant_claim": None}))
        self._renewals: dict[str, asyncio.Task[Session]] = {}
        proxied = may_use_proxy(settings.oidc_issuer or "")
        self._web = httpx.AsyncClient(timeout=_EXCHANGE_SECONDS, trust_env=proxied)

    async def close(self) -> None:
        await self._id_tokens.provider.close()
        await self._web.aclose()

    async def begin(self, redirect_uri: str, destination: str) -> tuple[str, Attempt]:
        """Where to send the browser, and what it must bring back."""
        state, nonce, verifier = (secrets.token_urlsafe(32) for _ in range(3))
        challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest())
        query = {
            "response_type": "code",
            "client_id": self._client_id,
            "redirect_uri": redirect_uri,
            "scope": " ".join(dict.fromkeys(("openid", *self._settings.oidc_scopes))),
            "state": state,
            "nonce": nonce,
            "code_challenge": challenge.decode().rstrip("="),
            "code_challenge_method": "S256",
        }
        url = httpx.URL(await self._endpoint("authorization_endpoint")).copy_merge_params(query)
        return str(url), Attempt(state, nonce, verifier, destination)

    async def finish(self, attempt: Attempt, code: str, redirect_uri: str) -> Session:
        granted = await self._exchange(
            grant_type="authorization_code",
            code=code,
            redirect_uri=redirect_uri,
            code_verifier=attempt.verifier,
        )
        await self._id_tokens.verify(id_token := granted.get("id_token", ""))
        if _claims(id_token).get("nonce") != attempt.nonce:
            raise Unauthenticated("NONCE_MISMATCH", "The token is from another sign-in. Try again.")
        return await self._session_of(granted)

    async def renewed(self, session: Session) -> Session:
        """The same session, unless its token is about to expire and can be replaced."""
        expiry, spent = _claims(session.token).get("exp"), session.refresh_token
        if not (spent and isinstance(expiry, int | float)):
            return session
        if expiry > time.time() + _RENEW_EARLY_SECONDS:
            return session
        if spent not in self._renewals:
            self._renewals[spent] = asyncio.create_task(self._renew(session))
            asyncio.get_running_loop().call_later(_SHARE_RENEWAL_SECONDS, self._renewals.pop, spent)
        return await asyncio.shield(self._renewals[spent])

    async def _renew(self, session: Session) -> Session:
        # The old token may still do, and the services will say so if not.
        with suppress(Unauthenticated, Unavailable):
            spent = session.refresh_token
            granted = await self._exchange(grant_type="refresh_token", refresh_token=spent)
            return await self._session_of({"refresh_token": spent} | granted)
        return session

    async def _session_of(self, granted: dict[str, str]) -> Session:
        """Some providers' access tokens are opaque, or for themselves. The ID token then serves."""
        token = granted.get("access_token", "")
        try:
            await self._tokens.require_valid(token)
        except Unauthenticated:
            await self._tokens.require_valid(token := granted.get("id_token", ""))
        return Session(token, granted.get("refresh_token", ""))

    async def _exchange(self, **form: str) -> dict[str, str]:
        form["client_id"], options = self._client_id, dict[str, Any]()
        if secret := self._settings.oidc_client_secret:
            metadata = await self._id_tokens.provider.metadata()
            if metadata.get("token_endpoint_auth_methods_supported") == ["client_secret_post"]:
                form["client_secret"] = secret.get_secret_value()
            else:
                pair = (self._client_id, secret.get_secret_value())
                options["auth"] = tuple(quote(part, safe="") for part in pair)
        try:
            reply = await self._web.post(
                await self._endpoint("token_endpoint"), data=form, **options
            )
            if reply.is_client_error:
                log.warning("the OIDC provider gave no token", why=reply.text[:300])
                raise Unauthenticated("SIGN_IN_REFUSED", "The provider gave no token. Try again.")
            granted = reply.raise_for_status().json()
            return {name: value for name, value in granted.items() if isinstance(value, str)}
        except (httpx.HTTPError, ValueError, AttributeError) as failure:
            raise _unavailable(repr(failure)) from None

    async def _endpoint(self, name: str) -> str:
        url = str((await self._id_tokens.provider.metadata()).get(name))
        if not self._settings.may_trust(url):
            raise _unavailable(f"its {name} is not an https:// address")
        return url


def _claims(token: str) -> dict[str, Any]:
    """Unchecked."""
    try:
        return jwt.decode(token, options={"verify_signature": False})
    except jwt.PyJWTError:
        return {}


def _unavailable(why: str) -> Unavailable:
    log.warning("can't use the OIDC provider", why=why)
    return Unavailable(
        "SIGN_IN_UNAVAILABLE", "Can't reach the sign-in provider. The gateway's log says why."
    )
