"""Channels whose calls carry metadata and a deadline, and fail with Tallytree's errors.

Generated stubs take these in place of a plain channel. They wrap the calls rather than intercept
them, because grpc.aio's client interceptors cannot change the error that a stream raises.
"""

from collections.abc import Callable
from typing import Any, NotRequired, TypedDict, Unpack, cast

import grpc

from tallytree.addresses import is_local
from tallytree.calls import AsyncCalls, SyncCalls
from tallytree.errors import FailedPrecondition
from tallytree.metadata import SERVICE_KEY, TOKEN_KEY, Metadata
from tallytree.replicas import Replicas
from tallytree.tls import Tls


class Transport(TypedDict, total=False):
    tls: Tls | None
    # Whether a token may leave this machine without TLS.
    allow_plaintext: bool


class _Options(Transport):
    # What errors call the other end.
    name: str
    # Asked at each call that has none of its own.
    metadata: Callable[[], Metadata]
    # For one call, with its retries.
    timeout: float | None
    # Without it, each request is sent once, exactly as it is.
    retry: NotRequired[bool]


def sync_channel(address: str, **options: Unpack[_Options]) -> grpc.Channel:
    """Connect lazily to HOST:PORT, or to several with commas between."""
    return cast(grpc.Channel, SyncCalls(*_arguments(grpc, address, options)))


def async_channel(address: str, **options: Unpack[_Options]) -> grpc.aio.Channel:
    """Like `sync_channel`, for the running event loop."""
    return cast(grpc.aio.Channel, AsyncCalls(*_arguments(grpc.aio, address, options)))


def plaintext_refused(address: str) -> FailedPrecondition:
    return FailedPrecondition(
        "TLS_REQUIRED",
        f"Won't send a token or a key to {address} unencrypted. Turn TLS on (TALLYTREE_TLS), or "
        "on a network that you trust, allow it (TALLYTREE_ALLOW_PLAINTEXT).",
    )


def _arguments(library: Any, address: str, options: _Options) -> tuple[Any, ...]:
    tls = options.get("tls")
    exposed = not (tls or options.get("allow_plaintext") or is_local(address))

    def metadata(given: Metadata | None) -> Metadata:
        pairs = options["metadata"]() if given is None else given
        if exposed and any(key in (TOKEN_KEY, SERVICE_KEY) for key, _ in pairs):
            raise plaintext_refused(address)
        return pairs

    peer = f"{options['name']} at {address}"
    retry = options.get("retry", False)
    return Replicas(library, address, tls), peer, metadata, options["timeout"], retry
