import signal
import socket
from contextlib import ExitStack

import pytest

from tallytree_cli.connecting.client import service_key_for
from tallytree_runtime.home import ensure_service_key
from tallytree_runtime.settings import Settings
from tests.cli.checks import assert_fails
from tests.support.hosting import SERVICES, free_port
from tests.support.processes import Command

QUESTION = "number of orders"


def test_a_second_up_on_one_home_is_refused(command, shared_up):
    done = command.run("up", "--port", free_port())
    assert_fails(done, 1, f"already serving {command.home} at {shared_up[0].address}")
    assert command.run("ask", QUESTION).code == 0


def test_only_the_gateway_takes_an_http_port(command):
    assert_fails(command.run("serve", "memory", "--http-port", 0), 2, "only for `serve gateway`")


@pytest.mark.parametrize("arguments", [["up"], ["serve", "graphstore"]])
def test_a_port_in_use_is_named(alone, arguments):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert_fails(alone.run(*arguments, "--port", port), 1, f"port {port}: it is already in use")


def test_up_refuses_missing_data(alone):
    done = alone.run("up", "--port", free_port(), "--data", "gone.sqlite")
    assert_fails(done, 2, "gone.sqlite")


def test_a_killed_up_is_not_waited_for_and_loses_nothing(alone, shop_file):
    with alone.up("--data", shop_file) as server:
        conversation = alone.run("ask", QUESTION, "--json").json["conversation_id"]
        server.kill()

    assert QUESTION in alone.run("history", conversation).stdout
    with alone.up() as restarted:
        assert QUESTION in alone.run("history", conversation).stdout
        assert restarted.stop(signal.SIGINT) == 0
    assert "GetGraph" in restarted.output
    assert "Traceback" not in restarted.output


def test_a_client_with_another_home_is_not_the_operator(tmp_path, shared_up, shop_file):
    remote = Command(tmp_path, server=shared_up[0].address, user="remote")
    (tmp_path / "own.sqlite").write_bytes(shop_file.read_bytes())

    refused = remote.run("ask", QUESTION, "--data", "own.sqlite", "--json")

    assert refused.json["problem"]["reason"] == "LOCATION_NOT_ALLOWED"
    assert remote.run("ask", QUESTION, "--data", "shop").code == 0
    assert not remote.home.exists()


def test_the_homes_key_is_kept_for_loopback(tmp_path):
    settings = Settings(_env_file=None, home=tmp_path)
    key = ensure_service_key(settings)
    explicit = Settings(_env_file=None, home=tmp_path, service_key="chosen")

    assert service_key_for(["127.0.0.1:1", "[::1]:1", "localhost:1"], settings) == key
    assert service_key_for(["127.0.0.1:1", "server.invalid:1"], settings) is None
    assert service_key_for(["server.invalid:1"], explicit) == "chosen"


def test_four_processes_answer_together_and_name_the_one_that_is_down(alone, shop_file):
    with ExitStack() as stack:
        servers = {name: stack.enter_context(alone.serve(name, wait=False)) for name in SERVICES}
        for server in servers.values():
            server.wait_until_serving()
        alone.settings["server"] = servers["orchestrator"].address

        answer = alone.run("ask", QUESTION, "--data", shop_file, "--json").json
        assert answer["results"][0]["rows"] == [[8]]
        assert QUESTION in alone.run("history").stdout

        assert servers["sqlgen"].stop() == 0
        without_sqlgen = alone.run("ask", QUESTION, "--conversation", answer["conversation_id"])
        assert_fails(without_sqlgen, 1, f"the sqlgen service at {servers['sqlgen'].address}")

        assert servers["graphstore"].stop() == 0
        assert_fails(alone.run("ask", QUESTION), 1, "the graphstore service")
        assert [server.stop() for server in servers.values()] == [0] * 4

    calls = [r for r in servers["orchestrator"].log_records if r.get("method", "").endswith("Ask")]
    for server in servers.values():
        assert calls[0]["request_id"] in {r.get("request_id") for r in server.log_records}
