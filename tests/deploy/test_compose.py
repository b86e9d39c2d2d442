import socket
import stat

import httpx
import pytest

from tests.deploy.local import ANSWER, Machine, ask, rows_of_page
from tests.deploy.manifests import (
    SERVICES,
    compose_config,
    compose_services,
    image_environment,
    new_secrets,
)
from tests.support import needs
from tests.support.shop import make_database


@pytest.fixture
def env_file(tmp_path):
    new_secrets(tmp_path / "env").check_returncode()
    return tmp_path / "env"


def test_secrets_are_private_and_never_overwritten(env_file):
    first = env_file.read_text()

    assert new_secrets(env_file).returncode == 1
    assert env_file.read_text() == first
    assert stat.S_IMODE(env_file.stat().st_mode) == 0o600


def test_no_secret_has_a_default(env_file):
    lines = env_file.read_text().splitlines()
    for missing in lines:
        env_file.write_text("\n".join(line for line in lines if line != missing))
        refused = compose_config(env_file)

        assert refused.returncode
        assert missing.partition("=")[0] in refused.stderr


def test_every_server_is_checked_and_none_is_open_to_the_network(env_file):
    services = compose_services(env_file)
    servers = {name: service for name, service in services.items() if name != "key"}

    assert servers.keys() == {*SERVICES, "postgres", "qdrant", "ollama"}
    assert all(server["healthcheck"]["test"] for server in servers.values())
    assert {p["host_ip"] for s in servers.values() for p in s.get("ports", ())} == {"127.0.0.1"}
    assert servers["ollama"]["profiles"] == ["ollama"]
    assert not servers["gateway"]["environment"].keys() & {
        "TALLYTREE_SERVICE_KEY",
        "TALLYTREE_DATABASE_URL",
    }
    for build in (services[name]["build"] for name in SERVICES):
        assert build["context"] == str(needs.ROOT)
        assert (needs.ROOT / build["dockerfile"]).is_file()


def test_the_first_run_ends_in_a_page(env_file, tmp_path, databases):
    """No Qdrant server can be had here, so its port refuses connections and memory is degraded."""
    with env_file.open("a") as file:
        file.write("TALLYTREE_DATA=/data/shop.sqlite\n")
    services = compose_services(env_file)
    postgres = _postgres_as_in_its_image(databases, services["postgres"]["environment"])
    with socket.socket() as qdrant:
        qdrant.bind(("127.0.0.1", 0))
        with Machine(tmp_path, postgres=postgres, qdrant=qdrant.getsockname()[1]) as machine:
            make_database(machine.volume("data") / "shop.sqlite")
            environments = {n: _environment(machine, n, services[n]) for n in (*SERVICES, "key")}
            for name in SERVICES:
                machine.start(name, ["tallytree", *services[name]["command"]], environments[name])
            for name in SERVICES:
                check = (services[name]["healthcheck"]["test"][1:], environments[name])
                machine.wait_until(name, lambda check=check: not machine.run(*check).returncode)

            made = machine.run(
                [*services["key"]["entrypoint"], "create", "ann"], environments["key"]
            )
            assert made.returncode == 0, made.stderr
            key, url = made.stdout.strip(), f"http://127.0.0.1:{machine.port('gateway')}"
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as http:
                assert ask(http, None).status_code == 401
                assert rows_of_page(http, key) == ANSWER
                http.post("/api/session", json={"key": key}, headers={"origin": url})
                assert http.get("/api/session").json()["signed_in"]

            assert machine.stop() == dict.fromkeys(SERVICES, 0)
            assert machine.run(["probe.py", "grpc"], environments["sqlgen"]).returncode
    # Every store was on PostgreSQL.
    assert [path.name for path in tmp_path.glob("*/*.sqlite")] == ["shop.sqlite"]


def _environment(machine, name, service):
    mounts = {
        volume["target"]: machine.volume(volume["source"].rpartition("/")[2])
        for volume in service.get("volumes", ())
    }
    return machine.localized(name, image_environment() | service.get("environment", {}), mounts)


def _postgres_as_in_its_image(databases, environment):
    """Makes the user, and a database of that name. Returns the port."""
    user, password = environment["POSTGRES_USER"], environment["POSTGRES_PASSWORD"]
    server = databases.create("postgres", f"CREATE USER {user} PASSWORD '{password}'")
    server.execute(f"CREATE DATABASE {user} OWNER {user}")
    return httpx.URL(server.location).port
