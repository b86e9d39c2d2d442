"""Makes the calls of a channel, blocking or not, and makes them again where that is safe."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterator
from functools import partial
from typing import Any

import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse

from tallytree.metadata import Metadata
from tallytree.replicas import Replicas
from tallytree.retries import Attempts, Method
from tallytree.status import from_rpc_error, within_limit
from tallytree.uploads import upload, upload_async

# An upload can be read only once, so this goes ahead of it to find a replica that is up.
_SCOUT = Method(
    "unary_unary",
    "/grpc.health.v1.Health/Check",
    HealthCheckRequest.SerializeToString,
    HealthCheckResponse.FromString,
)


class _Calls:
    def __init__(
        self,
        replicas: Replicas,
        peer: str,
        metadata: Callable[[Metadata | None], Metadata],
        timeout: float | None,
        retry: bool,
    ) -> None:
        self._replicas = replicas
        self._peer = peer
        self._metadata = metadata
        self._timeout = timeout
        self._retry = retry

    def __getattr__(self, kind: str) -> Callable[..., Any]:
        """What generated stubs ask of a channel: `unary_unary` and its like."""
        if kind not in ("unary_unary", "unary_stream", "stream_unary"):
            raise AttributeError(kind)

        def bind(path: str, request_serializer: Any, response_deserializer: Any, **_: Any) -> Any:
            method = Method(kind, path, request_serializer, response_deserializer)
            return partial(getattr(self, f"_{kind}"), method)

        return bind

    def _attempts(self, method: Method, request: Any, options: dict[str, Any]) -> Attempts:
        timeout = options.get("timeout", self._timeout)
        turn = self._replicas.next_turn()
        attempts = Attempts(method, request, timeout, turn, len(self._replicas))
        if self._retry:
            attempts.name_request()
        return attempts

    def _send(self, attempts: Attempts, options: dict[str, Any]) -> Any:
        if attempts.method.kind != "stream_unary":
            within_limit(attempts.request)
        metadata = tuple(self._metadata(options.get("metadata")))
        call = attempts.method.on(self._replicas.channel(attempts.turn))
        return call(
            attempts.request, **options | {"timeout": attempts.timeout, "metadata": metadata}
        )

    def _pause(self, attempts: Attempts, failure: grpc.RpcError) -> float:
        """The seconds until the next attempt. Raises the error if there is to be none."""
        error = from_rpc_error(failure, self._peer)
        if not self._retry or (pause := attempts.pause_after(error)) is None:
            raise attempts.error or error from None
        return pause

    def _start_upload(
        self, method: Method, scout: Attempts, options: dict[str, Any], parts: Any = None
    ) -> Any:
        return self._send(Attempts(method, parts, scout.timeout, scout.turn, 1), options)


class SyncCalls(_Calls):
    def close(self) -> None:
        self._retry = False
        for channel in self._replicas.opened:
            channel.close()

    def _unary_unary(self, method: Method, request: Any, **options: Any) -> Any:
        return self._answer(self._attempts(method, request, options), options)

    def _answer(self, attempts: Attempts, options: dict[str, Any]) -> Any:
        while True:
            try:
                return self._send(attempts, options)
            except grpc.RpcError as failure:
                time.sleep(self._pause(attempts, failure))

    def _unary_stream(self, method: Method, request: Any, **options: Any) -> Iterator[Any]:
        attempts = self._attempts(method, request, options)
        while True:
            stream = self._send(attempts, options)
            try:
                for response in stream:
                    attempts.received(response)
                    yield response
                return
            except grpc.RpcError as failure:
                time.sleep(self._pause(attempts, failure))
            finally:
                stream.cancel()

    def _stream_unary(self, method: Method, requests: Any, **options: Any) -> Any:
        scout = self._attempts(_SCOUT, HealthCheckRequest(), options)
        if len(self._replicas) > 1:
            self._answer(scout, options)
        try:
            return upload(partial(self._start_upload, method, scout, options), requests)
        except grpc.RpcError as failure:
            raise from_rpc_error(failure, self._peer) from None


class AsyncCalls(_Calls):
    async def close(self) -> None:
        self._retry = False
        for channel in self._replicas.opened:
            await channel.close()

    async def _unary_unary(self, method: Method, request: Any, **options: Any) -> Any:
        return await self._answer(self._attempts(method, request, options), options)

    async def _answer(self, attempts: Attempts, options: dict[str, Any]) -> Any:
        while True:
            try:
                return await self._send(attempts, options)
            except grpc.RpcError as failure:
                await asyncio.sleep(self._pause(attempts, failure))

    async def _unary_stream(
        self, method: Method, request: Any, **options: Any
    ) -> AsyncIterator[Any]:
        attempts = self._attempts(method, request, options)
        while True:
            stream = self._send(attempts, options)
            try:
                async for response in stream:
                    attempts.received(response)
                    yield response
                return
            except grpc.RpcError as failure:
                await asyncio.sleep(self._pause(attempts, failure))
            finally:
                stream.cancel()

    async def _stream_unary(self, method: Method, requests: Any, **options: Any) -> Any:
        scout = self._attempts(_SCOUT, HealthCheckRequest(), options)
        if len(self._replicas) > 1:
            await self._answer(scout, options)
        try:
            return await upload_async(self._start_upload(method, scout, options), requests)
        except grpc.RpcError as failure:
            raise from_rpc_error(failure, self._peer) from None
