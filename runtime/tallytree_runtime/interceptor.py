"""What happens around every call: sign-in, limits, the request id, a log line, error statuses."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing
from functools import partial
from typing import Any

import grpc
import structlog

from tallytree.errors import Cancelled, DeadlineExceeded, TallytreeError
from tallytree.metadata import TRACE_KEY
from tallytree.status import DETAILS_KEY, to_status
from tallytree_runtime.access.limits import Limits
from tallytree_runtime.access.revocation import while_valid
from tallytree_runtime.access.sign_in import SignIn
from tallytree_runtime.deadlines import within
from tallytree_runtime.failures import as_tallytree_error
from tallytree_runtime.identity import bind_caller
from tallytree_runtime.ids import new_id
from tallytree_runtime.logs import bind_request_id, current_request_id
from tallytree_runtime.settings import Settings
from tallytree_runtime.telemetry.observer import bind_observer
from tallytree_runtime.telemetry.opening import Observers
from tallytree_runtime.telemetry.operations import TRACEPARENT_KEY, Call

Context = grpc.aio.ServicerContext[Any, Any]
_Answer = Callable[[], Awaitable[Any]]

_OPEN_TO_ALL = ("/grpc.health.", "/grpc.reflection.")
_REQUEST_ID = re.compile(r"[\w.:-]{1,128}", re.ASCII)
log = structlog.get_logger()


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
        self._wrapped: dict[str, Any] = {}

    async def intercept_service(
        self,
        continuation: Callable[[grpc.HandlerCallDetails], Awaitable[Any]],
        handler_call_details: grpc.HandlerCallDetails,
    ) -> Any:
        method = handler_call_details.method
        if method not in self._wrapped:
            handler = await continuation(handler_call_details)
            if handler is None or method.startswith(_OPEN_TO_ALL):
                return handler
            self._wrapped[method] = self._wrap(method, handler)
        return self._wrapped[method]

    def _wrap(self, method: str, handler: Any) -> Any:
        kinds = ("unary_unary", "stream_unary", "unary_stream", "stream_stream")
        kind = next(kind for kind in kinds if getattr(handler, kind))
        behaviour = getattr(handler, kind)
        package, _, name = method.rpartition(".")
        service = package.removeprefix("/tallytree.").partition(".")[0]
        observer = self._observers.get(service, self._first_observer)

        def single(request: Any, context: Context) -> Awaitable[Any]:
            whole = _whole(request, context) if handler.request_streaming else request
            answering: Awaitable[Any] = behaviour(whole, context)
            # gRPC itself cancels a call whose client set a deadline.
            if context.time_remaining() is not None:
                return answering
            return within(self._settings.call_timeout_seconds, answering, self._overdue)

        async def streamed(request: Any, context: Context) -> None:
            async with aclosing(behaviour(request, context)) as parts:
                async for part in parts:
                    await context.write(part)

        is_stream = handler.response_streaming
        answer = streamed if is_stream else single

        async def serve(request: Any, context: Context) -> Any:
            bind_observer(observer)
            return await self._call(name, context, partial(answer, request, context), is_stream)

        return handler._replace(**{kind: serve})

    async def _call(self, name: str, context: Context, answer: _Answer, is_stream: bool) -> Any:
        pairs: Any = context.invocation_metadata() or ()
        metadata = {key: value for key, value in pairs if isinstance(value, str)}
        offered = metadata.get(TRACE_KEY, "")
        structlog.contextvars.clear_contextvars()
        bind_request_id(offered if _REQUEST_ID.fullmatch(offered) else new_id())
        trailers: tuple[tuple[str, str | bytes], ...] = ((TRACE_KEY, current_request_id()),)
        context.set_trailing_metadata(trailers)
        with Call(name, metadata.get(TRACEPARENT_KEY, "")) as call:
            try:
                return await self._admitted(name, metadata, context, answer, is_stream)
            except asyncio.CancelledError:
                call.outcome = "CANCELLED"
                raise
            except Exception as failure:
                if context.done() or context.cancelled():
                    call.outcome = "CANCELLED"  # A write to a client that has gone.
                    return None
                call.fail(error := as_tallytree_error(failure))
                status = to_status(error)
                trailers += ((DETAILS_KEY, status.SerializeToString()),)
                await context.abort(grpc.StatusCode[error.code], status.message, trailers)
            finally:
                log.info("call", method=name, outcome=call.outcome, ms=call.elapsed_ms)

    async def _admitted(
        self,
        name: str,
        metadata: dict[str, str],
        context: Context,
        answer: _Answer,
        is_stream: bool,
    ) -> Any:
        # Under mutual TLS, the service key counts only together with a certificate.
        certified = not self._settings.mutual_tls or "x509_pem_cert" in context.auth_context()
        caller = await self._sign_in.identify(metadata, may_be_service=certified)
        bind_caller(caller)
        structlog.contextvars.bind_contextvars(user=caller.principal.subject)
        with self._limits.admitted(caller, name.rpartition("/")[2]):
            if not (is_stream and caller.credential == "key"):
                return await answer()
            async with while_valid(partial(self._sign_in.recheck_key, metadata)):
                return await answer()

    def _overdue(self) -> TallytreeError:
        return DeadlineExceeded(
            "DEADLINE_EXCEEDED",
            f"The call took over {self._settings.call_timeout_seconds:g} s. Give it a longer "
            "deadline, or raise TALLYTREE_CALL_TIMEOUT_SECONDS.",
        )
