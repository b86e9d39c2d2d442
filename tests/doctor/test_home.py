"""With no server: the command hosts the services itself."""

import shutil
import socket
from pathlib import Path

import pytest

from tests.cli.in_process import InProcess
from tests.doctor.reports import SECRET, doctor, impatient_doctor
from tests.support.hosting import SERVICES, free_port
from tests.support.oidc import OidcProvider
from tests.support.scripted_model import Reply, ScriptedModel
from tests.support.shop import make_database
from tests.support.stores import looking_into, new_store, store_of

SAMPLE = Path(__file__).parent.parent / "stored" / "0.1.0" / "home"


@pytest.fixture(autouse=True)
def home(tmp_path):
    store_of(tmp_path / "home", "sqlite")
    return tmp_path / "home"


def test_a_sound_home(tmp_path):
    shop = make_database(tmp_path / "shop.sqlite")
    with ScriptedModel("ready") as model:
        report = doctor(tmp_path, data=shop, **model.settings)
    assert (report.failures, len(model.requests)) == ({}, 1)
    passed = {check["check"] for check in report.checks if check["status"] == "ok"}
    assert passed >= {"settings", "home", "store", "service", "source", "embedding", "model"}
    finished = InProcess(tmp_path, max_upload_megabytes=10**9).run("doctor", "--timeout", 200)
    assert finished.code == 0
    assert "warning  disk: " in finished.stdout
    assert finished.stdout.endswith("Nothing is broken, with 1 warning.\n")


def test_misspelt_names_and_a_wrong_value(tmp_path):
    (tmp_path / ".env").write_text(f"TALLYTRE_TOKEN={SECRET}\nTALLYTREE_COLOUR=1\nOTHER_HOME=1\n")
    report = doctor(tmp_path, model_apikey=SECRET, row_limit=SECRET)
    assert report.failures == {
        "settings TALLYTREE_MODEL_APIKEY": "UNKNOWN_SETTING",
        "settings TALLYTRE_TOKEN": "UNKNOWN_SETTING",
        "settings": "INVALID_SETTING",
    }
    assert report.warnings == {"settings TALLYTREE_COLOUR": "UNKNOWN_SETTING"}
    assert "TALLYTREE_MODEL_API_KEY?" in report["settings TALLYTREE_MODEL_APIKEY"]["advice"]
    assert "TALLYTREE_ROW_LIMIT" in report["settings"]["message"]


@pytest.mark.parametrize(
    ("settings", "failures"),
    [
        ({"model": "small"}, {"settings": "INVALID_SETTING"}),
        ({"sign_in": "key", "service_key": SECRET}, {"settings": "INVALID_SETTING"}),
        ({"tls_ca_file": "missing.pem"}, {"settings": "INVALID_TLS_FILE"}),
        ({"approve": "everything"}, {"service orchestrator": "INVALID_SETTING"}),
        ({"data": "missing.sqlite"}, {"service sqlgen": "DATA_NOT_FOUND"}),
        ({"embedding_model": "./missing"}, {"embedding": "EMBEDDING_MODEL_UNAVAILABLE"}),
    ],
    ids=lambda value: "+".join(value),
)
def test_a_setting_that_can_not_work(tmp_path, settings, failures):
    assert doctor(tmp_path, **settings).failures == failures


def test_a_home_that_is_a_file(tmp_path, home):
    home.write_text("")
    assert doctor(tmp_path).failures == {"home": "HOME_UNUSABLE"}


def test_stores_that_are_damaged_newer_and_older(tmp_path, home):
    shutil.copytree(SAMPLE, home)
    home.chmod(0o755)
    (home / "memory.sqlite").chmod(0o644)
    with (home / "graphstore.sqlite").open("r+b") as file:
        file.seek(-3 * 4096, 2)
        file.write(b"\xff" * 3 * 4096)
    for service, revision in (("memory", "9999"), ("sqlgen", "0001")):
        with looking_into(home, service) as connection:
            change = f"UPDATE {service}_schema_version SET version_num = '{revision}'"
            connection.exec_driver_sql(change)
    with looking_into(home, "orchestrator") as connection:
        connection.exec_driver_sql("ALTER TABLE orchestrator_chains DROP COLUMN description")
    before = {path: path.read_bytes() for path in home.glob("*.sqlite")}
    report = doctor(tmp_path)
    assert report.failures == {
        "store orchestrator": "STORE_UNUSABLE",
        "store graphstore": "STORE_UNUSABLE",
        "store memory": "STORE_TOO_NEW",
    }
    assert (
        report.warnings.items() >= {"store sqlgen": "STORE_OLDER", "home": "HOME_EXPOSED"}.items()
    )
    assert {report[f"service {name}"]["status"] for name in SERVICES} == {"skipped"}
    assert before == {path: path.read_bytes() for path in before}


def test_stores_on_servers(tmp_path):
    sound, mysql = new_store("postgres")["database_url"], new_store("mysql")["sqlgen_database_url"]
    report = doctor(
        tmp_path,
        orchestrator_database_url=f"postgresql://ann:{SECRET}@127.0.0.1:{free_port()}/db",
        graphstore_database_url=sound,
        memory_database_url=f"postgresql://ann:{SECRET}@{sound.partition('@')[2]}",
        sqlgen_database_url=mysql,
    )
    expected = {"store orchestrator": "STORE_UNAVAILABLE", "store memory": "STORE_UNUSABLE"}
    assert report.failures == expected
    assert "TALLYTREE_MEMORY_DATABASE_URL" in report["store memory"]["advice"]
    assert report["service graphstore"]["status"] == report["service sqlgen"]["status"] == "ok"


def test_what_never_answers(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        url = f"postgresql://ann:{SECRET}@{address}/db?connect_timeout=600"
        report = impatient_doctor(tmp_path, database_url=url)
    assert report.failures.items() >= {f"store {name}": "TIMED_OUT" for name in SERVICES}.items()


def test_a_keys_file_that_is_broken(tmp_path):
    (tmp_path / "keys.json").write_text("{}")
    report = doctor(tmp_path, sign_in="key", keys_file="keys.json")
    assert report.failures["keys"] == "KEYS_FILE_UNUSABLE"


@pytest.mark.filterwarnings("ignore:Api key is used with an insecure connection")
def test_outside_services_that_refuse_or_are_down(tmp_path):
    refusal = Reply(status=401, error=f"bad key {SECRET}")
    with ScriptedModel(otherwise=refusal) as model, OidcProvider() as provider:
        qdrant = model.settings["model_url"].replace("://", f"://ann:{SECRET}@").removesuffix("/v1")
        settings = model.settings | provider.settings | {"sign_in": "key,oidc"}
        settings |= {"model_api_key": SECRET, "qdrant_url": qdrant, "qdrant_api_key": SECRET}
        report = doctor(tmp_path, **settings)
    assert report.failures == {
        f"model {settings['model']}": "MODEL_REFUSED",
        f"qdrant {qdrant.replace(SECRET, '***')}": "QDRANT_REFUSED",
    }
    assert report[f"oidc {provider.issuer}"]["status"] == "ok"

    report = doctor(tmp_path, **settings)
    down = ["MODEL_UNAVAILABLE", "QDRANT_UNAVAILABLE", "SIGN_IN_UNAVAILABLE"]
    assert sorted(report.failures.values()) == down
    assert report.warnings["keys"] == "NO_KEYS"
