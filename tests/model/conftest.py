import pytest

from tallytree_runtime.model.client import connect_model
from tallytree_runtime.settings import Settings
from tests.support.llama import llama_server
from tests.support.ollama import ollama_server


@pytest.fixture
async def connect():
    clients = []

    def connect(**settings):
        clients.append(connect_model(Settings(_env_file=None, **settings)))
        return clients[-1]

    yield connect
    for client in filter(None, clients):
        await client.close()


@pytest.fixture
def client(model, connect):
    return connect(**model.settings)


@pytest.fixture(scope="module", params=[llama_server, ollama_server], ids=["llama.cpp", "Ollama"])
def real(request, tmp_path_factory):
    """The settings of each real server in turn."""
    with request.param(tmp_path_factory.mktemp("model")) as settings:
        yield settings
