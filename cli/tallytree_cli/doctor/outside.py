"""Checks of what this command reaches over HTTP: the language model, Qdrant and the gateway."""

import asyncio
import ssl
from contextlib import closing
from urllib.parse import urlsplit

import httpx

from tallytree.addresses import join_address
from tallytree_cli.doctor.findings import Verdict, failed, ok, skipped, warning
from tallytree_runtime.model.client import connect_model
from tallytree_runtime.model.messages import Message
from tallytree_runtime.proxies import may_use_proxy
from tallytree_runtime.settings import Settings

MODEL_PROMPT = "Reply with the one word: ready"
NO_MODEL = "None is set, so the built-in planner answers."
MODEL_ADVICE = "Or unset TALLYTREE_MODEL_URL and TALLYTREE_MODEL: pages need no language model."
QDRANT_ADVICE = (
    "Check that it is running, and TALLYTREE_QDRANT_URL and TALLYTREE_QDRANT_API_KEY. "
    "Without that URL, the index is kept in the home."
)
GATEWAY_ADVICE = (
    "Start it with `tallytree up` or `tallytree serve gateway`, or give this command its "
    "TALLYTREE_PUBLIC_URL or TALLYTREE_HTTP_PORT."
)


def check_model(settings: Settings) -> Verdict:
    if (model := connect_model(settings)) is None:
        return skipped(NO_MODEL)

    async def ask() -> None:
        try:
            async for _ in model.stream([Message("user", MODEL_PROMPT)]):
                pass
        finally:
            await model.close()

    asyncio.run(ask())
    return ok(f"It answers at {settings.model_url}.")


def check_qdrant(settings: Settings, seconds: float) -> Verdict:
    if urlsplit(settings.qdrant_url or "").scheme == "file":
        return skipped("It is a folder, which the memory service opens.")
    from qdrant_client import QdrantClient
    from qdrant_client.http.exceptions import ResponseHandlingException, UnexpectedResponse

    key = settings.qdrant_api_key.get_secret_value() if settings.qdrant_api_key else None
    client = QdrantClient(
        url=settings.qdrant_url, api_key=key, timeout=int(seconds) + 1, check_compatibility=False
    )
    with closing(client):
        try:
            client.get_collections()
        except UnexpectedResponse as refusal:
            message = f"It refused the request (HTTP {refusal.status_code})."
            return failed("QDRANT_REFUSED", message, QDRANT_ADVICE)
        except ResponseHandlingException:
            message = "It can't be reached, or does not answer as Qdrant does."
            return failed("QDRANT_UNAVAILABLE", message, QDRANT_ADVICE)
    return ok("It answers.")


def gateway_url(settings: Settings) -> str | None:
    """Of a server's gateway, if the settings say where that is."""
    if settings.public_url or settings.server or not settings.http_port:
        return settings.public_url
    hostname = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host.strip("[]"))
    scheme = "https" if settings.tls_cert_file else "http"
    return f"{scheme}://{join_address(hostname, settings.http_port)}"


def check_gateway(settings: Settings, url: str) -> Verdict:
    trust = httpx.create_ssl_context()
    if settings.tls_ca_file:
        trust.load_verify_locations(settings.tls_ca_file.expanduser())
    if not settings.public_url:
        # A certificate seldom names the address that its own machine reaches it by.
        trust.check_hostname = False
    try:
        reply = httpx.get(f"{url}/ready", verify=trust, trust_env=may_use_proxy(url), timeout=None)
        down = [name for name, is_up in reply.json()["services"].items() if not is_up]
    except (httpx.HTTPError, ValueError, LookupError, TypeError, AttributeError) as failure:
        if _is_distrust(failure):
            advice = "Renew it, or set TALLYTREE_TLS_CA_FILE to the authority that signed it."
            return failed("CERTIFICATE_REFUSED", "Its certificate can't be verified.", advice)
        # `up --http-port` leaves no trace in the settings, so the default is only a guess.
        is_known = {"public_url", "http_port"} & settings.model_fields_set
        judge = failed if is_known else warning
        return judge("GATEWAY_UNAVAILABLE", "No gateway answers there.", GATEWAY_ADVICE)
    if down:
        advice = "Check those services, and the gateway's own TALLYTREE_*_ADDRESS and TLS settings."
        return failed("GATEWAY_DEGRADED", f"It can't reach {', '.join(down)}.", advice)
    return ok("It is serving, and reaches every service.")


def _is_distrust(failure: BaseException | None) -> bool:
    while failure and not isinstance(failure, ssl.SSLCertVerificationError):
        failure = failure.__cause__ or failure.__context__
    return failure is not None
