"""The one way to a language model: any server that speaks OpenAI's chat completions API."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from dataclasses import replace
from typing import TYPE_CHECKING

from tallytree.errors import FailedPrecondition
from tallytree_runtime.model.calls import Call, Feature
from tallytree_runtime.model.endpoint import Endpoint, read_endpoint, read_vision_endpoint
from tallytree_runtime.model.failures import RETRIES_WHEN_BUSY, Rejection
from tallytree_runtime.model.json_output import Unreadable, Value, read_value, strict_schema
from tallytree_runtime.model.messages import Message, Tool, ToolCall
from tallytree_runtime.model.reasoning import ReasoningFilter
from tallytree_runtime.privacy import switch_off_telemetry
from tallytree_runtime.settings import Settings
from tallytree_runtime.telemetry.operations import ModelCall, bare_context

if TYPE_CHECKING:
    from tallytree_runtime.model.transport import Ending, Transport

_TRIES_FOR_A_VALUE = 2
# Context lengths are multiples of this.
_CONTEXT_STEP = 256


def connect_model(settings: Settings) -> ModelClient | None:
    """None if no model is configured. Nothing is loaded or sent before the first call."""
    endpoint = read_endpoint(settings)
    return ModelClient(endpoint) if endpoint else None


def connect_vision_model(settings: Settings) -> ModelClient | None:
    """The model that is shown images: the language model, unless another is named."""
    endpoint = read_vision_endpoint(settings)
    return ModelClient(endpoint) if endpoint else None


class ModelClient:
    """Calls fail with one of these, and cancelling one closes its HTTP request.

    Unavailable         MODEL_UNAVAILABLE
    DeadlineExceeded    MODEL_TIMED_OUT
    FailedPrecondition  MODEL_REFUSED (a bad key, name or image), MODEL_OUTPUT_INVALID
    ResourceExhausted   PROMPT_TOO_LONG
    """

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._transport: Transport | None = None
        self._loading = asyncio.Lock()
        self._unsupported: set[Feature] = set()
        self._omits_opening_tag = False

    async def stream(
        self,
        messages: Sequence[Message],
        tools: Sequence[Tool] = (),
        *,
        model: str = "",
        temperature: float = 0,
        output_tokens: int | None = None,
    ) -> AsyncGenerator[str | ToolCall, None]:
        """The reply's text as it comes, without reasoning, and then its tool calls.

        A `Retraction` among the texts withdraws those before it. A reply that was cut short raises
        after its text; an unusable one that had no text is asked for once more. To stop reading
        early, wrap this in `contextlib.aclosing`.
        """
        tokens = output_tokens or self._endpoint.output_tokens
        first = Call(tuple(messages), tokens, tuple(tools), model=model, temperature=temperature)
        second = first.with_remark("Your last reply could not be used. Keep it short and whole.")
        for call in (first, second):
            has_spoken = False
            try:
                async with aclosing(self._stream_once(call)) as pieces:
                    async for piece in pieces:
                        has_spoken = True
                        yield piece
                return
            except FailedPrecondition as failure:
                if has_spoken or call is second or failure.reason != "MODEL_OUTPUT_INVALID":
                    raise

    async def _stream_once(self, call: Call) -> AsyncGenerator[str | ToolCall, None]:
        endpoint = self._endpoint_of(call)
        reasoning = ReasoningFilter(hold_back=self._omits_opening_tag)
        arrived: asyncio.Queue[str | None] = asyncio.Queue()
        answered = False
        request = self._start(call, arrived.put_nowait)
        request.add_done_callback(lambda _: arrived.put_nowait(None))
        try:
            while (text := await arrived.get()) is not None:
                for piece in reasoning.feed(text):
                    answered = bool(piece)
                    yield piece
            ending = request.result()
        finally:
            request.cancel()
            await asyncio.gather(request, return_exceptions=True)
        if ending.finish_reason == "length":
            raise endpoint.cut_short()
        if not call.model:
            self._omits_opening_tag = reasoning.lacked_opening_tag
        for piece in reasoning.finish():
            answered = True
            yield piece
        try:
            tool_calls = ending.tool_calls()
        except ValueError:
            raise endpoint.unusable("a tool's arguments are not a JSON object") from None
        if not answered and not tool_calls:
            raise endpoint.unusable("it is empty")
        for tool_call in tool_calls:
            yield tool_call

    async def structured(self, messages: Sequence[Message], schema: type[Value]) -> Value:
        """A value of `schema`. A reply that is cut short or does not fit is asked for once more."""
        first = Call(tuple(messages), self._endpoint.output_tokens, schema=strict_schema(schema))
        call = first
        for _ in range(_TRIES_FOR_A_VALUE):
            pieces: list[str] = []
            ending = await self._start(call, pieces.append)
            if ending.finish_reason == "length":
                failure = self._endpoint.cut_short()
                call = first.with_remark("Keep it short: your last reply was too long.")
                continue
            try:
                return read_value("".join(pieces), schema)
            except Unreadable as problem:
                failure = self._endpoint.unusable("it is not the JSON that was asked for")
                call = first.with_remark(f"Your last reply could not be used: {problem}.")
                call = replace(call, spell_out_schema=True)
        raise failure

    async def close(self) -> None:
        transport, self._transport = self._transport, None
        if transport:
            await transport.close()

    def _endpoint_of(self, call: Call) -> Endpoint:
        """So that an error names what this call chose for itself."""
        endpoint = self._endpoint
        if call.model:
            endpoint = replace(endpoint, model=call.model, model_setting="the node's model")
        if call.output_tokens != endpoint.output_tokens:
            tokens_setting = "the node's max_tokens"
            return replace(
                endpoint, output_tokens=call.output_tokens, tokens_setting=tokens_setting
            )
        return endpoint

    def _start(self, call: Call, on_text: Callable[[str], None]) -> asyncio.Task[Ending]:
        # In the caller's context, LangGraph's callbacks would get the raw reply, reasoning and all.
        return asyncio.create_task(self._complete(call, on_text), context=bare_context())

    async def _complete(self, call: Call, on_text: Callable[[str], None]) -> Ending:
        ending, endpoint = await self._negotiate(call, on_text), self._endpoint_of(call)
        if ending.input_tokens and ending.input_tokens % _CONTEXT_STEP == 0:
            # Ollama silently cuts a prompt to its context. If so, a longer one counts the same.
            longer = replace(call.with_remark("Please answer now."), output_tokens=16)
            if (await self._negotiate(longer, lambda _: None)).input_tokens == ending.input_tokens:
                raise endpoint.prompt_too_long()
        if not ending.finish_reason:
            raise endpoint.unavailable("broke off its reply")
        if ending.finish_reason == "content_filter":
            raise endpoint.unusable("the provider's content filter stopped it")
        return ending

    async def _negotiate(self, call: Call, on_text: Callable[[str], None]) -> Ending:
        """Waits for a busy server, and asks more plainly of one that objects."""
        call = call.lacking(*self._unsupported)
        objected_to: set[Feature] = set()
        retries = 0
        began = False

        def pass_on(text: str) -> None:
            nonlocal began
            if text:
                began = True
                on_text(text)

        while True:
            try:
                ending = await self._exchange(call, pass_on)
            except Rejection as rejection:
                if began:
                    raise rejection.as_error(self._endpoint_of(call)) from None
                # llama.cpp objects with a 500.
                objects = rejection.is_about_the_request or rejection.status == 500
                if objects and (feature := call.feature_named_in(rejection.said)):
                    if not rejection.is_about_the_reply:
                        objected_to.add(feature)
                    call = call.lacking(feature)
                elif call.has_images and rejection.is_about_images:
                    raise self._endpoint.cannot_see(rejection.status) from None
                elif rejection.is_about_the_request and (feature := call.likeliest_unsupported()):
                    call = call.lacking(feature)
                elif rejection.is_passing and retries < RETRIES_WHEN_BUSY:
                    await asyncio.sleep(rejection.pause(retries))
                    retries += 1
                else:
                    raise rejection.as_error(self._endpoint_of(call)) from None
            else:
                # What another model lacks says nothing of the usual one.
                if not call.model:
                    self._unsupported |= objected_to
                return ending

    async def _exchange(self, call: Call, on_text: Callable[[str], None]) -> Ending:
        async with self._loading:
            transport = self._transport or await asyncio.to_thread(_load, self._endpoint)
            self._transport = transport
        patience = self._endpoint.timeout_seconds

        def keep_waiting(text: str) -> None:
            if not silence.expired():
                silence.reschedule(asyncio.get_running_loop().time() + patience)
            on_text(text)

        with ModelCall("chat") as reported:
            try:
                async with asyncio.timeout(patience) as silence:
                    ending = await transport.exchange(call, keep_waiting)
            except TimeoutError:
                raise self._endpoint.timed_out() from None
            except Rejection as rejection:
                reported.outcome = f"HTTP_{rejection.status}"
                raise
            reported.used(ending.input_tokens, ending.output_tokens)
            return ending


def _load(endpoint: Endpoint) -> Transport:
    switch_off_telemetry()
    from tallytree_runtime.model.transport import Transport

    return Transport(endpoint)
