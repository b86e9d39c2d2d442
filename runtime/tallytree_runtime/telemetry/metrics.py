"""Every metric. A label's values are a fixed set: never a user, an id or anyone's text."""

from dataclasses import dataclass
from typing import Literal

from tallytree_runtime.telemetry.observer import current_observer


@dataclass(frozen=True, eq=False)
class Metric:
    kind: Literal["counter", "gauge", "histogram"]
    name: str
    meaning: str
    # These come after `service`, which every metric has.
    labels: tuple[str, ...] = ()

    def add(self, *labels: str, amount: float = 1) -> None:
        """To a histogram, the amount is one observation."""
        observer = current_observer()
        if observer.registry:
            observer.registry.add(self, (observer.service, *labels), amount)


CALLS = Metric("counter", "calls_total", "Calls and HTTP requests.", ("method", "outcome"))
CALL_SECONDS = Metric("histogram", "call_seconds", "How long calls took.", ("method",))
REFUSALS = Metric("counter", "refusals_total", "Calls that a limit refused.", ("reason",))
SIGN_IN_FAILURES = Metric(
    "counter", "sign_in_failures_total", "Calls with no valid key or token.", ("reason",)
)
RUNS = Metric("counter", "runs_total", "Runs that ended or began to wait.", ("kind", "state"))
RUN_SECONDS = Metric("histogram", "run_seconds", "Work on a run, until it stops.", ("kind",))
ACTIVE_RUNS = Metric("gauge", "active_runs", "Runs that this process is working on.", ("kind",))
PLANS = Metric("counter", "plans_total", "Requests, by who planned them.", ("planner", "outcome"))
FALLBACKS = Metric("counter", "model_fallbacks_total", "Plans that the model failed.", ("reason",))
MODEL_CALLS = Metric("counter", "model_calls_total", "Requests to a model.", ("kind", "outcome"))
MODEL_SECONDS = Metric("histogram", "model_call_seconds", "How long a model took.", ("kind",))
MODEL_TOKENS = Metric("counter", "model_tokens_total", "As its server counts.", ("direction",))
QUERIES = Metric("counter", "sql_queries_total", "Queries of users' data.", ("engine", "outcome"))
QUERY_SECONDS = Metric("histogram", "sql_query_seconds", "How long queries took.", ("engine",))

ALL = tuple(value for value in tuple(globals().values()) if isinstance(value, Metric))
