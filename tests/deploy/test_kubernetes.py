import copy
import json
import socket
import ssl
from functools import cache

import httpx
import pytest
import trustme

from tests.deploy.local import ANSWER, Machine, ask, rows_of_page
from tests.deploy.manifests import OVERLAYS, SERVICES, Overlay
from tests.support.kubernetes import api_server
from tests.support.oidc import OidcProvider
from tests.support.shop import make_database

STRICTLY = ("apply", "--dry-run=server", "--warnings-as-errors", "--filename", "-")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return cache(lambda name: Overlay(name, tmp_path_factory.mktemp("overlay")))


@pytest.fixture(params=OVERLAYS)
def overlay(built, request):
    return built(request.param)


@pytest.fixture(scope="module")
def kubectl(built, tmp_path_factory):
    namespace = json.dumps(built("small").all("Namespace")["tallytree"])
    with api_server(tmp_path_factory.mktemp("cluster")) as run:
        # A dry run makes no namespace for the rest.
        run("apply", "--filename", "-", stdin=namespace).check_returncode()
        yield run


def selects(selector, labels):
    return selector.get("matchLabels", selector).items() <= labels.items()


def test_the_restricted_profile_admits_everything(kubectl, overlay):
    applied = kubectl(*STRICTLY, stdin=overlay.text)

    assert (applied.returncode, applied.stderr) == (0, "")
    assert len(applied.stdout.splitlines()) == len(overlay.objects)


@pytest.mark.parametrize(
    ("change", "saying"),
    [({"runAsUser": 0}, "restricted"), ({"runAsNobody": True}, "unknown field")],
)
def test_a_violation_or_a_misspelling_is_refused(kubectl, built, change, saying):
    deployment = copy.deepcopy(built("small").all("Deployment")["sqlgen"])
    deployment["spec"]["template"]["spec"]["securityContext"] |= change

    refused = kubectl(*STRICTLY, stdin=json.dumps(deployment))

    assert refused.returncode
    assert saying in refused.stderr


@pytest.mark.parametrize("service", SERVICES[:-1])
def test_addresses_ports_and_probes_agree(overlay, service):
    container, environment = overlay.container(service), overlay.environment(service)
    ports = {port["name"]: port["containerPort"] for port in container["ports"]}
    found = overlay.all("Service")[service]["spec"]
    probed = {container[f"{n}Probe"]["grpc"]["port"] for n in ("startup", "readiness", "liveness")}

    assert environment[f"TALLYTREE_{service.upper()}_ADDRESS"] == f"{service}:{ports['grpc']}"
    assert (found["clusterIP"], found["ports"][0]["port"]) == ("None", ports["grpc"])
    assert probed == {int(environment["TALLYTREE_HEALTH_PORT"])}
    assert ports["metrics"] == int(environment["TALLYTREE_METRICS_PORT"])
    pause = container["lifecycle"]["preStop"]["sleep"]["seconds"]
    needed = pause + 2 * int(environment["TALLYTREE_SHUTDOWN_GRACE_SECONDS"])
    assert needed < overlay.pod(service)["spec"]["terminationGracePeriodSeconds"]


def test_every_selector_finds_its_own_pod(overlay):
    workloads = overlay.all("Deployment") | overlay.all("StatefulSet")
    pods = {
        name: item["spec"]["template"]["metadata"]["labels"] for name, item in workloads.items()
    }

    for kind in ("Service", "PodDisruptionBudget"):
        for name, item in overlay.all(kind).items():
            assert [pod for pod in pods if selects(item["spec"]["selector"], pods[pod])] == [name]
    for item in overlay.all("HorizontalPodAutoscaler").values():
        # A number here would undo the autoscaler's at each apply.
        assert "replicas" not in workloads[item["spec"]["scaleTargetRef"]["name"]]["spec"]


def test_the_policies_let_only_the_right_pods_reach_a_store(built):
    overlay = built("small")
    workloads = overlay.all("Deployment") | overlay.all("StatefulSet")
    pods = {
        name: item["spec"]["template"]["metadata"]["labels"] for name, item in workloads.items()
    }

    def callers(target):
        policies = (item["spec"] for item in overlay.all("NetworkPolicy").values())
        return {
            name
            for policy in policies
            if selects(policy["podSelector"], pods[target])
            for rule in policy.get("ingress", ())
            for peer in rule["from"]
            for name in pods
            if "podSelector" in peer and selects(peer["podSelector"], pods[name])
        }

    assert callers("postgres") == set(SERVICES[:-1])
    assert callers("qdrant") == {"memory"}
    assert all(callers(service) == set(SERVICES) for service in SERVICES[:-1])


def test_the_gateway_holds_no_secret_of_the_services(overlay):
    names = overlay.environment("gateway").keys()

    assert not names & {"TALLYTREE_SERVICE_KEY", "TALLYTREE_DATABASE_URL"}


def test_production_settings_give_a_page_over_tls_and_oidc(built, tmp_path, databases):
    """Without memory, which needs a Qdrant server. What an operator would fill in is local."""
    overlay, authority = built("production"), trustme.CA()
    running = [service for service in SERVICES if service != "memory"]
    with socket.socket() as memory, OidcProvider() as provider:
        memory.bind(("127.0.0.1", 0))
        with Machine(tmp_path, memory=memory.getsockname()[1]) as machine:
            _write_certificate(authority, machine.volume("tls"))
            filled_in = {
                "TALLYTREE_DATABASE_URL": databases.create("postgres").location,
                "TALLYTREE_DATA": str(make_database(tmp_path / "shop.sqlite")),
                "TALLYTREE_OIDC_ISSUER": provider.settings["oidc_issuer"],
                "TALLYTREE_PUBLIC_URL": f"https://127.0.0.1:{machine.port('gateway')}",
                "TALLYTREE_QDRANT_URL": "",
            }
            for name in running:
                container = overlay.container(name)
                mounts = {
                    mount["mountPath"]: machine.volume(
                        "tls" if mount["name"] == "tls" else f"{name}-{mount['name']}"
                    )
                    for mount in container["volumeMounts"]
                }
                environment = machine.localized(name, overlay.environment(name), mounts)
                machine.start(name, ["tallytree", *container["args"]], environment | filled_in)

            trusting = ssl.create_default_context(cafile=machine.volume("tls") / "ca.crt")
            url = filled_in["TALLYTREE_PUBLIC_URL"]
            probe = overlay.container("gateway")["readinessProbe"]["httpGet"]
            with httpx.Client(base_url=url, verify=trusting, timeout=120, trust_env=False) as http:
                for name in running:
                    machine.wait_until(name, lambda: True)
                machine.wait_until("gateway", lambda: http.get(probe["path"]).is_success)

                assert probe["scheme"] == "HTTPS"
                assert ask(http, None).status_code == 401
                assert rows_of_page(http, provider.token("ann")) == ANSWER


def _write_certificate(authority, folder):
    certificate = authority.issue_cert("127.0.0.1")
    authority.cert_pem.write_to_path(folder / "ca.crt")
    certificate.cert_chain_pems[0].write_to_path(folder / "tls.crt")
    certificate.private_key_pem.write_to_path(folder / "tls.key")
