"""One host's metrics, and the port that Prometheus reads them from."""

from typing import Any

import prometheus_client as prometheus

from tallytree_runtime.ports import unusable_port, why_not_bound
from tallytree_runtime.telemetry import metrics

# From an empty call to a slow model's reply, in seconds.
_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300)


class Registry:
    def __init__(self, hostname: str, port: int) -> None:
        registry = prometheus.CollectorRegistry()
        prometheus.ProcessCollector(registry=registry)
        prometheus.disable_created_metrics()  # type: ignore[no-untyped-call]
        self._families = {metric: _family(metric, registry) for metric in metrics.ALL}
        try:
            self._server, _ = prometheus.start_http_server(port, hostname.strip("[]"), registry)
        except OSError as failure:
            raise unusable_port(port, why_not_bound(failure), "TALLYTREE_METRICS_PORT") from None

    def add(self, metric: metrics.Metric, labels: tuple[str, ...], amount: float) -> None:
        series = self._families[metric].labels(*labels)
        (series.observe if metric.kind == "histogram" else series.inc)(amount)

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()


def _family(metric: metrics.Metric, registry: prometheus.CollectorRegistry) -> Any:
    described = (f"tallytree_{metric.name}", metric.meaning, ("service", *metric.labels))
    if metric.kind == "histogram":
        return prometheus.Histogram(*described, registry=registry, buckets=_BUCKETS)
    family = prometheus.Counter if metric.kind == "counter" else prometheus.Gauge
    return family(*described, registry=registry)
