"""The five services, each in its own process, with sign-in and mutual TLS."""

import re
import time
from contextlib import ExitStack

import httpx
import trustme

from tests.gateway.front_end import BY_CHANNEL, INVOKE, ok, rows_of
from tests.operation.watching import Scrape, new_trace
from tests.support.certificates import trusting, write_certificate
from tests.support.hosting import SERVICES, free_port
from tests.support.keys import make_key
from tests.support.processes import PATIENCE_SECONDS, Command, Server

RUN = f"POST {INVOKE} > OrchestratorService/Invoke > run message"


def url_of(gateway):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (said := re.search(r"listening on (\S+)\n", gateway.output)):
        assert gateway.process.poll() is None, gateway.output
        assert time.monotonic() < deadline, gateway.output
        time.sleep(0.1)
    return said[1]


def test_one_trace_and_one_id_in_the_logs_span_all_five(tmp_path, shop, collector, monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_HEADERS", "x-team=analytics")
    authority = trustme.CA()
    command = Command(
        tmp_path,
        sign_in="key",
        mutual_tls=True,
        **write_certificate(tmp_path, authority=authority),
        otlp_endpoint=collector.url,
        data=shop,
        # Nothing here is embedded, and a server would spend seconds on loading the real one.
        embedding_model=tmp_path / "none",
    )
    key, (trace_id, traced) = make_key(command.home, "wilhelmina"), new_trace()
    ports = {name: free_port() for name in (*SERVICES, "gateway")}
    with ExitStack() as stack:
        servers = [command.serve(n, wait=False, metrics_port=ports[n]) for n in SERVICES]
        gateway = Server(command, ["serve", "gateway"], ":0", {"metrics_port": ports["gateway"]})
        for server in (*servers, gateway):
            stack.callback(server.kill)
        for server in servers:
            server.wait_until_serving()
        response = httpx.post(
            url_of(gateway) + INVOKE,
            json={"input_payload": {"text_content": "orders by channel"}},
            headers=traced | {"Authorization": f"Bearer {key}"},
            verify=trusting(authority),
            trust_env=False,
            timeout=PATIENCE_SECONDS,
        )
        assert rows_of(ok(response)) == BY_CHANNEL

        spans = collector.wait_for(
            trace_id,
            f"POST {INVOKE}",
            RUN,
            f"{RUN} > step recall > MemoryService/Remember",
            f"{RUN} > step preview > SqlGenService/Preview > sql sqlite",
            f"{RUN} > step record > GraphStoreService/SaveChanges",
        )
        scrapes = {name: Scrape(port) for name, port in ports.items()}

    names = ("gateway", "orchestrator", "memory", "sqlgen", "graphstore")
    assert [span.service for span in spans] == [f"tallytree-{name}" for name in names]
    assert spans[0].parent_id == "00f067aa0ba902b7"
    assert spans[3].attributes["db.response.returned_rows"] == len(BY_CHANNEL)
    assert {headers["x-team"] for headers in collector.headers} == {"analytics"}
    for server in (*servers, gateway):
        assert trace_id in {record.get("trace_id") for record in server.log_records}
    for name, scrape in scrapes.items():
        assert 0 < scrape("calls_total", service=name) == scrape("calls_total")
    reported = collector.received.decode("latin-1") + "".join(s.text for s in scrapes.values())
    private = ("wilhelmina", key, "channel", "retail", "SELECT", "shop")
    assert [text for text in private if text in reported] == []
