"""What happens around every call: sign-in, limits, the request id, a log line, error statuses."""

import asyncio
import errno
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager, nullcontext
from functools import partial
from typing import Any

import grpc
import structlog

from tallytree.errors import (
    Cancelled,
    DeadlineExceeded,
    Internal,
    ResourceExhausted,
    TallytreeError,
)
from tallytree.metadata import TRACE_KEY
from tallytree.status import DETAILS_KEY, to_status
from tallytree_runtime.access.limits import Limits
from tallytree_runtime.access.revocation import while_valid
from tallytree_runtime.access.sign_in import SignIn
from tallytree_runtime.identity import bind_caller
from tallytree_runtime.ids import new_id
from tallytree_runtime.logs import bind_request_id, current_request_id
from tallytree_runtime.settings import Settings
from tallytree_runtime.telemetry.observer import bind_observer
from tallytree_runtime.telemetry.opening import Observers
from tallytree_runtime.telemetry.operations import TRACEPARENT_KEY, Call

Context = grpc.aio.ServicerContext[Any, Any]

_OPEN_TO_ALL = ("/grpc.health.", "/grpc.reflection.")
_REQUEST_ID = re.compile(r"[\w.:-]{1,128}", re.ASCII)
log = structlog.get_logger()


def as_tallytree_error(failure: Exception) -> TallytreeError:
    """Pass our own errors through. Log any other, and keep its details from the caller."""
    if isinstance(failure, TallytreeError):
        return failure
    if isinstance(failure, OSError) and failure.errno in (errno.ENOSPC, errno.EDQUOT):
        log.error("a disk is full", why=str(failure))
        return ResourceExhausted(
            "DISK_FULL", "The server's disk is full. Ask its operator to free some space."
        )
    log.error("unexpected failure", exc_info=failure)
    return Internal(
        "INTERNAL",
        "Tallytree hit a fault of its own. "
        f"The server's log has the details under request id {current_request_id()}.",
    )


async def _whole(parts: AsyncIterator[Any], context: Context) -> AsyncIterator[Any]:
    """gRPC ends an upload that was cut off as it does a finished one. Only a reply tells which."""
    async for part in parts:
        yield part
    try:
        await context.send_initial_metadata(())
    except grpc.aio.InternalError:
        raise Cancelled("CANCELLED", "The upload was cut off.") from None


class CallInterceptor(grpc.aio.ServerInterceptor):
    def __init__(self, settings: Settings, sign_in: SignIn, observers: Observers) -> None:
        """A method that all services share, such as WhoAmI, is reported to the first observer."""
        self._observers = observers
        self._first_observer = next(iter(observers.values()))
        self._settings = settings
        self._sign_in = sign_in
        self._limits = Limits(settings)

    async def intercept_service(
        self,
        continuation: Callable[[grpc.HandlerCallDetails], Awaitable[Any]],
        handler_call_details: grpc.HandlerCallDetails,
    ) -> Any:
        handler = await continuation(handler_call_details)
        method = handler_call_details.method
        if handler is None or method.startswith(_OPEN_TO_ALL):
            return handler

        async def single(request: Any, context: Context) -> Any:
            async with self._call(method, context), self._default_deadline(context):
                if handler.request_streaming:
                    return await handler.stream_unary(_whole(request, context), context)
                return await handler.unary_unary(request, context)

        async def streamed(request: Any, context: Context) -> None:
            behaviour = handler.unary_stream or handler.stream_stream
            async with (
                self._call(method, context, is_stream=True),
                aclosing(behaviour(request, context)) as parts,
            ):
                async for part in parts:
                    await context.write(part)

        kinds = ("unary_unary", "stream_unary", "unary_stream", "stream_stream")
        kind = next(kind for kind in kinds if getattr(handler, kind))
        return handler._replace(**{kind: streamed if handler.response_streaming else single})

    @asynccontextmanager
    async def _call(
        self, method: str, context: Context, *, is_stream: bool = False
    ) -> AsyncIterator[None]:
        pairs: Any = context.invocation_metadata() or ()
        metadata = {key: value for key, value in pairs if isinstance(value, str)}
        offered = metadata.get(TRACE_KEY, "")
        structlog.contextvars.clear_contextvars()
        bind_request_id(offered if _REQUEST_ID.fullmatch(offered) else new_id())
        trailers: tuple[tuple[str, str | bytes], ...] = ((TRACE_KEY, current_request_id()),)
        context.set_trailing_metadata(trailers)
        package, _, name = method.rpartition(".")
        service = package.removeprefix("/tallytree.").partition(".")[0]
        bind_observer(self._observers.get(service, self._first_observer))
        with Call(name, metadata.get(TRACEPARENT_KEY, "")) as call:
            try:
                async with self._admitted(name, metadata, context, is_stream):
                    yield
            except asyncio.CancelledError:
                call.outcome = "CANCELLED"
                raise
            except Exception as failure:
                if context.done() or context.cancelled():
                    call.outcome = "CANCELLED"  # A write to a client that has gone.
                    return
                call.fail(error := as_tallytree_error(failure))
                status = to_status(error)
                trailers += ((DETAILS_KEY, status.SerializeToString()),)
                await context.abort(grpc.StatusCode[error.code], status.message, trailers)
            finally:
                log.info("call", method=name, outcome=call.outcome, ms=call.elapsed_ms)

    @asynccontextmanager
    async def _admitted(
        self, name: str, metadata: dict[str, str], context: Context, is_stream: bool
    ) -> AsyncIterator[None]:
        # Under mutual TLS, the service key counts only together with a certificate.
        certified = not self._settings.mutual_tls or "x509_pem_cert" in context.auth_context()
        caller = await self._sign_in.identify(metadata, may_be_service=certified)
        bind_caller(caller)
        structlog.contextvars.bind_contextvars(user=caller.principal.subject)
        may_outlast_key = is_stream and caller.credential == "key"
        recheck = partial(self._sign_in.recheck_key, metadata)
        with self._limits.admitted(caller, name.rpartition("/")[2]):
            async with while_valid(recheck) if may_outlast_key else nullcontext():
                yield

    @asynccontextmanager
    async def _default_deadline(self, context: Context) -> AsyncIterator[None]:
        """Bound a call whose client set no deadline. gRPC cancels the others itself."""
        seconds = self._settings.call_timeout_seconds
        limit = asyncio.timeout(seconds if context.time_remaining() is None else None)
        try:
            async with limit:
                yield
        except TimeoutError:
            if not limit.expired():
                raise
            raise DeadlineExceeded(
                "DEADLINE_EXCEEDED",
                f"The call took over {seconds:g} s. Give it a longer deadline, "
                "or raise TALLYTREE_CALL_TIMEOUT_SECONDS.",
            ) from None
