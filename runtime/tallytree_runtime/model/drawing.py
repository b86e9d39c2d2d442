"""Makes images with any server that speaks OpenAI's images API. It fails as `ModelClient` does."""

import asyncio
import base64
import json
import re
from typing import Any
from urllib.parse import urljoin, urlsplit

import httpx

from tallytree.errors import FailedPrecondition, TallytreeError
from tallytree_runtime.model.endpoint import Endpoint
from tallytree_runtime.model.failures import RETRIES_WHEN_BUSY, Rejection
from tallytree_runtime.proxies import may_use_proxy
from tallytree_runtime.telemetry.operations import ModelCall

MAX_IMAGE_BYTES = 24 * 1024 * 1024
_MAX_REPLY_BYTES = 2 * MAX_IMAGE_BYTES
_MAX_IMAGES = 10
_DATA_URL = re.compile(r"data:[^,]{0,100};base64,")
_MODERATED = re.compile(r"moderation|content.policy|safety system", re.IGNORECASE)


async def draw(endpoint: Endpoint, prompt: str) -> list[bytes]:
    """At least one file. The caller checks that each is an image."""
    with ModelCall("image"):
        reply = await _generate(endpoint, prompt)
    try:
        items = json.loads(reply)["data"][:_MAX_IMAGES]
        files = [await _content_of(endpoint, item) for item in items]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise endpoint.unavailable("did not answer as OpenAI's images API does") from None
    if not files:
        raise endpoint.unusable("it has no image")
    return files


async def _generate(endpoint: Endpoint, prompt: str) -> bytes:
    # No `response_format`: OpenAI's own models refuse it, and either form is read.
    body = {"model": endpoint.model, "prompt": prompt}
    key = {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
    url, retries = f"{endpoint.url}/images/generations", 0
    while True:
        try:
            return await _exchange(endpoint, "POST", url, _MAX_REPLY_BYTES, key, body)
        except Rejection as rejection:
            if not rejection.is_passing or retries == RETRIES_WHEN_BUSY:
                raise _explain(endpoint, rejection) from None
            await asyncio.sleep(rejection.pause(retries))
            retries += 1


def _explain(endpoint: Endpoint, rejection: Rejection) -> TallytreeError:
    if rejection.status == 400 and _MODERATED.search(rejection.said):
        return FailedPrecondition(
            "MODEL_REFUSED", "The provider's content filter stopped the image. Reword the prompt."
        )
    return rejection.as_error(endpoint)


async def _content_of(endpoint: Endpoint, item: dict[str, Any]) -> bytes:
    given = item.get("b64_json") or item["url"]
    if inline := _DATA_URL.match(given):
        return base64.b64decode(given[inline.end() :])
    if item.get("b64_json"):
        return base64.b64decode(given)
    url = urljoin(f"{endpoint.url}/", given)
    link = urlsplit(url)
    is_own = link.scheme == "http" and link.hostname == urlsplit(endpoint.url).hostname
    if link.scheme != "https" and not is_own:
        raise endpoint.unusable("its link to the image is neither https nor on its own host")
    try:
        # Without the key: the link may lead to anyone's storage.
        return await _exchange(endpoint, "GET", url, MAX_IMAGE_BYTES, {})
    except Rejection as rejection:
        raise endpoint.unavailable(
            f"gave a link to the image that does not work (HTTP {rejection.status})"
        ) from None


async def _exchange(
    endpoint: Endpoint,
    method: str,
    url: str,
    limit: int,
    headers: dict[str, str],
    body: dict[str, str] | None = None,
) -> bytes:
    """Raises Rejection, for a redirect too."""
    headers = headers | {"User-Agent": "tallytree", "Accept-Encoding": "identity"}
    content = bytearray()
    try:
        async with (
            asyncio.timeout(endpoint.timeout_seconds),
            httpx.AsyncClient(timeout=None, trust_env=may_use_proxy(url)) as client,
            client.stream(method, url, headers=headers, json=body) as response,
        ):
            async for part in response.aiter_bytes():
                content += part
                if len(content) > limit:
                    raise endpoint.unusable(f"it is larger than {limit >> 20} MiB")
    except TimeoutError:
        raise endpoint.timed_out() from None
    except (httpx.HTTPError, httpx.InvalidURL):
        what = "can't be reached, or hung up" if body else "gave a link that can't be reached"
        raise endpoint.unavailable(what) from None
    if not response.is_success:
        said, wait = content.decode(errors="replace"), response.headers.get("retry-after", "")
        raise Rejection(response.status_code, said, wait)
    return bytes(content)
