"""The connections to one service. Its addresses take turns, and so do the replicas behind each."""

import itertools
import threading
import time
from collections.abc import Callable
from typing import Any

import grpc

from tallytree.addresses import split_addresses
from tallytree.tls import Pems, Tls

MAX_MESSAGE_BYTES = 16 * 1024 * 1024
KEEPALIVE_MS = 20_000

_RENEWAL_CHECK_SECONDS = 1
_OPTIONS = (
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    ("grpc.lb_policy_name", "round_robin"),
    # A name is looked up again whenever a connection ends, which servers see to.
    ("grpc.dns_min_time_between_resolutions_ms", 1000),
    ("grpc.service_config_disable_resolution", 1),
    # Notice within a second that a restarted service is back, not within the default two minutes.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    # A machine that has vanished closes no connection.
    ("grpc.keepalive_time_ms", KEEPALIVE_MS),
    ("grpc.keepalive_timeout_ms", KEEPALIVE_MS),
    ("grpc.http2.ping_timeout_ms", KEEPALIVE_MS),
    ("grpc.http2.max_pings_without_data", 0),
    # Otherwise a new channel inherits the back-off of an old one to the same address.
    ("grpc.use_local_subchannel_pool", 1),
    # Nothing reads its record of each call.
    ("grpc.enable_channelz", 0),
    # A proxy set for the web must not catch calls between our own services.
    ("grpc.enable_http_proxy", 0),
)


class Replicas:
    def __init__(self, library: Any, addresses: str, tls: Tls | None) -> None:
        """`library` is `grpc` or `grpc.aio`."""
        self._library = library
        self._addresses = split_addresses(addresses)
        self._tls = tls
        self._turns = itertools.count()
        self._lock = threading.Lock()
        self._checked = time.monotonic()
        # Those with an old certificate too, because calls may still be going on them.
        self.opened: list[Any] = []
        self._open(tls.load() if tls else None)

    def __len__(self) -> int:
        return len(self._addresses)

    def next_turn(self) -> int:
        return next(self._turns)

    def channel(self, turn: int) -> Any:
        if self._tls and time.monotonic() - self._checked > _RENEWAL_CHECK_SECONDS:
            with self._lock:
                self._checked = time.monotonic()
                if self._pems and (renewed := self._tls.renewed(self._pems)):
                    self._open(renewed)
        return self._current[turn % len(self)]

    def _open(self, pems: Pems | None) -> None:
        self._pems = pems
        self._current = list(map(self._connector(pems), self._addresses))
        self.opened += self._current

    def _connector(self, pems: Pems | None) -> Callable[[str], Any]:
        if pems is None:
            return lambda address: self._library.insecure_channel(address, _OPTIONS)
        name = self._tls and self._tls.server_name
        options = (*_OPTIONS, *([("grpc.ssl_target_name_override", name)] if name else []))
        credentials = grpc.ssl_channel_credentials(*pems)
        return lambda address: self._library.secure_channel(address, credentials, options)
