"""A real OTLP receiver on a loopback port.

with Collector() as collector:
    async with hosted(home, otlp_endpoint=collector.url): ...
    collector.wait_for(trace_id, "OrchestratorService/Ask > run message")
"""

import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.support.loopback import LoopbackServer

PATIENCE_SECONDS = 120


@dataclass
class Span:
    service: str
    name: str
    trace_id: str
    span_id: str
    parent_id: str
    attributes: dict
    failed: bool


class Collector(LoopbackServer):
    def __init__(self):
        self.spans, self.headers, self.received = [], [], b""
        self._arrived = threading.Condition()
        super().__init__(_Handler)
        self.url = self.origin

    def take(self, headers, body):
        with self._arrived:
            self.headers.append(headers)
            self.received += body
            for group in ExportTraceServiceRequest.FromString(body).resource_spans:
                service = _plain(group.resource.attributes)["service.name"]
                self.spans += [_read(service, s) for each in group.scope_spans for s in each.spans]
            self._arrived.notify_all()

    def paths(self, trace_id):
        """The names from each of a trace's spans up to the first whose parent is not here."""
        spans = {span.span_id: span for span in self.spans if span.trace_id == trace_id}

        def path(span):
            above = spans.get(span.parent_id)
            return f"{path(above)} > {span.name}" if above else span.name

        return {path(span): span for span in spans.values()}

    def wait_for(self, trace_id, *paths):
        """The spans at these paths."""
        with self._arrived:
            self._arrived.wait_for(
                lambda: self.paths(trace_id).keys() >= {*paths}, PATIENCE_SECONDS
            )
            found = self.paths(trace_id)
        assert found.keys() >= {*paths}, sorted(found)
        return [found[path] for path in paths]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        if self.path == "/v1/traces":
            self.server.owner.take(self.headers, body)
        self.send_response(200 if self.path == "/v1/traces" else 404)
        self.end_headers()

    def log_message(self, *_):
        pass


def _read(service, span):
    ids = (span.trace_id.hex(), span.span_id.hex(), span.parent_span_id.hex())
    failed = span.status.code == span.status.STATUS_CODE_ERROR
    return Span(service, span.name, *ids, _plain(span.attributes), failed)


def _plain(attributes):
    return {a.key: getattr(a.value, a.value.WhichOneof("value")) for a in attributes}
