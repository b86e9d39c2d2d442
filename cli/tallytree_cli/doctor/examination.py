"""Which checks are made, and in what order."""

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from functools import partial
from urllib.parse import urlsplit

from tallytree import Client
from tallytree.addresses import join_address
from tallytree.sqlgen.v1.sqlgen_pb2 import Source
from tallytree_cli.connecting.home_lock import HomeLock
from tallytree_cli.connecting.hosting import SERVICES
from tallytree_cli.doctor import calls, certificates, configuration, outside, signing_in, storage
from tallytree_cli.doctor.findings import (
    Check,
    Finding,
    Verdict,
    ok,
    run_check,
    run_checks,
    skipped,
)
from tallytree_cli.doctor.reaching import reach_server, start_services
from tallytree_cli.references import all_sources
from tallytree_runtime.settings import Settings

# A model or a service may first have to load.
_SLOW = 4

SETTING_ADVICE = "Correct it in the environment or in .env; docs/settings.md lists them."
_HOME_ADVICE = "Set TALLYTREE_HOME to a folder that this user can write to, on a disk with room."
_UP_ADVICE = "Look at the log of the `tallytree up` that holds this home, or stop it."
_SERVER_ADVICE = "Run `tallytree doctor` with that service's own settings, or look at its log."
_EMBEDDING_ADVICE = "Until it is mended, pages work but memories can't be searched."
_INDEX_ADVICE = "The memories are safe, and their index is rebuilt by itself once it can be."


class Examination:
    def __init__(self, settings: Settings, seconds: float, stack: ExitStack) -> None:
        """`stack` closes the clients, and any services that this starts."""
        self._settings = settings
        self._seconds = seconds
        self._stack = stack
        self._server = settings.server or ""

    def findings(self) -> Iterator[Finding]:
        settings, seconds = self._settings, self._seconds
        look = partial(configuration.check_settings, settings)
        yield (checked := run_check(Check("settings", "", look, seconds, SETTING_ADVICE)))
        if checked.verdict.status == "failed":
            return
        if not settings.server and not (yield from self._home()):
            return
        stores = {finding.subject: finding for finding in run_checks(self._stores())}
        yield from stores.values()
        yield from run_checks(list(self._credentials()))
        if self._server:
            clients = yield from reach_server(settings, self._server, self._stack, seconds)
        else:
            sound = [name for name, finding in stores.items() if finding.verdict.status == "ok"]
            clients = yield from start_services(sound, self._stack, seconds * _SLOW)
        yield from run_checks(
            [
                self._check("store", name, _SERVER_ADVICE, calls.check_store_through, client, name)
                for name, client in clients.items()
                if name not in stores
            ]
        )
        yield from self._sources(clients.get("sqlgen"))
        yield from self._memory(clients.get("memory"))
        yield from run_checks([*self._gateway(), *self._models(clients)])

    def _home(self) -> Generator[Finding, None, bool]:
        settings = self._settings

        def find_server() -> Verdict:
            self._server = HomeLock(settings.home).find_holder() or ""
            return ok("")

        home, disk = run_checks(
            [
                self._check("home", "", _HOME_ADVICE, configuration.check_home, settings),
                self._check("disk", "", _HOME_ADVICE, configuration.check_disk, settings),
            ]
        )
        if home.verdict.status != "failed":
            holder = run_check(self._check("home", "", _UP_ADVICE, find_server))
            home = holder if holder.verdict.status == "failed" else home
        yield from (home, disk)
        return home.verdict.status != "failed"

    def _stores(self) -> list[Check]:
        """Those that this command can reach by itself."""
        settings = self._settings
        return [
            Check(
                "store",
                name,
                partial(storage.check_store, settings, name, self._seconds),
                self._seconds,
                storage.advice_for_store(settings, name),
            )
            for name in SERVICES
            if not settings.server or settings.store_url(name)
        ]

    def _credentials(self) -> Iterator[Check]:
        settings, renew = self._settings, certificates.RENEW
        if own := settings.tls_cert_file:
            yield self._check(
                "certificate", str(own), renew, certificates.check_own_certificate, own
            )
        if ca := settings.tls_ca_file:
            yield self._check("certificate", str(ca), renew, certificates.check_authority, ca)
        if "key" in settings.sign_in and (settings.keys_file or not settings.server):
            yield self._check("keys", "", signing_in.NEW_KEY, signing_in.check_keys, settings)
        if "oidc" in settings.sign_in and (issuer := settings.oidc_issuer):
            look = signing_in.check_provider
            yield self._check("oidc", issuer, signing_in.CHECK_ISSUER, look, settings)

    def _sources(self, client: Client | None) -> Iterator[Finding]:
        sources: list[Source] = []

        def find() -> Verdict:
            if client is None:
                return skipped("Not checked, because sqlgen can't be used.")
            sources.extend(all_sources(client))
            return skipped("You have none. Add one with `tallytree source add`.")

        listing = run_check(self._check("source", "", _SERVER_ADVICE, find))
        if not sources:
            yield listing
        yield from run_checks(
            [
                self._check(
                    "source", s.name, calls.advice_for_source(s), calls.check_source, client, s
                )
                for s in sources
            ]
        )

    def _memory(self, client: Client | None) -> Iterator[Finding]:
        settings, slow = self._settings, self._seconds * _SLOW
        if settings.qdrant_url:
            look = partial(outside.check_qdrant, settings, self._seconds)
            yield run_check(self._check("qdrant", settings.qdrant_url, outside.QDRANT_ADVICE, look))
        if client is None:
            yield Finding("embedding", "", skipped("Not checked, because memory can't be used."))
            return
        embed, index = partial(calls.check_embedding, client), partial(calls.check_index, client)
        yield (embedding := run_check(Check("embedding", "", embed, slow, _EMBEDDING_ADVICE)))
        if embedding.verdict.status == "ok":
            yield run_check(Check("index", "", index, slow, _INDEX_ADVICE))

    def _gateway(self) -> Iterator[Check]:
        settings, advice = self._settings, outside.GATEWAY_ADVICE
        url = outside.gateway_url(settings) if self._server else settings.public_url
        if url is None:
            why = "Set TALLYTREE_PUBLIC_URL to check it." if self._server else "No `up` is running."
            yield self._check("gateway", "", advice, skipped, why)
            return
        yield self._check("gateway", url, advice, outside.check_gateway, settings, url)
        if settings.public_url and (parts := urlsplit(url)).scheme == "https":
            address = join_address(parts.hostname or "", parts.port or 443)
            look = partial(certificates.check_served_certificate, settings, address, self._seconds)
            yield self._check("certificate", address, certificates.RENEW, look)

    def _models(self, clients: dict[str, Client]) -> Iterator[Check]:
        settings, slow, advice = self._settings, self._seconds * _SLOW, outside.MODEL_ADVICE
        if settings.model or not self._server:
            look = partial(outside.check_model, settings)
            yield Check("model", settings.model or "", look, slow, advice)
        if not self._server:
            return
        if {"orchestrator", "graphstore"} <= clients.keys():
            users = clients["orchestrator"], clients["graphstore"]
            look = partial(calls.check_servers_model, *users, slow)
            # The call has its own deadline, and then tidies up.
            yield Check("model", "server", look, slow + self._seconds, advice)
        else:
            why = "Not checked, because the orchestrator or graphstore can't be used."
            yield self._check("model", "server", advice, skipped, why)

    def _check(
        self, name: str, subject: str, advice: str, look: Callable[..., Verdict], *arguments: object
    ) -> Check:
        return Check(name, subject, partial(look, *arguments), self._seconds, advice)
