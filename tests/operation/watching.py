"""What an operator looks at."""

import secrets

import httpx
from prometheus_client.parser import text_string_to_metric_families

# The built-in planner has a page for this, and is unsure enough to ask a model first.
UNSURE = "orders by chanel"


def new_trace(sampled=True):
    """Its id, and a client's header for it."""
    trace_id = secrets.token_hex(16)
    return trace_id, {"traceparent": f"00-{trace_id}-00f067aa0ba902b7-{sampled:02x}"}


class Scrape:
    def __init__(self, port):
        response = httpx.get(f"http://127.0.0.1:{port}/metrics", trust_env=False, timeout=60)
        self.text = response.raise_for_status().text
        families = text_string_to_metric_families(self.text)
        self._samples = [sample for family in families for sample in family.samples]

    def __call__(self, name, **labels):
        """The sum of the series that have these labels."""
        return sum(
            sample.value
            for sample in self._samples
            if sample.name == f"tallytree_{name}" and labels.items() <= sample.labels.items()
        )
