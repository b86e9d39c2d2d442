"""Spans, sent in batches by a thread. OpenTelemetry's global provider is neither set nor read."""

import logging
import threading
from collections.abc import Mapping, Sequence
from importlib.metadata import version

import requests
import structlog
from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan, TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExportResult
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from tallytree_runtime.proxies import may_use_proxy

log = structlog.get_logger()

_LAST_BATCH_SECONDS = 1
_NOT_ERRORS = ("OK", "CANCELLED", "RUN_CANCELLED")
_W3C = TraceContextTextMapPropagator()


class Span:
    def __init__(self, span: trace.Span) -> None:
        self._span = span
        ids = span.get_span_context()
        self.trace_id = f"{ids.trace_id:032x}"
        self.traceparent = f"00-{self.trace_id}-{ids.span_id:016x}-{ids.trace_flags:02x}"

    def note(self, attributes: Mapping[str, str | int | bool]) -> None:
        self._span.set_attributes(attributes)

    def end(self, name: str, outcome: str) -> None:
        self._span.update_name(name)
        self._span.set_attribute("tallytree.outcome", outcome)
        if outcome not in _NOT_ERRORS:
            self._span.set_attribute("error.type", outcome)
            self._span.set_status(trace.StatusCode.ERROR)
        self._span.end()


class Tracer:
    def __init__(self, tracer: trace.Tracer) -> None:
        self._tracer = tracer

    def start(self, name: str, kind: str, traceparent: str) -> Span:
        """An empty or malformed `traceparent` begins a trace."""
        parent = _W3C.extract({"traceparent": traceparent}, Context())
        return Span(self._tracer.start_span(name, parent, trace.SpanKind[kind.upper()]))


class _Exporter(OTLPSpanExporter):
    is_failing = False

    def export(self, spans: Sequence[ReadableSpan]) -> SpanExportResult:
        result = super().export(spans)
        was_failing, self.is_failing = self.is_failing, result is not SpanExportResult.SUCCESS
        if self.is_failing and not was_failing:
            log.warning("traces are being dropped: check TALLYTREE_OTLP_ENDPOINT")
        elif was_failing and not self.is_failing:
            log.info("the collector takes traces again")
        return result


class Collector:
    """The way to one collector, which all the services of a process share."""

    def __init__(self, endpoint: str) -> None:
        # They would log each retry, and each span that a full queue drops.
        for name in ("opentelemetry.exporter", "opentelemetry.sdk._shared_internal"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        session = requests.Session()
        session.trust_env = may_use_proxy(endpoint)
        self._exporter = _Exporter(f"{endpoint}/v1/traces", session=session)
        self._batches = BatchSpanProcessor(self._exporter)

    def tracer(self, service: str) -> Tracer:
        resource = Resource.create(
            {"service.name": f"tallytree-{service}", "service.version": version("tallytree")}
        )
        provider = TracerProvider(resource=resource, shutdown_on_exit=False)
        provider.add_span_processor(self._batches)
        return Tracer(provider.get_tracer("tallytree"))

    def close(self) -> None:
        """The last spans get a moment to leave, unless the collector is known to be down."""
        closing = threading.Thread(target=self._batches.shutdown, name="last spans", daemon=True)
        closing.start()
        closing.join(0 if self._exporter.is_failing else _LAST_BATCH_SECONDS)
