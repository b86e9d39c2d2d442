"""The real gateway before real services, on loopback ports.

async with hosted_gateway(home, data=(str(database),)) as site:
    await site.http.post("/api/rpc/sqlgen/ListSources", json={})

with gateway_in_background(home) as site:  # For code that blocks, such as a browser's.
    page.goto(site.url)
"""

import json
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass

import httpx
from anyio.from_thread import start_blocking_portal

from tallytree_gateway.listening import listen
from tallytree_gateway.service import serve_gateway
from tests.support.hosting import SERVICES, Hosted, hosted


@dataclass
class Site:
    url: str
    http: httpx.AsyncClient
    services: Hosted


@asynccontextmanager
async def gateway_before(services, names=SERVICES, *, verify=True, **settings):
    """A gateway for services that are already hosted. Call it twice for two replicas."""
    addresses = {f"{name}_address": services.address for name in names}
    own = {"http_port": 0, "metrics_port": None}
    options = services.settings.model_copy(update=own | addresses | settings)
    with listen(options) as listener:
        async with (
            serve_gateway(options, listener) as url,
            httpx.AsyncClient(base_url=url, timeout=120, trust_env=False, verify=verify) as http,
        ):
            yield Site(url, http, services)


@asynccontextmanager
async def hosted_gateway(home, *names, **settings):
    """Like `hosted`: the named services or all four, with the others down."""
    async with (
        hosted(home, *names, **settings) as services,
        gateway_before(services, names or SERVICES) as site,
    ):
        yield site


@contextmanager
def gateway_in_background(home, *names, **settings):
    """Like `hosted_gateway`, on a thread. Use only `url` and `services.address` from outside it."""
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(hosted_gateway(home, *names, **settings)) as site,
    ):
        yield site


def events_of(text):
    """Each server-sent event as a dict of its lines, with `data` parsed. Comments are left out."""
    blocks = (block for block in text.split("\n\n") if block and not block.startswith(":"))
    events = [dict(line.split(": ", 1) for line in block.split("\n")) for block in blocks]
    return [event | {"data": json.loads(event["data"])} for event in events]
