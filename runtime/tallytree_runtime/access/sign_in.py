"""Turns a call's metadata into its caller, or refuses it."""

import hmac
from collections.abc import Mapping
from typing import TYPE_CHECKING

import structlog

from tallytree.errors import FailedPrecondition, Unauthenticated, Unavailable
from tallytree.metadata import SERVICE_KEY, TOKEN_KEY
from tallytree_runtime.access.keys import KEY_PREFIX, KeysFile
from tallytree_runtime.identity import (
    DEFAULT_TENANT,
    Caller,
    Principal,
    named_user,
    vouched_principal,
)
from tallytree_runtime.settings import Settings

if TYPE_CHECKING:
    from tallytree_runtime.access.oidc import OidcTokens

log = structlog.get_logger()


class SignIn:
    def __init__(self, settings: Settings, service_key: str) -> None:
        self._settings = settings
        spare = settings.spare_service_key
        self._service_keys = [service_key, *([spare.get_secret_value()] if spare else [])]
        self._keys: KeysFile | None = None
        self._oidc: OidcTokens | None = None
        if "key" in settings.sign_in:
            self._keys = KeysFile(settings)
            if not self._keys.read():
                log.warning("there are no API keys yet", keys_file=str(self._keys.path))
        if "oidc" in settings.sign_in:
            from tallytree_runtime.access import oidc

            self._oidc = oidc.OidcTokens(settings)

    async def close(self) -> None:
        if self._oidc:
            await self._oidc.provider.close()

    async def identify(self, metadata: Mapping[str, str], *, may_be_service: bool) -> Caller:
        default_user = self._settings.default_user
        offered = metadata.get(SERVICE_KEY, "").encode()
        known = [hmac.compare_digest(offered, key.encode()) for key in self._service_keys]
        if offered and may_be_service and any(known):
            return Caller(vouched_principal(metadata, default_user), "service_key")
        if not self._settings.sign_in:
            return Caller(Principal(DEFAULT_TENANT, named_user(metadata, default_user)), "none")
        if TOKEN_KEY in metadata:
            return await self._bearer(metadata[TOKEN_KEY])
        if offered and may_be_service:
            raise Unauthenticated(
                "INVALID_SERVICE_KEY",
                "The service key is not this server's. People sign in with TALLYTREE_TOKEN, and "
                "services all need the same TALLYTREE_SERVICE_KEY.",
            )
        raise Unauthenticated(
            "SIGN_IN_REQUIRED",
            f"Sign in first: send {self._wanted} as TALLYTREE_TOKEN or `authorization: Bearer`.",
        )

    def recheck_key(self, metadata: Mapping[str, str]) -> None:
        """Raises if the API key that `identify` took would be refused by now."""
        assert self._keys, "only a call that came with a key is rechecked"
        _key_holder(self._keys, metadata[TOKEN_KEY].partition(" ")[2].strip())

    async def _bearer(self, header: str) -> Caller:
        scheme, _, token = header.partition(" ")
        token = token.strip()
        if scheme.lower() == "bearer":
            if self._keys and token.startswith(KEY_PREFIX):
                return _key_holder(self._keys, token)
            if self._oidc and token.count(".") == 2:
                return await self._oidc.verify(token)
        raise Unauthenticated(
            "INVALID_TOKEN", f"The token is not valid: this server takes {self._wanted}."
        )

    @property
    def _wanted(self) -> str:
        ways = {"key": "an API key", "oidc": "an OIDC token"}
        return " or ".join(ways[way] for way in self._settings.sign_in)


def _key_holder(keys: KeysFile, secret: str) -> Caller:
    try:
        key = keys.find(secret)
    except FailedPrecondition as failure:
        # The change that broke the file may have been a revocation, so the old keys won't do.
        log.error("can't read the API keys", why=failure.message)
        raise Unavailable(
            "SIGN_IN_UNAVAILABLE", "Can't check API keys at present. The server's log says why."
        ) from None
    if key is None or key.state == "revoked":
        raise Unauthenticated(
            "INVALID_TOKEN", "The API key is wrong, or was revoked. Ask the operator for another."
        )
    if key.state == "expired":
        raise Unauthenticated(
            "TOKEN_EXPIRED", "The API key has expired. Ask the operator for another."
        )
    return Caller(key.principal, "key", key.expires)
