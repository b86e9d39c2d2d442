"""Calls a meeting provider's API with a user's token, minding its throttling."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

import httpx

from tallytree.errors import (
    FailedPrecondition,
    NotFound,
    PermissionDenied,
    TallytreeError,
    Unauthenticated,
    Unavailable,
)
from tallytree_runtime.proxies import may_use_proxy

MAX_PAGES = 500
_TRIES = 5
_LONGEST_WAIT_SECONDS = 60
_RETRIED = (429, 500, 502, 503, 504)


@dataclass(frozen=True)
class Provider:
    name: str
    base_url: str
    token: str = field(repr=False)
    token_setting: str
    scope: str


class WebApi:
    def __init__(self, provider: Provider, client: httpx.AsyncClient) -> None:
        self._provider = provider
        self._client = client

    async def json(self, path: str, query: Mapping[str, str] | None = None) -> dict[str, Any]:
        with suppress(ValueError):
            if isinstance(body := (await self.get(path, query)).json(), dict):
                return body
        raise self.misshapen()

    async def get(self, path: str, query: Mapping[str, str] | None = None) -> httpx.Response:
        provider, base = self._provider, self._provider.base_url.rstrip("/") + "/"
        url = path if "://" in path else base + path
        # A link to the next page comes from the server, and the token must not follow it elsewhere.
        if not url.startswith(base):
            raise self.misshapen()
        for attempt in range(1, _TRIES + 1):
            try:
                response = await self._client.get(url, params=query)
            except (httpx.HTTPError, httpx.InvalidURL):
                raise Unavailable(
                    "MEETING_SERVICE_UNAVAILABLE", f"Can't reach {provider.name}. Try again later."
                ) from None
            if response.is_success:
                return response
            wait = _retry_after(response, default=2**attempt / 4)
            if (
                response.status_code not in _RETRIED
                or attempt == _TRIES
                or wait > _LONGEST_WAIT_SECONDS
            ):
                break
            await asyncio.sleep(wait)
        raise self._refusal(response)

    def misshapen(self) -> TallytreeError:
        return Unavailable(
            "MEETING_SERVICE_UNAVAILABLE",
            f"{self._provider.name} sent a reply that is not as its API describes.",
        )

    def _refusal(self, response: httpx.Response) -> TallytreeError:
        provider, said = self._provider, ""
        with suppress(ValueError, KeyError, TypeError):
            message = str(response.json()["error"]["message"]).replace(provider.token, "…")
            said = f' It said: "{message[:200]}"'
        match response.status_code:
            case 401:
                return Unauthenticated(
                    "MEETING_TOKEN_REFUSED",
                    f"{provider.name} refused your token, which may have expired. "
                    f"Give a new one in {provider.token_setting}.",
                )
            case 403:
                return PermissionDenied(
                    "MEETING_FORBIDDEN",
                    f"{provider.name} won't show you that meeting. The token needs the scope "
                    f"{provider.scope}.{said}",
                )
            case 404:
                return NotFound("MEETING_NOT_FOUND", f"{provider.name} has no such meeting.{said}")
            case status if status in _RETRIED:
                return Unavailable(
                    "MEETING_SERVICE_UNAVAILABLE",
                    f"{provider.name} is busy. Try again later.{said}",
                )
            case status:
                return FailedPrecondition(
                    "MEETING_REQUEST_REFUSED", f"{provider.name} answered with {status}.{said}"
                )


@asynccontextmanager
async def open_api(provider: Provider) -> AsyncIterator[WebApi]:
    if not provider.token or not (provider.token.isascii() and provider.token.isprintable()):
        raise FailedPrecondition(
            "NO_MEETING_TOKEN",
            f"To fetch from {provider.name}, set {provider.token_setting} to your access token. "
            "Or attach the exported transcript.",
        )
    async with httpx.AsyncClient(
        headers={"Authorization": f"Bearer {provider.token}"},
        timeout=60,
        trust_env=may_use_proxy(provider.base_url),
    ) as client:
        api = WebApi(provider, client)
        try:
            yield api
        except (KeyError, TypeError, ValueError, AttributeError):
            raise api.misshapen() from None


def _retry_after(response: httpx.Response, default: float) -> float:
    given = response.headers.get("Retry-After", "")
    return int(given) if given.isascii() and given.isdigit() else default
