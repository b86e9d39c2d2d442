import re
import socket

import httpx

from tallytree.errors import FailedPrecondition
from tallytree_cli.connecting.hosting import host_gateway
from tallytree_runtime.settings import Settings
from tallytree_runtime.telemetry import metrics
from tests.gateway.front_end import SERVICES, refusal
from tests.operation.watching import UNSURE, Scrape
from tests.orchestrator.people import Person
from tests.support import needs
from tests.support.errors import fails_with
from tests.support.hosting import free_port, hosted
from tests.support.keys import make_key
from tests.support.logs import logs_apart
from tests.support.scripted_model import Reply, Stall
from tests.support.waiting import eventually

__all__ = ["logs_apart"]

GRAPHS = "/api/rpc/graphstore/ListGraphs"


async def test_runs_plans_queries_and_tokens_are_counted(tmp_path, shop, model):
    port = free_port()
    model.add(Reply(status=401), Reply(stall := Stall(), "Hello.", input_tokens=40))
    settings = model.settings | {"metrics_port": port, "data": (shop,)}
    async with hosted(tmp_path, *SERVICES, **settings) as server:
        ann = Person(server, "ann")
        await ann.answer(UNSURE)
        run = await ann.start("hello there")
        await stall.reached()
        assert Scrape(port)("active_runs", kind="message") == 1
        stall.release()
        await ann.watch(run.run_id)

        async def is_idle():
            return Scrape(port)("active_runs") == 0

        await eventually(is_idle)
        seen = Scrape(port)

    assert seen("runs_total", service="orchestrator", kind="message", state="SUCCEEDED") == 2
    assert seen("run_seconds_count") == 2
    assert seen("plans_total", service="sqlgen", planner="builtin", outcome="page") == 1
    assert seen("plans_total", planner="builtin", outcome="chat") == 1
    assert seen("model_fallbacks_total", reason="MODEL_REFUSED") == 1
    assert seen("model_calls_total", service="sqlgen", outcome="HTTP_401") == 1
    assert seen("model_calls_total", service="orchestrator", outcome="OK") == 1
    assert [seen("model_tokens_total", direction=way) for way in ("input", "output")] == [40, 1]
    assert seen("sql_queries_total", engine="sqlite", outcome="OK") == 1
    assert seen("sql_query_seconds_sum") > 0
    assert seen("call_seconds_count", method="SqlGenService/Plan") == 2


async def test_one_port_counts_refusals_and_strangers_under_labels_they_cannot_choose(tmp_path):
    port, key = free_port(), make_key(tmp_path, "wilhelmina")
    chosen = {"sign_in": "key", "user_calls_per_minute": 2, "metrics_port": port, "http_port": 0}
    settings = Settings(_env_file=None, home=tmp_path, **chosen)
    names = ["graphstore", "orchestrator"]
    async with (
        host_gateway(names, settings, 0) as (_, url),
        httpx.AsyncClient(base_url=url, trust_env=False, timeout=60) as http,
    ):
        await http.post(GRAPHS)
        await http.post(GRAPHS, headers={"Authorization": "Bearer ttk_guess"})
        await http.post("/api/session", json={"key": "ttk_guess"})
        http.headers["Authorization"] = f"Bearer {key}"
        await http.get("/guess")
        await http.post("/api/rpc/graphstore/guess")
        await http.request("PROPFIND", "/guess")
        while (response := await http.post(GRAPHS)).is_success:
            pass

        seen = Scrape(port)

    assert refusal(response) == (429, "RATE_LIMITED")
    for service in ("gateway", "graphstore"):
        assert seen("sign_in_failures_total", service=service, reason="INVALID_TOKEN") == 2
        assert seen("refusals_total", service=service, reason="RATE_LIMITED") == 1
    assert seen("sign_in_failures_total", reason="SIGN_IN_REQUIRED") == 1
    assert seen("calls_total", method="POST /api/rpc/{service}/{method}") >= 2
    assert seen("calls_total", method="OTHER") == 1
    assert not re.search("guess|wilhelmina|PROPFIND", seen.text)


async def test_hosts_in_one_process_count_apart_and_give_their_ports_back(tmp_path):
    first, second = free_port(), free_port()
    async with (
        hosted(tmp_path / "a", "graphstore", metrics_port=first) as server,
        hosted(tmp_path / "b", "graphstore", metrics_port=second),
    ):
        await Person(server, "ann").graphs()
        await Person(server, "ann").graphs()
        assert (Scrape(first)("calls_total") > 0, Scrape(second)("calls_total")) == (True, 0)
        with fails_with(FailedPrecondition, "PORT_UNAVAILABLE", "in use.*TALLYTREE_METRICS_PORT"):
            async with hosted(tmp_path / "c", "graphstore", metrics_port=first):
                pass
    socket.create_server(("127.0.0.1", first)).close()


def test_the_manual_lists_every_metric():
    manual = (needs.ROOT / "docs/operation.md").read_text()

    assert set(re.findall(r"`tallytree_(\w+)`", manual)) == {each.name for each in metrics.ALL}
