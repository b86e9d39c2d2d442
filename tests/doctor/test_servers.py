"""Against a running `up`, and against TALLYTREE_SERVER."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from tallytree import Client
from tallytree.graphstore.v1.graphstore_pb2 import ListGraphsRequest
from tallytree.orchestrator.v1.orchestrator_pb2 import ListRunsRequest
from tallytree.sqlgen.v1.sqlgen_pb2 import AddSourceRequest
from tests.doctor.reports import SECRET, doctor
from tests.support.certificates import write_certificate
from tests.support.databases import DATABASES
from tests.support.gateway import gateway_before, hosted_gateway
from tests.support.hosting import SERVICES, free_port, hosted
from tests.support.keys import make_key
from tests.support.processes import Command
from tests.support.scripted_model import Reply, ScriptedModel
from tests.support.shop import make_database
from tests.support.stores import looking_into


def remotely(folder, address, **settings):
    return asyncio.to_thread(doctor, folder, server=address, home=folder / "unused", **settings)


def test_the_up_that_holds_the_home(tmp_path):
    port, shop = free_port(), make_database(tmp_path / "shop.sqlite")
    with Command(tmp_path, http_port=port, embedding_model="./missing").up("--data", shop):
        report = doctor(tmp_path, http_port=port)
        assert report.failures == {"embedding": "EMBEDDING_MODEL_UNAVAILABLE"}
        for name in (f"gateway http://127.0.0.1:{port}", "source shop", "service memory"):
            assert report[name]["status"] == "ok"
        assert report["model server"]["status"] == "skipped"
        shop.unlink()
        report = doctor(tmp_path, http_port=(wrong := free_port()))
    assert report.failures.keys() == {
        "embedding",
        "source shop",
        f"gateway http://127.0.0.1:{wrong}",
    }


async def test_a_server_its_model_and_its_sign_in(tmp_path):
    home, soon = tmp_path / "home", datetime.now(UTC) + timedelta(days=1)
    key = make_key(home, "ann", expires=soon)
    with ScriptedModel("ready", otherwise=Reply(status=404)) as model:
        async with hosted_gateway(home, sign_in="key", **model.settings) as site:
            address = site.services.address
            report = await remotely(tmp_path, address, token=key, public_url=site.url)
            assert (report.failures, report.warnings) == (
                {},
                {f"sign-in {address}": "KEY_EXPIRING"},
            )
            assert report["model server"]["status"] == report["store memory"]["status"] == "ok"

            report = await remotely(tmp_path, address, token=key)
            assert report.failures == {"model server": "MODEL_REFUSED"}
            with Client(address, token=key) as client:
                graphs = await asyncio.to_thread(client.graphstore.ListGraphs, ListGraphsRequest())
                runs = await asyncio.to_thread(client.orchestrator.ListRuns, ListRunsRequest())
            assert not graphs.graphs
            assert not runs.runs

            for token, reason in (("", "SIGN_IN_REQUIRED"), (f"ttk_{SECRET}", "INVALID_TOKEN")):
                report = await remotely(tmp_path, address, token=token)
                assert report.failures == {f"sign-in {address}": reason}
    assert not (tmp_path / "unused").exists()
    report = await remotely(tmp_path, address)
    assert report.failures == {f"service {name}": "SERVICE_UNAVAILABLE" for name in SERVICES}


async def test_services_apart_with_a_replica_a_store_and_a_source_down(tmp_path):
    home, sales = tmp_path / "home", DATABASES.create("postgres", "CREATE TABLE sales (n int)")
    async with (
        hosted(home, "graphstore") as graphstore,
        hosted(home, "sqlgen", allowed_data=[sales.location]) as sqlgen,
        gateway_before(sqlgen, ["sqlgen"]) as site,
    ):
        add = AddSourceRequest(location=sales.location, name="sales")
        await sqlgen.caller(None).sqlgen.AddSource(add)
        settings = {"sqlgen_address": sqlgen.address, "public_url": site.url}
        replicas = f"{graphstore.address},127.0.0.1:{free_port()}"
        report = await remotely(tmp_path, sqlgen.address, graphstore_address=replicas, **settings)
        down = {f"service {name}" for name in ("orchestrator", "graphstore", "memory")}
        assert report.failures.keys() == down | {f"gateway {site.url}"}
        assert report["source sales"]["status"] == "ok"

        name = sales.location.rpartition("/")[2]
        DATABASES.create("postgres", f"DROP DATABASE {name} WITH (FORCE)")
        with looking_into(home, "graphstore") as connection:
            connection.exec_driver_sql("ALTER TABLE graphstore_graphs RENAME TO gone")
        settings["graphstore_address"] = graphstore.address
        report = await remotely(tmp_path, f"127.0.0.1:{free_port()}", **settings)
        assert report.failures.keys() >= {"source sales", "store graphstore"}
        assert report["service graphstore"]["status"] == "ok"


@pytest.mark.parametrize(
    ("days_left", "reason"), [(100, ""), (3, "CERTIFICATE_EXPIRING"), (-1, "CERTIFICATE_EXPIRED")]
)
async def test_a_certificate_in_its_file_and_as_served(tmp_path, days_left, reason):
    files = write_certificate(tmp_path, not_after=datetime.now(UTC) + timedelta(days=days_left))
    async with (
        hosted(tmp_path / "home", "graphstore", mutual_tls=True, **files) as server,
        gateway_before(server, ["graphstore"]) as site,
    ):
        report = await remotely(tmp_path, server.address, public_url=site.url, **files)
    for subject in (files["tls_cert_file"], server.address, site.url.removeprefix("https://")):
        assert report[f"certificate {subject}"]["reason"] == reason
    is_valid = days_left > 0
    assert (report["service graphstore"]["status"] == "ok") == is_valid
    gateway = "GATEWAY_DEGRADED" if is_valid else "CERTIFICATE_REFUSED"
    assert report[f"gateway {site.url}"]["reason"] == gateway
