"""Channels whose calls carry metadata and a deadline, and fail with Tallytree's errors.

Generated stubs take these in place of a plain channel. They wrap the calls rather than intercept
them, because grpc.aio's client interceptors cannot change the error that a stream raises.
"""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from typing import Any, cast

import grpc

from tallytree.status import from_rpc_error

USER_KEY = "x-tallytree-user"
TENANT_KEY = "x-tallytree-tenant"
ROLES_KEY = "x-tallytree-roles"
ATTRIBUTES_KEY = "x-tallytree-attributes"
SERVICE_KEY = "x-tallytree-service-key"
TRACE_KEY = "x-request-id"

MAX_MESSAGE_BYTES = 16 * 1024 * 1024

Metadata = Sequence[tuple[str, str]]

_OPTIONS = (
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    # Notice within a second that a restarted service is back, not within the default two minutes.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    # Otherwise a new channel inherits the back-off of an old one to the same address.
    ("grpc.use_local_subchannel_pool", 1),
    # A proxy set for the web must not catch calls between our own services.
    ("grpc.enable_http_proxy", 0),
)


class _Channel:
    def __init__(
        self, channel: Any, peer: str, metadata: Callable[[], Metadata], timeout: float | None
    ) -> None:
        self._channel = channel
        self._peer = peer
        self._metadata = metadata
        self._timeout = timeout

    def close(self) -> Any:
        return self._channel.close()

    def _options(self, given: dict[str, Any]) -> dict[str, Any]:
        return {"timeout": self._timeout, "metadata": tuple(self._metadata()), **given}

    def _single(self, method: Callable[..., Any]) -> Callable[..., Any]:
        raise NotImplementedError

    def _streamed(self, method: Callable[..., Any]) -> Callable[..., Any]:
        raise NotImplementedError

    def unary_unary(self, *args: Any, **kwargs: Any) -> Callable[..., Any]:
        return self._single(self._channel.unary_unary(*args, **kwargs))

    def stream_unary(self, *args: Any, **kwargs: Any) -> Callable[..., Any]:
        return self._single(self._channel.stream_unary(*args, **kwargs))

    def unary_stream(self, *args: Any, **kwargs: Any) -> Callable[..., Any]:
        return self._streamed(self._channel.unary_stream(*args, **kwargs))


class _SyncChannel(_Channel):
    def _single(self, method: Callable[..., Any]) -> Callable[..., Any]:
        def call(request: Any, **options: Any) -> Any:
            try:
                return method(request, **self._options(options))
            except grpc.RpcError as failure:
                raise from_rpc_error(failure, self._peer) from None

        return call

    def _streamed(self, method: Callable[..., Any]) -> Callable[..., Iterator[Any]]:
        def call(request: Any, **options: Any) -> Iterator[Any]:
            stream = method(request, **self._options(options))
            try:
                yield from stream
            except grpc.RpcError as failure:
                raise from_rpc_error(failure, self._peer) from None
            finally:
                stream.cancel()

        return call


class _AsyncChannel(_Channel):
    def _single(self, method: Callable[..., Any]) -> Callable[..., Awaitable[Any]]:
        async def call(request: Any, **options: Any) -> Any:
            try:
                return await method(request, **self._options(options))
            except grpc.RpcError as failure:
                raise from_rpc_error(failure, self._peer) from None

        return call

    def _streamed(self, method: Callable[..., Any]) -> Callable[..., AsyncIterator[Any]]:
        async def call(request: Any, **options: Any) -> AsyncIterator[Any]:
            stream = method(request, **self._options(options))
            try:
                async for response in stream:
                    yield response
            except grpc.RpcError as failure:
                raise from_rpc_error(failure, self._peer) from None
            finally:
                stream.cancel()

        return call


def sync_channel(
    address: str, *, name: str, metadata: Callable[[], Metadata], timeout: float | None
) -> grpc.Channel:
    """Connect lazily to `address`. Errors call what is there `name`; `timeout` is per call."""
    channel = grpc.insecure_channel(address, _OPTIONS)
    return cast(grpc.Channel, _SyncChannel(channel, f"{name} at {address}", metadata, timeout))


def async_channel(
    address: str, *, name: str, metadata: Callable[[], Metadata], timeout: float | None
) -> grpc.aio.Channel:
    """Like `sync_channel`, for the running event loop."""
    channel = grpc.aio.insecure_channel(address, _OPTIONS)
    return cast(grpc.aio.Channel, _AsyncChannel(channel, f"{name} at {address}", metadata, timeout))
