"""Reaches the services as any command does, but so that one that is down hides no other."""

from collections.abc import Collection, Generator, Iterator
from contextlib import ExitStack, closing
from functools import partial
from typing import Any

from grpc_health.v1 import health_pb2, health_pb2_grpc

from tallytree import Client
from tallytree.addresses import split_addresses
from tallytree.channels import Transport, sync_channel
from tallytree.errors import NotFound, TallytreeError
from tallytree_cli.connecting.client import FULL_NAMES, connect, service_key_for
from tallytree_cli.connecting.hosting import SERVICES
from tallytree_cli.doctor.certificates import RENEW, check_served_certificate
from tallytree_cli.doctor.findings import (
    Check,
    Finding,
    Verdict,
    failed,
    ok,
    run_check,
    run_checks,
    skipped,
)
from tallytree_cli.doctor.signing_in import NEW_KEY, check_caller
from tallytree_runtime.dialing import transport_options
from tallytree_runtime.settings import Settings

# Findings as they come, and then a client for each service that can be used.
Reached = Generator[Finding, None, dict[str, Client]]

_SIGN_IN = f"Set TALLYTREE_TOKEN to a valid key or token. {NEW_KEY}"
_START = "Mend the setting or the data that it names: Tallytree can't start until then."


def start_services(sound: Collection[str], stack: ExitStack, seconds: float) -> Reached:
    """Inside this command. `sound` names those whose stores can be opened as they are."""
    clients: dict[str, Client] = {}

    def start(names: list[str]) -> Verdict:
        clients.update(dict.fromkeys(names, stack.enter_context(connect(names))))
        return ok("It starts. No server is running, so this command hosts it.")

    def attempt(*names: str) -> Verdict:
        return run_check(Check("service", "", partial(start, [*names]), seconds, _START)).verdict

    # Without its peers, the orchestrator would take up unfinished runs only to fail them.
    together = attempt(*SERVICES) if len(sound) == len(SERVICES) else None
    verdicts = dict.fromkeys(SERVICES, skipped("Not started, because of its store."))
    if together and together.status == "ok":
        verdicts = dict.fromkeys(SERVICES, together)
    else:
        verdicts |= {name: attempt(name) for name in sound if name != "orchestrator"}
        if together and len(clients) == len(SERVICES) - 1:
            verdicts["orchestrator"] = together
        elif "orchestrator" in sound:
            verdicts["orchestrator"] = skipped("Not started, because it needs the others.")
    yield from (Finding("service", name, verdict) for name, verdict in verdicts.items())
    # They share their settings, so one speaks for all.
    first = {"": next(iter(clients.values()))} if clients else {}
    return (yield from _signed_in(first, dict(clients), seconds))


def reach_server(settings: Settings, server: str, stack: ExitStack, seconds: float) -> Reached:
    transport = transport_options(settings, "" if settings.server else server)
    addresses: dict[str, str] = {}

    def find(name: str) -> Verdict:
        # A lone orchestrator has its peers elsewhere. If it is down, it can't say so.
        own = getattr(settings, f"{name}_address")
        is_named = settings.server and f"{name}_address" in settings.model_fields_set
        places = [server, own] if name != "orchestrator" and settings.server else [server]
        for address in places:
            addresses[name] = address
            verdict = _health(address, name, transport, seconds / 3)
            if verdict.status == "ok" or not (is_named or verdict.reason == "SERVICE_MISSING"):
                break
        return verdict

    checks = [Check("service", n, partial(find, n), seconds, _advice(n)) for n in SERVICES]
    found = list(run_checks(checks))
    yield from found
    if transport["tls"]:
        yield from _certificates(settings, addresses.values(), seconds)
    token = settings.token.get_secret_value() if settings.token else None
    healthy = {f.subject: addresses[f.subject] for f in found if f.verdict.status == "ok"}
    by_address = {}
    for address in dict.fromkeys(healthy.values()):
        key = None if token else service_key_for([address], settings)
        client = Client(address, token=token, user=settings.user, service_key=key, **transport)
        by_address[address] = stack.enter_context(client)
    clients = {name: by_address[address] for name, address in healthy.items()}
    return (yield from _signed_in(by_address, clients, seconds))


def _signed_in(
    by_address: dict[str, Client], clients: dict[str, Client], seconds: float
) -> Reached:
    for address, client in by_address.items():
        finding = run_check(
            Check("sign-in", address, partial(check_caller, client), seconds, _SIGN_IN)
        )
        yield finding
        if finding.verdict.status == "failed":
            clients = {name: other for name, other in clients.items() if other is not client}
    return clients


def _health(addresses: str, name: str, transport: Transport, seconds: float) -> Verdict:
    """Of each address, since a client would pass over a replica that is down."""
    request = health_pb2.HealthCheckRequest(service=FULL_NAMES[name])
    for address in split_addresses(addresses):
        channel = sync_channel(address, name="it", metadata=tuple, timeout=seconds, **transport)
        health: Any = health_pb2_grpc.HealthStub(channel)
        with closing(channel):
            try:
                reply = health.Check(request)
            except NotFound:
                return failed("SERVICE_MISSING", f"{address} does not host it.", _advice(name))
            except TallytreeError as error:
                return failed(error.reason, error.message, _advice(name))
        if reply.status != health_pb2.HealthCheckResponse.SERVING:
            return failed("SHUTTING_DOWN", f"It is stopping at {address}.", _advice(name))
    return ok(f"It is serving at {addresses}.")


def _certificates(settings: Settings, lists: Collection[str], seconds: float) -> Iterator[Finding]:
    addresses = sorted({address for each in lists for address in split_addresses(each)})
    looks = {a: partial(check_served_certificate, settings, a, seconds) for a in addresses}
    return run_checks([Check("certificate", a, look, seconds, RENEW) for a, look in looks.items()])


def _advice(name: str) -> str:
    own = "" if name == "orchestrator" else f", TALLYTREE_{name.upper()}_ADDRESS"
    return (
        f"Start it with `tallytree up` or `tallytree serve {name}`, or check TALLYTREE_SERVER{own} "
        "and the TLS settings."
    )
