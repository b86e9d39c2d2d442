"""What the OIDC provider publishes: its endpoints and its signing keys."""

import asyncio
import time
from contextlib import suppress
from typing import Any

import httpx
import jwt
import structlog

from tallytree.errors import Unavailable
from tallytree_runtime.proxies import may_use_proxy
from tallytree_runtime.settings import Settings

log = structlog.get_logger()

_FETCH_SECONDS = 10
# However many tokens name an unknown key, the provider is asked no more often than this.
_LEAST_SECONDS_BETWEEN_FETCHES = 10
# While the provider is down, its last keys are trusted for this long.
_STALE_SECONDS = 24 * 60 * 60


class Provider:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._issuer = settings.oidc_issuer or ""
        self._metadata: dict[str, Any] = {}
        self._keys: list[dict[str, Any]] = []
        self._tried = self._fetched = float("-inf")
        self._fetching: asyncio.Task[None] | None = None

    async def metadata(self) -> dict[str, Any]:
        """The discovery document."""
        await self._refresh(wait=False)
        return self._metadata

    async def signing_keys(self, key_id: str | None) -> list[dict[str, Any]]:
        """The JSON Web Keys with this id. One that is not known yet may have just been made."""
        await self._refresh(wait=not self._with_id(key_id))
        if not (keys := self._with_id(key_id)) and self._tried > self._fetched:
            raise self._unavailable()
        return keys

    async def close(self) -> None:
        if self._fetching:
            self._fetching.cancel()
            await asyncio.wait([self._fetching])

    def _with_id(self, key_id: str | None) -> list[dict[str, Any]]:
        return [key for key in self._keys if key_id in (None, key.get("kid"))]

    async def _refresh(self, *, wait: bool) -> None:
        """One fetch serves all who wait, and those who can do with the old keys don't."""
        now, lifetime = time.monotonic(), self._settings.oidc_refresh_seconds
        usable = max(_STALE_SECONDS, lifetime)
        wait = wait or now - self._fetched > usable
        due = wait or now - self._fetched > lifetime
        rested = now - self._tried > min(_LEAST_SECONDS_BETWEEN_FETCHES, lifetime)
        if due and rested and not self._fetching:
            self._fetching = asyncio.create_task(self._fetch())
        if wait and self._fetching:
            await asyncio.shield(self._fetching)
        if time.monotonic() - self._fetched > usable:
            raise self._unavailable()

    async def _fetch(self) -> None:
        fetched = False
        try:
            async with asyncio.timeout(_FETCH_SECONDS):
                self._metadata, self._keys = await self._download()
            fetched = True
        except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, KeyError, TypeError) as why:
            log.warning("can't read the OIDC provider", issuer=self._issuer, why=repr(why))
        finally:
            self._fetching, self._tried = None, time.monotonic()
            self._fetched = self._tried if fetched else self._fetched

    async def _download(self) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        proxied = may_use_proxy(self._issuer)
        # Making a client reads the authorities' certificates from disk.
        async with await asyncio.to_thread(httpx.AsyncClient, trust_env=proxied) as web:
            url = f"{self._issuer.rstrip('/')}/.well-known/openid-configuration"
            metadata = (await web.get(url)).raise_for_status().json()
            if metadata["issuer"] != self._issuer:
                raise ValueError(f"it calls itself {metadata['issuer']}")
            if not self._settings.may_trust(metadata["jwks_uri"]):
                raise ValueError("its jwks_uri is not an https:// address")
            published = (await web.get(metadata["jwks_uri"])).raise_for_status().json()["keys"]
        return metadata, [key for key in published if _can_verify(key)]

    def _unavailable(self) -> Unavailable:
        return Unavailable(
            "SIGN_IN_UNAVAILABLE",
            f"Can't check the token, because {self._issuer} can't be read. The server's log says "
            "why. Try again later.",
        )


def _can_verify(key: Any) -> bool:
    if isinstance(key, dict) and key.get("use", "sig") == "sig" and key.get("kty") != "oct":
        with suppress(jwt.PyJWTError, ValueError):
            return bool(jwt.PyJWK(key))
    return False
